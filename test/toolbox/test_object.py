"""C and C++ programs that link the object files of `disc-compile --emit=object`."""

import re
import subprocess
from pathlib import Path

import numpy as np
import pytest

import disc

LIBRARIES = Path(disc.__file__).parents[2] / "lib"
INCLUDE = Path(__file__).parents[2] / "runtime/include"
WARNINGS = ["-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Wcast-qual", "-Werror"]

SCALE = """
func.func @main(%x: tensor<?x2xf32>) -> tensor<?x2xf32> {
  %factors = stablehlo.constant dense<[2.0, 3.0]> : tensor<2xf32>
  %y = chlo.broadcast_multiply %x, %factors : (tensor<?x2xf32>, tensor<2xf32>) -> tensor<?x2xf32>
  return %y : tensor<?x2xf32>
}
"""

# What each C program starts with. `show` prints a tensor of floats, or the error, on one line.
PRELUDE = """
#include <disc/runtime.h>
#include <stdio.h>

static disc_context_options options = {.device = DEVICE};
static disc_context *context;
static disc_tensor y;

static void show(disc_status status) {
  if (status != DISC_OK) {
    puts(disc_last_error());
    return;
  }
  int64_t count = 1;
  for (size_t axis = 0; axis < y.rank; ++axis)
    count *= y.dims[axis];
  for (int64_t i = 0; i < count; ++i)
    printf("%.9g ", ((float *)y.data)[i]);
  puts("");
  disc_output_release(y.owner);
}

#define CREATE(name) \\
  if (name##_create_context(&options, &context)) \\
    return fprintf(stderr, "%s\\n", disc_last_error())
"""


