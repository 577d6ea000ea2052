"""A program that leaves through linalg gives the numbers that DISC does."""

import ast
from pathlib import Path

import numpy as np
import pytest
import runner

PROGRAMS = Path(__file__).parent / "Inputs" / "linalg"

# The shapes of each program's arguments, for a few values of what they depend on.
SIZES = [(3, 5), (1, 1), (0, 2), (2, 0), (4, 1), (9, 12)]
SHAPES = {
    "elementwise": lambda m, n: [(m, n), (m, n), (m, n), (m, n), ()],
    "types": lambda m, n: [(m * n,)] * 6,
    "movement": lambda m, n: [(m, n), (m + 2, 4), (), (), (m, 1)],
    "dynamic": lambda m, n: [(m, n), (1 if m % 2 else n,), (m + 1, n + 2), (n, 1)],
    "reductions": lambda m, n: [(m, 3, n), (m, n), (m, n), ()],
    "contractions": lambda m, n: [(m, n), (n, m + 1), (n,), (2, n, m, 3), (3, 2, 4, n), (m, n)],
    "convolutions": lambda m, n: [(2 * m, n, n + 2, 4), (2, 3, 4, 6), (6, 2, 2), (m, 4, n)],
    "pooling": lambda m, n: [(m, n), ()],
    "shorthands": lambda m, n: [(m + 1, n), (n,), (m,)],
    "loop": lambda m, n: [(m + 1, n), (n, n)],
    "broadcasts": lambda m, n: [(m, n), (1 if m % 2 else n,), (m, 1)],
    "by-hand": lambda m, n: [(m, n), (n,)],
    "layouts": lambda m, n: [(m, 2), (2, m, n), (2, n, 3)],
}

OPS = ["--hlo-legalize-to-lhlo"]
SYMBOLS = ["--mhlo-import", "--mhlo-control-flow-to-scf", *OPS]
FUSED = ["--mhlo-import", "--mhlo-control-flow-to-scf", "--mhlo-scatter-slice-updates"]
FUSED += ["--mhlo-normalize-contractions", "--mhlo-lower-windows"]
FUSED += ["--mhlo-lower-convolutions", "--mhlo-simplify"]
FUSED += ["--mhlo-assign-layouts=panel-bytes=16 vector-bytes=16", "--mhlo-fusion"]
FUSED += [*OPS, "--lhlo-hand-over-buffers"]
ROUTES = {
    "ops": [*OPS, "--lhlo-copy-removal", "--buffer-deallocation-pipeline"],
    "symbols": SYMBOLS,
    "fused": FUSED,
    "chlo": ["--chlo-legalize-to-hlo", *OPS],
    "buffers": [],
}

TILE = """
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %ops = transform.structured.match ops{["linalg.generic"]} in %root
        : (!transform.any_op) -> !transform.any_op
    %tiled, %loops:2 = transform.structured.tile_using_for %ops tile_sizes [2, 3]
        : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op)
    transform.yield
  }
}
"""


def make_calls(name, model):
    """Floats are quarters, so that sums in any order are exact."""
    rng = np.random.default_rng(0)

    def make(dtype, shape):
        integers = rng.integers(-8, 8, shape)
        if dtype == np.bool_:
            return np.asarray(integers < 0)
        return np.asarray(integers if "int" in dtype.name else integers / 4).astype(dtype)

    dtypes = [each.dtype for each in model.inputs]
    return [list(map(make, dtypes, SHAPES[name](m, n))) for m, n in SIZES]


@pytest.fixture
def check(build, device, opt, tmp_path):
    def compare(name, route, passes=()):
        source = (PROGRAMS / f"{name}.mlir").read_text()
        lowered = opt(source, *ROUTES[route], "--lhlo-legalize-to-linalg")
        assert "hlo." not in lowered
        lowered = opt(lowered, "--mhlo-expand-math")
        model = build(source)
        calls = make_calls(name, model)
        all_results = runner.run(lowered, model, calls, tmp_path, passes)
        for arguments, results in zip(calls, all_results, strict=True):
            for number, (got, wanted) in enumerate(zip(results, model(*arguments), strict=True)):
                note = f"result {number}, for shapes {[each.shape for each in arguments]}"
                if wanted.dtype == np.float32 and (name == "reductions" or device != "cpu"):
                    # Exponentials are summed in another order, and a GPU may round within an fma.
                    np.testing.assert_allclose(got, wanted, 1e-6, err_msg=note, strict=True)
                else:
                    np.testing.assert_array_equal(got, wanted, note, strict=True)

    return compare


@pytest.mark.parametrize(
    "name", sorted(SHAPES.keys() - {"broadcasts", "by-hand", "layouts", "loop"})
)
def test_ops_with_plain_types(check, name):
    check(name, "ops")


@pytest.mark.parametrize("name", ["movement", "dynamic"])
def test_ops_with_symbols(check, name):
    check(name, "symbols")


@pytest.mark.parametrize("name", ["dynamic", "reductions", "convolutions", "loop", "layouts"])
def test_fusions(check, name):
    check(name, "fused")


def test_implicit_broadcasts(check):
    passes = ["--convert-shape-constraints", "--canonicalize", "--convert-shape-to-std"]
    check("broadcasts", "chlo", [*passes, "--one-shot-bufferize"])


def test_program_on_buffers(check):
    check("by-hand", "buffers")


@pytest.mark.parametrize("name", ["movement", "convolutions"])
def test_upstream_can_tile(check, name, tmp_path):
    (tmp_path / "tile.mlir").write_text(TILE)
    library = f"--transform-preload-library=transform-library-paths={tmp_path / 'tile.mlir'}"
    check(name, "ops", [library, "--transform-interpreter"])


def test_example_of_the_manual(opt):
    source = (Path(__file__).parents[2] / "examples" / "linalg.mlir").read_text()
    lowered = opt(source, *OPS, "--lhlo-legalize-to-linalg", "--mhlo-expand-math").encode()
    llvm = runner.run_tool("mlir-opt", *runner.TO_LLVM, input=lowered)
    printed = runner.run_tool("mlir-runner", *runner.RUNNER_FLAGS, input=llvm).decode()
    numbers = np.array(ast.literal_eval(printed.partition("data =")[2].strip()))
    np.testing.assert_allclose(numbers, np.tanh([[0.5, -1], [2, -1.75]]), 1e-5)
