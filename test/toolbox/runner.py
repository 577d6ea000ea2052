"""Runs a program with upstream's tools alone: `mlir-opt`, and then `mlir-runner`."""

import io
import math
import os
import re
import subprocess
from pathlib import Path

import numpy as np

LLVM = Path(os.environ["LLVM_PREFIX"])

TO_LLVM = [
    "--convert-linalg-to-loops",
    "--expand-strided-metadata",
    "--lower-affine",
    "--convert-scf-to-cf",
    "--convert-to-llvm",
    "--reconcile-unrealized-casts",
]
LIBS = f"--shared-libs={LLVM}/lib/libmlir_runner_utils.so,{LLVM}/lib/libmlir_c_runner_utils.so"
RUNNER_FLAGS = ["--entry-point-result=void", LIBS]


def run_tool(name, *arguments, **options):
    done = subprocess.run([LLVM / "bin" / name, *arguments], capture_output=True, **options)
    assert done.returncode == 0, (done.stderr + done.stdout[-500:]).decode(errors="replace")
    return done.stdout


def transfer(function, name, memref, item_size):
    """Reads a new buffer from standard input or writes one to standard output, extents first."""
    *extents, _ = memref.removeprefix("memref<").replace("index", "").split("x")
    file = "%stdin" if function == "read" else "%stdout"
    yield f"{name}.bytes0 = arith.constant {item_size} : index"
    for dim in range(len(extents)):
        if function == "read":
            yield f"{name}.n{dim} = func.call @read_extent() : () -> index"
        else:
            yield f"{name}.d{dim} = arith.constant {dim} : index"
            yield f"{name}.n{dim} = memref.dim {name}, {name}.d{dim} : {memref}"
            yield f"func.call @write_extent({name}.n{dim}) : (index) -> ()"
        yield f"{name}.bytes{dim + 1} = arith.muli {name}.bytes{dim}, {name}.n{dim} : index"
    if function == "read":
        dynamic = [f"{name}.n{dim}" for dim, extent in enumerate(extents) if extent == "?"]
        yield f"{name} = memref.alloc({', '.join(dynamic)}) : {memref}"
    yield f"{name}.at = memref.extract_aligned_pointer_as_index {name} : {memref} -> index"
    operands = f"{file}, {name}.at, {name}.bytes{len(extents)}"
    yield f"func.call @{function}({operands}) : (i32, index, index) -> index"


DRIVER = """
func.func private @read(i32, index, index) -> index
func.func private @write(i32, index, index) -> index

func.func @read_extent() -> index {
  %stdin = arith.constant 0 : i32
  %size = arith.constant 8 : index
  %cell = memref.alloca() : memref<index>
  %at = memref.extract_aligned_pointer_as_index %cell : memref<index> -> index
  func.call @read(%stdin, %at, %size) : (i32, index, index) -> index
  %extent = memref.load %cell[] : memref<index>
  return %extent : index
}

func.func @write_extent(%extent: index) {
  %stdout = arith.constant 1 : i32
  %size = arith.constant 8 : index
  %cell = memref.alloca() : memref<index>
  memref.store %extent, %cell[] : memref<index>
  %at = memref.extract_aligned_pointer_as_index %cell : memref<index> -> index
  func.call @write(%stdout, %at, %size) : (i32, index, index) -> index
  return
}

func.func @drive() {
  %stdin = arith.constant 0 : i32
  %stdout = arith.constant 1 : i32
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %calls = func.call @read_extent() : () -> index
  scf.for %call = %zero to %calls step %one {
    BODY
  }
  return
}
"""


def add_driver(program, input_dtypes, output_dtypes):
    signature = re.search(r"func\.func (?:public )?@main(.*)", program)[1]
    inputs, outputs = (re.findall(r"memref<[^>]*>", side) for side in signature.split("->"))
    arguments = [f"%in{number}" for number in range(len(inputs))]
    results = [f"%out{number}" for number in range(len(outputs))]
    lines = []
    for name, memref, dtype in zip(arguments, inputs, input_dtypes, strict=True):
        lines += transfer("read", name, memref, dtype.itemsize)
    lines.append(
        f"{', '.join(results)} = func.call @main({', '.join(arguments)})"
        f" : ({', '.join(inputs)}) -> ({', '.join(outputs)})"
    )
    for name, memref, dtype in zip(results, outputs, output_dtypes, strict=True):
        lines += transfer("write", name, memref, dtype.itemsize)
    body, _, _ = program.rpartition("}")
    return body + DRIVER.replace("BODY", "\n".join(lines)) + "}"


def read_array(stream, parameter):
    shape = np.frombuffer(stream.read(8 * len(parameter.shape)), np.int64)
    data = stream.read(math.prod(shape) * parameter.dtype.itemsize)
    return np.frombuffer(data, parameter.dtype).reshape(shape)


def run(program, model, calls, folder, passes=()):
    """Gives the results of `@main` for each of `calls`. It has the signature of `model`."""
    dtypes = [[each.dtype for each in side] for side in (model.inputs, model.outputs)]
    source = add_driver(program, *dtypes).encode()
    (folder / "llvm.mlir").write_bytes(run_tool("mlir-opt", *passes, *TO_LLVM, input=source))
    data = [np.int64(len(calls)).tobytes()]
    for arguments in calls:
        for array in arguments:
            data += [np.array(array.shape, np.int64).tobytes(), array.tobytes()]
    (folder / "inputs").write_bytes(b"".join(data))
    flags = ["-e=drive", *RUNNER_FLAGS]
    with (folder / "inputs").open("rb") as inputs:
        stream = io.BytesIO(run_tool("mlir-runner", folder / "llvm.mlir", *flags, stdin=inputs))
    return [[read_array(stream, output) for output in model.outputs] for _ in calls]
