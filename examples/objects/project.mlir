// Projects points in space onto a plane. The matrix is a weight.
func.func @main(%matrix: tensor<3x2xf32>, %points: tensor<?x3xf32> loc("points"))
    -> tensor<?x2xf32> {
  %projected = stablehlo.dot_general %points, %matrix, contracting_dims = [1] x [0]
      : (tensor<?x3xf32>, tensor<3x2xf32>) -> tensor<?x2xf32>
  return %projected : tensor<?x2xf32>
}
