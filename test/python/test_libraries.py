"""How models load libraries, and share them between threads and processes."""

import os
import shutil
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import disc

BUILD = Path(disc.__file__).parents[2]

CHOLESKY = """
func.func @main(%a: tensor<?x?x?xf32>) -> tensor<?x?x?xf32> {
  %l = stablehlo.cholesky %a, lower = true : tensor<?x?x?xf32>
  return %l : tensor<?x?x?xf32>
}
"""
BOTH = """
!z = tensor<?x?x?xcomplex<f32>>
func.func @main(%a: !z) -> !z {
  %l = stablehlo.cholesky %a, lower = true : !z
  %y = stablehlo.fft %l, type = FFT, length = [1, 1] : (!z) -> !z
  return %y : !z
}
"""


def call_of(callee):
    return f"""func.func @main(%a: tensor<1x1xf32>) -> tensor<1x1xf32> {{
      %l = mhlo.library_call <{callee}>(%a) : (tensor<1x1xf32>) -> tensor<1x1xf32>
      return %l : tensor<1x1xf32>
    }}"""


def positive(batch, rows):
    x = np.random.default_rng(0).standard_normal((batch, rows, rows))
    return (x + 4 * rows * np.eye(rows)).astype(np.complex64)


# A batch for the context's threads, and one matrix for OpenBLAS's.
WORKLOADS = [positive(64, 40), positive(1, 480)]


def test_only_a_model_that_calls_a_library_loads_it(build, tmp_path):
    build(CHOLESKY).save(tmp_path / "model.disc")
    script = """if True:
        import disc, pathlib, re
        for load in (disc.devices, lambda: disc.load("model.disc")):
            load()
            maps = pathlib.Path("/proc/self/maps").read_text()
            print(*sorted(set(re.findall(r"disc/libraries/(\\w+)", maps))))"""
    environment = os.environ | {"PYTHONPATH": str(BUILD / "python")}
    command = [sys.executable, "-c", script]
    printed = subprocess.check_output(command, cwd=tmp_path, env=environment, text=True)
    assert printed == "\nlapack libscipy_openblas\n"


def test_a_runtime_without_its_libraries(build, device, tmp_path):
    build(CHOLESKY).save(tmp_path / "model.disc")
    np.save(tmp_path / "a.npy", np.ones((1, 1, 1), np.float32))
    for name in ("bin/disc-run", "lib/libdisc_runtime.so", f"lib/disc/drivers/{device}.so"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(BUILD / name, tmp_path / name)
    command = ["bin/disc-run", "model.disc", "--input=a.npy"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert done.returncode == 1
    assert "the model needs the library 'lapack'" in done.stderr
    shutil.copytree(BUILD / "lib/disc/libraries", tmp_path / "lib/disc/libraries")
    subprocess.run(command, cwd=tmp_path, check=True)


def test_a_missing_function_fails_at_load(build, device):
    with pytest.raises(disc.Error, match="the function 'guess', which the library 'fft' lacks"):
        build(call_of('"fft", "guess", {}'), device=device)


@pytest.mark.parametrize(
    ("callee", "message"),
    [
        ('"lapack", "cholesky", {}', "lapack.cholesky: the option 'uplo' is missing"),
        ('"lapack", "cholesky", {uplo = 3}', "is 3, but must be the code of a letter in 'LU'"),
        ('"lapack", "getrf", {}', "it takes 1 input and 3 outputs, but was given 1 and 1"),
        ('"fft", "r2c", {dimensions = 3}', "fft.r2c: it cannot transform 3 of 2 dimensions"),
        ('"fft", "r2c", {dimensions = 1}', r"output 0 is f32\[1, 1\], but must be complex<f32>"),
    ],
)
def test_a_function_checks_its_call(build, callee, message):
    with pytest.raises(disc.Error, match=message):
        build(call_of(callee))(np.ones((1, 1), np.float32))


def test_the_dump_shows_where_a_call_runs(build, device, tmp_path):
    build(CHOLESKY, dump_dir=tmp_path)
    placed = next(tmp_path.glob("*-placed.mlir")).read_text()
    assert placed.count("disc_ral.call") == 1
    assert placed.count("disc_ral.copy") == (0 if device == "cpu" else 2)


def test_callers_at_once_get_the_same_bits(build):
    models = [build(BOTH, threads=threads) for threads in (1, 3)]
    jobs = [(model, a) for model in models for a in WORKLOADS]
    expected = [model(a).tobytes() for model, a in jobs]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda job: job[0](job[1]).tobytes(), jobs * 4)) == expected * 4


@pytest.mark.usefixtures("needs_cpu")
def test_a_fork_during_calls(build):
    model = build(BOTH, threads=2)
    expected = [model(a).tobytes() for a in WORKLOADS]
    stop = threading.Event()

    def keep_calling():
        while not stop.is_set():
            for a in WORKLOADS:
                model(a)

    with ThreadPoolExecutor(1) as pool:
        caller = pool.submit(keep_calling)
        statuses = []
        for _ in range(5):
            if (child := os.fork()) == 0:
                try:
                    os._exit(int([model(a).tobytes() for a in WORKLOADS] != expected))
                finally:
                    os._exit(2)
            statuses.append(os.waitpid(child, 0)[1])
        stop.set()
        caller.result()
    assert statuses == [0] * 5
