"""Small programs that the tests compile."""

import ml_dtypes
import numpy as np

ADD = """
func.func @main(%a: tensor<?x3xf32>, %b: tensor<?x3xf32>) -> tensor<?x3xf32> {
  %sum = stablehlo.add %a, %b : tensor<?x3xf32>
  return %sum : tensor<?x3xf32>
}
"""

# Its first two arguments are weights: one that gets packed, and one that does not.
DENSE = """
func.func @main(%w: tensor<5x40xf32>, %b: tensor<40xf32>, %x: tensor<?x5xf32>)
    -> (tensor<?x40xf32>, tensor<40xf32>) {
  %y = stablehlo.dot_general %x, %w, contracting_dims = [1] x [0]
      : (tensor<?x5xf32>, tensor<5x40xf32>) -> tensor<?x40xf32>
  return %y, %b : tensor<?x40xf32>, tensor<40xf32>
}
"""

DTYPES = {
    "i1": np.bool_,
    "i8": np.int8,
    "i16": np.int16,
    "i32": np.int32,
    "i64": np.int64,
    "ui8": np.uint8,
    "ui16": np.uint16,
    "ui32": np.uint32,
    "ui64": np.uint64,
    "bf16": ml_dtypes.bfloat16,
    "f16": np.float16,
    "f32": np.float32,
    "f64": np.float64,
}


def identity(*types):
    """Gives a program that returns its arguments, whose types are written as `?x3xf32`."""
    tensors = ", ".join(f"tensor<{each}>" for each in types)
    arguments = ", ".join(f"%a{i}: tensor<{each}>" for i, each in enumerate(types))
    results = ", ".join(f"%a{i}" for i in range(len(types)))
    return f"func.func @main({arguments}) -> ({tensors}) {{ return {results} : {tensors} }}"


def counting(*shape, dtype=np.float32):
    """Small integers, on which arithmetic is exact."""
    return (np.arange(np.prod(shape, dtype=int)) % 101).reshape(shape).astype(dtype)


def dense_weights():
    return {"w": counting(5, 40), "b": counting(40)}
