"""Gathers as `torch_index_select`, with indices out of range on both sides."""

import numpy as np
import pytest

FLAG = "--mhlo-legalize-gather-to-torch-index-select"

PROGRAM = """
func.func @main(%x: tensor<?x?x4xf32>, %ids: tensor<?x?xi32>)
    -> (tensor<?x?x4xf32>, tensor<?x?x?x4xf32>) {
  %batched = "mhlo.gather"(%x, %ids) <{
    dimension_numbers = #mhlo.gather<offset_dims = [2], collapsed_slice_dims = [1],
        operand_batching_dims = [0], start_indices_batching_dims = [0],
        start_index_map = [1], index_vector_dim = 2>,
    slice_sizes = array<i64: 1, 1, 4>
  }> : (tensor<?x?x4xf32>, tensor<?x?xi32>) -> tensor<?x?x4xf32>

  %rows = mhlo.get_dimension_size %x, dim = 0 : (tensor<?x?x4xf32>) -> tensor<i32>
  %first = mhlo.reshape %rows : (tensor<i32>) -> tensor<1xi32>
  %rest = mhlo.constant dense<[1, 4]> : tensor<2xi32>
  %sizes = mhlo.concatenate %first, %rest, dim = 0
      : (tensor<1xi32>, tensor<2xi32>) -> tensor<3xi32>
  %shape = shape.shape_of %ids : tensor<?x?xi32> -> tensor<2xindex>
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %a = tensor.extract %shape[%c0] : tensor<2xindex>
  %b = tensor.extract %shape[%c1] : tensor<2xindex>
  %longer = tensor.from_elements %a, %b, %c1 : tensor<3xindex>
  %vectors = mhlo.dynamic_reshape %ids, %longer
      : (tensor<?x?xi32>, tensor<3xindex>) -> tensor<?x?x1xi32>
  %middle = "mhlo.dynamic_gather"(%x, %vectors, %sizes) <{
    dimension_numbers = #mhlo.gather<offset_dims = [0, 3], collapsed_slice_dims = [1],
        start_index_map = [1], index_vector_dim = 2>
  }> : (tensor<?x?x4xf32>, tensor<?x?x1xi32>, tensor<3xi32>) -> tensor<?x?x?x4xf32>
  return %batched, %middle : tensor<?x?x4xf32>, tensor<?x?x?x4xf32>
}"""


def call(batch, rows, count):
    x = np.arange(batch * rows * 4, dtype=np.float32).reshape(batch, rows, 4)
    ids = [rows, -1, 0, rows - 1, 2**31 - 1, -(2**31), rows + 1, rows // 2]
    return x, np.resize(np.array(ids, np.int32), (batch, count))


@pytest.mark.parametrize("symbolic", [False, True])
def test_clamping(build, opt, same_after, symbolic):
    source = opt(PROGRAM, "--mhlo-import") if symbolic else PROGRAM
    calls = [call(3, 5, 8), call(1, 1, 1), call(2, 3, 0), call(0, 3, 2)]
    changed = same_after(source, [FLAG], calls)
    assert changed.count("torch_index_select") == 2
    x, ids = calls[0]
    np.testing.assert_array_equal(build(changed)(x, ids)[1], x.take(ids, axis=1, mode="clip"))
