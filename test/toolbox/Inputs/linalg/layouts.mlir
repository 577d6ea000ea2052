// The weight is packed in panels, the last of which is not full. The heads are stored transposed.

func.func @main(%x: tensor<?x2xf32>, %p: tensor<2x?x?xf32>, %v: tensor<2x?x3xf32>)
    -> (tensor<?x6xf32>, tensor<?x6xf32>) {
  %w = mhlo.constant dense<[[1.0, 2.0, 3.0, 4.0, 5.0, 6.0], [0.5, -1.0, 7.0, 9.0, -3.0, 8.0]]>
      : tensor<2x6xf32>
  %y = mhlo.dot %x, %w : (tensor<?x2xf32>, tensor<2x6xf32>) -> tensor<?x6xf32>

  %heads = mhlo.dot_general %p, %v, batching_dims = [0] x [0], contracting_dims = [2] x [1]
      : (tensor<2x?x?xf32>, tensor<2x?x3xf32>) -> tensor<2x?x3xf32>
  %rows = mhlo.transpose %heads, dims = [1, 0, 2] : (tensor<2x?x3xf32>) -> tensor<?x2x3xf32>
  %m = mhlo.get_dimension_size %p, dim = 1 : (tensor<2x?x?xf32>) -> tensor<i32>
  %m1 = mhlo.reshape %m : (tensor<i32>) -> tensor<1xi32>
  %six = mhlo.constant dense<6> : tensor<1xi32>
  %shape = mhlo.concatenate %m1, %six, dim = 0 : (tensor<1xi32>, tensor<1xi32>) -> tensor<2xi32>
  %flat = mhlo.dynamic_reshape %rows, %shape
      : (tensor<?x2x3xf32>, tensor<2xi32>) -> tensor<?x6xf32>
  return %y, %flat : tensor<?x6xf32>, tensor<?x6xf32>
}