class Project:
    """A folder of models, and of a program that calls them."""

    def __init__(self, folder, device):
        self.folder, self.device, self.names = folder, device, []

    def execute(self, *command, stdin=None):
        done = subprocess.run(command, input=stdin, cwd=self.folder, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def compile(self, source, *flags):
        self.execute("disc-compile", f"--target={self.device}", *flags, stdin=source)

    def add(self, name, source, *flags):
        self.compile(source, "--emit=object", *flags, "-o", f"{name}.o")
        self.names.append(name)

    def clang(self, *flags, stdin=None):
        self.execute("clang-22", f"-I{INCLUDE}", "-I.", *flags, stdin=stdin)

    def run(self, body, *flags, objects=None):
        """Links and runs a `main` with this body, and gives the lines that it prints."""
        headers = "".join(f'#include "{name}.h"\n' for name in self.names)
        (self.folder / "main.c").write_text(f"{PRELUDE}{headers}int main(void) {{{body}}}")
        objects = objects or [f"{name}.o" for name in self.names]
        runtime = [LIBRARIES / "libdisc_runtime.so", f"-Wl,-rpath,{LIBRARIES}:{self.folder}"]
        device = f'-DDEVICE="{self.device}"'
        self.clang(device, "main.c", *objects, *runtime, "-Wl,--fatal-warnings", *flags)
        return [line.strip() for line in self.execute("./a.out").splitlines()]


@pytest.fixture
def project(tmp_path, device):
    return Project(tmp_path, device)


@pytest.fixture(scope="module")
def twins(tmp_path_factory, device):
    project = Project(tmp_path_factory.mktemp("twins"), device)
    project.add("one", SCALE)
    project.add("two", SCALE)
    return project


@pytest.fixture
def once(device):
    if device != "cpu" and (LIBRARIES / "disc/plugins/cpu.so").exists():
        pytest.skip("this does not depend on the device, and runs for the CPU")


@pytest.mark.parametrize("linker", ["bfd", "lld"])
@pytest.mark.parametrize("kind", ["-pie", "-no-pie", "-shared"])
def test_one_model_links_twice(once, twins, linker, kind):
    flags = [f"-fuse-ld={linker}", "-Wl,-z,text,--gc-sections"]
    body = """CREATE(one); show(one_call(context, (float[]){1, 2}, 1, &y));
              CREATE(two); show(two_call(context, (float[]){3, 4, 5, 6}, 2, &y));"""
    if kind == "-shared":
        linked = "libtwins.so"
        twins.clang(*flags, kind, "-Wl,--no-undefined", "one.o", "two.o", "-o", linked)
        printed = twins.run(body, *flags, "-no-pie", "-fno-pie", objects=[linked])
    else:
        linked = "a.out"
        printed = twins.run(body, *flags, kind)
    assert printed == ["2 6", "6 12 10 18"]
    segments = twins.execute("readelf", "--segments", "--wide", linked)
    assert re.search(r"GNU_STACK .* RW  0", segments)
    assert "RWE" not in segments


def test_no_code_of_the_model_is_mapped(twins):
    twins.compile(SCALE, "-o", "one.disc")
    maps = """for (FILE *maps = fopen("/proc/self/maps", "r"); fgets(line, sizeof line, maps);)
                fputs(line, stdout);
              puts("end");"""
    printed = twins.run(f"""
        char line[4096];
        {maps}
        CREATE(one);
        if (one_call(context, (float[]){{1, 2}}, 1, &y)) return 1;
        {maps}
        disc_artifact *file;
        if (disc_artifact_load_file("one.disc", &file)) return 1;
        if (disc_context_create(file, &options, &context)) return 1;
        {maps}""")
    before, linked, loaded = (
        set(re.findall(r"^\S+ ..x. \S+ \S+ \S+ *(.*)", part, re.MULTILINE))
        for part in "\n".join(printed).split("\nend\n")
    )
    assert any("memfd:disc" in name for name in loaded)
    assert not any("memfd:disc" in name for name in linked)
    if twins.device == "cpu":
        assert linked - before == {str(LIBRARIES.resolve() / "disc/drivers/cpu.so")}


def test_a_failed_check_reaches_the_caller(project):
    project.add(
        "add",
        """func.func @main(%a: tensor<?xf32>, %b: tensor<?xf32>) -> tensor<?xf32> {
             %sum = stablehlo.add %a, %b : tensor<?xf32>
             return %sum : tensor<?xf32>
           }""",
    )
    error, *sums = project.run("""
        float x[] = {1, 2, 3};
        CREATE(add);
        show(add_call(context, x, 3, x, 2, &y));
        show(add_call(context, x, 2, x + 1, 2, &y));
        show(add_call(context, NULL, 0, NULL, 0, &y));""")
    assert re.search(r"\b3\b.*\b2\b|\b2\b.*\b3\b", error)
    assert sums == ["3 5", ""]


def test_weights_scalars_and_libraries(project):
    project.add(
        "solve",
        """func.func @main(%w: tensor<2x2xf32>, %s: tensor<f32>) -> tensor<2xf32> {
             %a = chlo.broadcast_multiply %w, %s : (tensor<2x2xf32>, tensor<f32>) -> tensor<2x2xf32>
             %l = stablehlo.cholesky %a, lower = true : tensor<2x2xf32>
             %row = stablehlo.slice %l [1:2, 0:2] : (tensor<2x2xf32>) -> tensor<1x2xf32>
             %y = stablehlo.reshape %row : (tensor<1x2xf32>) -> tensor<2xf32>
             return %y : tensor<2xf32>
           }""",
        '--weight=0=w*/"??/',
    )
    name = re.search(r'weight 0 (".*"):', (project.folder / "solve.h").read_text())[1]
    error, row = project.run(f"""
        show(solve_create_context(&options, &context));
        disc_weight w = {{{name}, {{DISC_F32, 2, (int64_t[]){{2, 2}}, (float[]){{1, 2, 2, 13}}}}}};
        options.weights = &w;
        options.weight_count = 1;
        CREATE(solve);
        show(solve_call(context, 4, &y));""")
    assert 'w*/"??/' in error
    assert row == "4 6"


def test_each_context_has_its_own_random_numbers(project, build):
    source = """func.func @main() -> tensor<3xf32> {
      %low = stablehlo.constant dense<0.0> : tensor<f32>
      %high = stablehlo.constant dense<1.0> : tensor<f32>
      %shape = stablehlo.constant dense<3> : tensor<1xi64>
      %y = stablehlo.rng %low, %high, %shape, distribution = UNIFORM
          : (tensor<f32>, tensor<f32>, tensor<1xi64>) -> tensor<3xf32>
      return %y : tensor<3xf32>
    }"""
    project.add("draw", source)
    printed = project.run(
        "CREATE(draw); show(draw_call(context, &y)); show(draw_call(context, &y));" * 2
    )
    loaded = build(source)
    wanted = [loaded(), loaded()] * 2
    np.testing.assert_array_equal(np.loadtxt(printed, np.float32), wanted)


def test_an_unranked_input_comes_with_its_rank(project):
    project.add(
        "negate",
        """func.func @main(%x: tensor<*xf32>) -> tensor<*xf32> {
             %y = mhlo.negate %x : tensor<*xf32>
             return %y : tensor<*xf32>
           }""",
    )
    assert project.run("""
        float x[] = {1, 2, 3, 4};
        CREATE(negate);
        show(negate_call(context, x, 0, NULL, &y));
        show(negate_call(context, x, 3, (int64_t[]){2, 1, 2}, &y));""") == ["-1", "-1 -2 -3 -4"]


def test_every_type_is_passed_as_itself(once, project):
    names = "i1 i4 i8 i16 i32 i64 ui4 ui8 ui16 ui32 ui64 f8E4M3FN f8E5M2 bf16 f16 f32 f64"
    scalars = [f"tensor<{name}>" for name in names.split()]
    types = [*scalars, "tensor<complex<f32>>", "tensor<1xcomplex<f64>>"]
    arguments = ", ".join(f"%a{i}: {each}" for i, each in enumerate(types))
    results, listed = ", ".join(f"%a{i}" for i in range(len(types))), ", ".join(types)
    project.add(
        "same", f"func.func @main({arguments}) -> ({listed}) {{return {results} : {listed}}}"
    )
    printed = project.run(f"""
        disc_tensor all[{len(types)}];
        CREATE(same);
        if (same_call(context, {"1, " * len(scalars)} (float[]){{1, 2}}, (double[]){{1, 2}}, all))
          return fputs(disc_last_error(), stderr);
        for (int i = 0; i < {len(types)}; ++i, puts(""))
          for (size_t byte = 0; byte < disc_type_size(all[i].type); ++byte)
            printf("%02x", ((uint8_t *)all[i].data)[byte]);""")
    bits = [np.ones(1, f"u{size}") for size in (1, 1, 1, 2, 4, 8, 1, 1, 2, 4, 8, 1, 1, 2, 2)]
    wanted = [*bits, np.float32(1), np.float64(1), np.complex64(1 + 2j), np.complex128(1 + 2j)]
    assert printed == [each.tobytes().hex() for each in wanted]


@pytest.mark.parametrize("language", [("-xc", "-std=c99"), ("-xc++", "-std=c++11")])
def test_headers_draw_no_warning(once, project, language):
    project.add("empty", "func.func @main() { return }")
    project.add(
        "odd",
        r"""func.func @main(%a: tensor<?x2xi1> loc("*/ /* ??/"), %b: tensor<f16> loc("\0A#if\0D"),
                            %c: tensor<0xf64> loc("\E2\80\AE\FF\00\\")) -> tensor<f16> {
              return %b : tensor<f16>
            }""",
    )
    source = '#include "empty.h"\n#include "odd.h"\n' * 2
    project.clang(*language, *WARNINGS, "-fsyntax-only", "-", stdin=source)
