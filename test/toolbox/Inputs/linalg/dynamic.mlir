// The ops that take a shape as an operand. `%row` has one element, or one for each column.

!m = tensor<?x?xf32>
!one = tensor<1xi32>
!two = tensor<2xi32>

func.func @main(%x: !m, %row: tensor<?xf32>, %larger: !m, %ids: tensor<?x1xi32>)
    -> (!m, !m, !m, !m, !m, !m) {
  %m = mhlo.get_dimension_size %x, dim = 0 : (!m) -> tensor<i32>
  %n = mhlo.get_dimension_size %x, dim = 1 : (!m) -> tensor<i32>
  %m1 = mhlo.reshape %m : (tensor<i32>) -> !one
  %n1 = mhlo.reshape %n : (tensor<i32>) -> !one
  %mn = mhlo.concatenate %m1, %n1, dim = 0 : (!one, !one) -> !two
  %nm = mhlo.reverse %mn, dims = [0] : !two

  %rows = mhlo.dynamic_broadcast_in_dim %row, %mn, dims = [1]
      : (tensor<?xf32>, !two) -> !m
  %sum = mhlo.add %x, %rows : !m
  %reshaped = mhlo.dynamic_reshape %rows, %nm : (!m, !two) -> !m
  %count = mhlo.dynamic_iota %nm, dim = 1 : (!two) -> !m

  %start = mhlo.constant dense<[1, 2]> : !two
  %limit = mhlo.add %mn, %start : !two
  %slice = mhlo.real_dynamic_slice %larger, %start, %limit, %start
      : (!m, !two, !two, !two) -> !m
  %seven = mhlo.constant dense<7.0> : tensor<f32>
  %low = mhlo.subtract %nm, %start : !two
  %padded = mhlo.dynamic_pad %larger, %seven, %low, %start, %mn
      : (!m, tensor<f32>, !two, !two, !two) -> !m

  %unit = mhlo.constant dense<1> : !one
  %sizes = mhlo.concatenate %unit, %n1, dim = 0 : (!one, !one) -> !two
  %gathered = "mhlo.dynamic_gather"(%larger, %ids, %sizes) <{
    dimension_numbers = #mhlo.gather<offset_dims = [1], collapsed_slice_dims = [0],
                                     start_index_map = [0], index_vector_dim = 1>
  }> : (!m, tensor<?x1xi32>, !two) -> !m
  return %sum, %reshaped, %count, %slice, %padded, %gathered : !m, !m, !m, !m, !m, !m
}
