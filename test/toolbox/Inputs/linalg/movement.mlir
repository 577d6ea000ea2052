!m = tensor<?x?xf32>
!r = tensor<?x4xf32>

func.func @main(%x: !m, %rows: !r, %at: tensor<i32>, %fill: tensor<f32>,
                %ids: tensor<?x1xi32>)
    -> (!m, !m, tensor<2x2xf32>, tensor<4x3xf32>, !m, !m, tensor<?x5xf32>,
        tensor<2x3xf32>, !r, !r, tensor<2x3xi32>) {
  %transposed = mhlo.transpose %x, dims = [1, 0] : (!m) -> !m
  %reversed = mhlo.reverse %x, dims = [0, 1] : !m
  %slice = mhlo.slice %rows [0:2, 1:4:2] : (!r) -> tensor<2x2xf32>
  %flat = mhlo.reshape %slice : (tensor<2x2xf32>) -> tensor<4x1xf32>
  %wide = mhlo.broadcast_in_dim %flat, dims = [0, 1]
      : (tensor<4x1xf32>) -> tensor<4x3xf32>
  %joined = mhlo.concatenate %x, %reversed, %x, dim = 1 : (!m, !m, !m) -> !m
  %padded = mhlo.pad %x, %fill, low = [1, 0], high = [0, 2], interior = [0, 2]
      : (!m, tensor<f32>) -> !m
  %cropped = mhlo.pad %rows, %fill, low = [-1, -3], high = [-1, 1], interior = [1, 1]
      : (!r, tensor<f32>) -> tensor<?x5xf32>

  // Some starts are outside.
  %window = mhlo.dynamic_slice %rows, %at, %at, sizes = [2, 3]
      : (!r, tensor<i32>, tensor<i32>) -> tensor<2x3xf32>
  %updated = mhlo.dynamic_update_slice %rows, %slice, %at, %at
      : (!r, tensor<2x2xf32>, tensor<i32>, tensor<i32>) -> !r
  %gathered = "mhlo.gather"(%rows, %ids) <{
    dimension_numbers = #mhlo.gather<offset_dims = [1], collapsed_slice_dims = [0],
                                     start_index_map = [0], index_vector_dim = 1>,
    slice_sizes = array<i64: 1, 4>
  }> : (!r, tensor<?x1xi32>) -> !r
  %columns = mhlo.iota dim = 1 : tensor<2x3xi32>
  return %transposed, %reversed, %slice, %wide, %joined, %padded, %cropped, %window,
         %updated, %gathered, %columns
      : !m, !m, tensor<2x2xf32>, tensor<4x3xf32>, !m, !m, tensor<?x5xf32>,
        tensor<2x3xf32>, !r, !r, tensor<2x3xi32>
}
