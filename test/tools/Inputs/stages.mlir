// A program with weights to pack, constants, a run-time check, a loop, a library call, and complex
// numbers, which the signature has and the imported function has not.
func.func @model(%x: tensor<?x8xf32> loc("rows"), %w: tensor<8x4xf32>, %y: tensor<?x4xf32>,
                 %z: tensor<8xcomplex<f32>>, %n: tensor<i32>)
    -> (tensor<?x4xf32>, tensor<8xcomplex<f32>> {jax.result_info = "spectrum"}, tensor<3xi1>) {
  %product = stablehlo.dot_general %x, %w, contracting_dims = [1] x [0]
      : (tensor<?x8xf32>, tensor<8x4xf32>) -> tensor<?x4xf32>
  %zero = stablehlo.constant dense<0> : tensor<i32>
  %one = stablehlo.constant dense<1> : tensor<i32>
  %loop:2 = stablehlo.while(%i = %zero, %sum = %product) : tensor<i32>, tensor<?x4xf32>
  cond {
    %more = stablehlo.compare LT, %i, %n : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %more : tensor<i1>
  } do {
    %next = stablehlo.add %i, %one : tensor<i32>
    %grown = stablehlo.add %sum, %y : tensor<?x4xf32>
    stablehlo.return %next, %grown : tensor<i32>, tensor<?x4xf32>
  }
  %spectrum = stablehlo.fft %z, type = FFT, length = [8]
      : (tensor<8xcomplex<f32>>) -> tensor<8xcomplex<f32>>
  %flags = stablehlo.constant dense<[true, false, true]> : tensor<3xi1>
  return %loop#1, %spectrum, %flags : tensor<?x4xf32>, tensor<8xcomplex<f32>>, tensor<3xi1>
}
