// Ops that are decomposed on the way, and a scatter.

!v = tensor<?xf32>
!m = tensor<?x?xf32>
!s = tensor<f32>

func.func @main(%x: !m, %v: !v, %ids: tensor<?xi32>)
    -> (tensor<2x?xf32>, !m, !v, !v, tensor<?x4xi8>, !v, !m) {
  %twice = mhlo.broadcast %v, sizes = [2] : (!v) -> tensor<2x?xf32>
  %rows = "mhlo.torch_index_select"(%x, %ids) <{dim = 0, batch_dims = 0}>
      : (!m, tensor<?xi32>) -> !m
  %mapped = "mhlo.map"(%v) <{dimensions = array<i64: 0>}> ({
  ^bb0(%a: !s):
    %one = mhlo.constant dense<1.0> : !s
    %b = mhlo.add %a, %one : !s
    mhlo.return %b : !s
  }) : (!v) -> !v
  %product = mhlo.einsum %x, %v, config = "ij,j->i" : (!m, !v) -> !v
  %bytes = mhlo.bitcast_convert %v : (!v) -> tensor<?x4xi8>
  %real = mhlo.real %v : (!v) -> !v
  %scattered = "mhlo.scatter"(%x, %ids, %rows) <{
    scatter_dimension_numbers = #mhlo.scatter<update_window_dims = [1],
        inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>
  }> ({
  ^bb0(%a: !s, %b: !s):
    %c = mhlo.add %a, %b : !s
    mhlo.return %c : !s
  }) : (!m, tensor<?xi32>, !m) -> !m
  return %twice, %rows, %mapped, %product, %bytes, %real, %scattered
      : tensor<2x?xf32>, !m, !v, !v, tensor<?x4xi8>, !v, !m
}
