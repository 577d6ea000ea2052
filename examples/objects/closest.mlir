// The least squared distance between any of some points in a plane and a goal.
func.func @main(%points: tensor<?x2xf32> loc("points"), %goal: tensor<2xf32> loc("goal"))
    -> tensor<f32> {
  %offset = chlo.broadcast_subtract %points, %goal
      : (tensor<?x2xf32>, tensor<2xf32>) -> tensor<?x2xf32>
  %square = stablehlo.multiply %offset, %offset : tensor<?x2xf32>
  %zero = stablehlo.constant dense<0.0> : tensor<f32>
  %each = stablehlo.reduce(%square init: %zero) applies stablehlo.add across dimensions = [1]
      : (tensor<?x2xf32>, tensor<f32>) -> tensor<?xf32>
  %infinity = stablehlo.constant dense<0x7F800000> : tensor<f32>
  %least = stablehlo.reduce(%each init: %infinity) applies stablehlo.minimum across dimensions = [0]
      : (tensor<?xf32>, tensor<f32>) -> tensor<f32>
  return %least : tensor<f32>
}
