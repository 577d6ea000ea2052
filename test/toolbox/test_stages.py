"""IR that is part of the way through the pipeline compiles on, with a mark or without."""

import subprocess
from pathlib import Path

import numpy as np
import pytest

import disc

INPUTS = Path(__file__).parents[1] / "tools/Inputs"
DENSE = """
func.func @dense(%x: tensor<?x8xf32>, %w: tensor<8x20xf32>, %y: tensor<?x20xf32>)
    -> tensor<?x20xf32> {
  %product = stablehlo.dot_general %x, %w, contracting_dims = [1] x [0]
      : (tensor<?x8xf32>, tensor<8x20xf32>) -> tensor<?x20xf32>
  %sum = stablehlo.add %product, %y : tensor<?x20xf32>
  return %sum : tensor<?x20xf32>
}
"""
W = np.arange(160, dtype=np.float32).reshape(8, 20)
IMPORT = ["--disc-select-entry=weights=1=w", "--mhlo-import"]
NORMALIZE = [*IMPORT, "--mhlo-normalize-contractions"]
PACK = "--mhlo-assign-layouts=panel-bytes=32 vector-bytes=16"


def check_dense(model):
    for rows in (0, 1, 5):
        x = np.arange(rows * 8, dtype=np.float32).reshape(rows, 8)
        y = np.ones((rows, 20), np.float32)
        np.testing.assert_array_equal(model(x, y), x @ W + y, strict=True)
    with pytest.raises(disc.Error, match="dimension 0 of input 1 is 5"):
        model(x[:2], y)


@pytest.mark.parametrize(
    "flags",
    [
        IMPORT,
        [*NORMALIZE, "--mhlo-fusion"],
        [*NORMALIZE, "--mhlo-hoist-weights"],
        [*NORMALIZE, PACK, "--mhlo-hoist-weights", "--mhlo-fusion"],
    ],
    ids=["imported", "fused", "hoisted", "packed"],
)
def test_ir_without_a_mark_compiles_from_the_start(device, opt, flags):
    source = opt(DENSE, *flags)
    assert "disc.stage" not in source
    check_dense(disc.compile(source, device, weights={"w": W}, weight_names=()))


def test_the_whole_tensor_pipeline_compiles_without_its_mark(device):
    command = ["disc-compile", f"--target={device}", "--weight=1=w", "--compile-to=fused"]
    fused = subprocess.check_output(command, input=DENSE, text=True)
    source = fused.replace("disc.stage", "disc.nothing")
    check_dense(disc.compile(source, device, weights={"w": W}, weight_names=()))


def test_python_takes_the_target_from_the_mark(device, tmp_path):
    path = tmp_path / "dense.mlirbc"
    flags = [f"--target={device}", "--weight=1=w", "--compile-to=planned", "--emit-bytecode"]
    subprocess.run(["disc-compile", *flags, "-o", path], input=DENSE, text=True, check=True)
    for source in (path, path.read_bytes()):
        check_dense(disc.compile(source, weights={"w": W}, weight_names=()))
    with pytest.raises(disc.Error, match="argument 0 is not a weight"):
        disc.compile(path, weights={"w": W})


def test_a_serialized_export_is_told_how_to_get_its_text(device):
    with pytest.raises(disc.Error, match=r"jax\.export\.deserialize"):
        disc.compile(bytearray((INPUTS / "foreign/jax-export.bin").read_bytes()), device)
