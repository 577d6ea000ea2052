// A dense layer, and a `@main` for `mlir-runner` that prints its result. See docs/linalg.md.

func.func @layer(%x: tensor<?x3xf32>) -> tensor<?x2xf32> {
  %w = mhlo.constant dense<[[0.5, 0.0], [0.0, 0.25], [0.0, -0.5]]> : tensor<3x2xf32>
  %product = mhlo.dot %x, %w : (tensor<?x3xf32>, tensor<3x2xf32>) -> tensor<?x2xf32>
  %y = mhlo.tanh %product : tensor<?x2xf32>
  return %y : tensor<?x2xf32>
}

func.func private @printMemrefF32(tensor<*xf32>)

func.func @main() {
  %rows = mhlo.constant dense<[[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]]> : tensor<2x3xf32>
  %x = tensor.cast %rows : tensor<2x3xf32> to tensor<?x3xf32>
  %y = call @layer(%x) : (tensor<?x3xf32>) -> tensor<?x2xf32>
  %any = tensor.cast %y : tensor<?x2xf32> to tensor<*xf32>
  call @printMemrefF32(%any) : (tensor<*xf32>) -> ()
  return
}
