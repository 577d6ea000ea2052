// RUN: mlir-hlo-opt %s --split-input-file --verify-diagnostics

func.func @fft_rank(%x: tensor<4xcomplex<f32>>) {
  // expected-error @+1 {{no more lengths than dimensions (C1)}}
  %0 = mhlo.fft %x, type = FFT, length = [4, 4] : (tensor<4xcomplex<f32>>) -> tensor<4xcomplex<f32>>
  return
}

// -----

func.func @fft_of_reals(%x: tensor<4xf32>) {
  // expected-error @+1 {{(C2)}}
  %0 = mhlo.fft %x, type = FFT, length = [4] : (tensor<4xf32>) -> tensor<4xcomplex<f32>>
  return
}

// -----

func.func @fft_precision(%x: tensor<4xf32>) {
  // expected-error @+1 {{(C2)}}
  %0 = mhlo.fft %x, type = RFFT, length = [4] : (tensor<4xf32>) -> tensor<3xcomplex<f64>>
  return
}

// -----

func.func @fft_complex_result(%x: tensor<3xcomplex<f32>>) {
  // expected-error @+1 {{(C2)}}
  %0 = mhlo.fft %x, type = IRFFT, length = [4] : (tensor<3xcomplex<f32>>) -> tensor<4xcomplex<f32>>
  return
}

// -----

func.func @fft_no_length(%x: tensor<4xcomplex<f32>>) {
  // expected-error @+1 {{one to three lengths that are not negative (C3)}}
  %0 = mhlo.fft %x, type = FFT, length = [] : (tensor<4xcomplex<f32>>) -> tensor<4xcomplex<f32>>
  return
}

// -----

func.func @fft_four_lengths(%x: tensor<1x1x1x1xcomplex<f32>>) {
  // expected-error @+1 {{(C3)}}
  %0 = mhlo.fft %x, type = FFT, length = [1, 1, 1, 1] : (tensor<1x1x1x1xcomplex<f32>>) -> tensor<1x1x1x1xcomplex<f32>>
  return
}

// -----

func.func @fft_negative_length(%x: tensor<?xcomplex<f32>>) {
  // expected-error @+1 {{(C3)}}
  %0 = mhlo.fft %x, type = IRFFT, length = [-4] : (tensor<?xcomplex<f32>>) -> tensor<?xf32>
  return
}

// -----

func.func @fft_real_operand(%x: tensor<5xf32>) {
  // expected-error @+1 {{ends in fft_length (C4), but got 5 and 4}}
  %0 = mhlo.fft %x, type = RFFT, length = [4] : (tensor<5xf32>) -> tensor<3xcomplex<f32>>
  return
}

// -----

func.func @fft_real_result(%x: tensor<3xcomplex<f32>>) {
  // expected-error @+1 {{(C4), but got 5 and 4}}
  %0 = mhlo.fft %x, type = IRFFT, length = [4] : (tensor<3xcomplex<f32>>) -> tensor<5xf32>
  return
}

// -----

func.func @fft_result(%x: tensor<4xf32>) {
  // expected-error @+1 {{(C5), but got 3 and 4}}
  %0 = mhlo.fft %x, type = RFFT, length = [4] : (tensor<4xf32>) -> tensor<4xcomplex<f32>>
  return
}

// -----

func.func @fft_coefficients(%x: tensor<4xcomplex<f32>>) {
  // expected-error @+1 {{coefficients for a length of n (C5), but got 4 and 3}}
  %0 = mhlo.fft %x, type = IRFFT, length = [4] : (tensor<4xcomplex<f32>>) -> tensor<4xf32>
  return
}

// -----

func.func @fft_batch(%x: tensor<2x4xcomplex<f32>>) {
  // expected-error @+1 {{(C5), but got 2 and 3}}
  %0 = mhlo.fft %x, type = IFFT, length = [4] : (tensor<2x4xcomplex<f32>>) -> tensor<3x4xcomplex<f32>>
  return
}

// -----

func.func @cholesky_type(%a: tensor<2x2xf32>) {
  // expected-error @+1 {{its operand's type (C1)}}
  %0 = mhlo.cholesky %a : (tensor<2x2xf32>) -> tensor<2x2xf64>
  return
}

// -----

func.func @cholesky_shape(%a: tensor<2x2xf32>) {
  // expected-error @+1 {{(C1), but got 2 and 3}}
  %0 = mhlo.cholesky %a : (tensor<2x2xf32>) -> tensor<3x3xf32>
  return
}

// -----

func.func @cholesky_rank(%a: tensor<2xf32>) {
  // expected-error @+1 {{a rank of 2 or more (C2)}}
  %0 = mhlo.cholesky %a : (tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @cholesky_square(%a: tensor<?x2x3xf32>) {
  // expected-error @+1 {{square matrices (C3), but got 2 and 3}}
  %0 = mhlo.cholesky %a : (tensor<?x2x3xf32>) -> tensor<?x2x3xf32>
  return
}

// -----

func.func @solve_types(%a: tensor<2x2xf32>, %b: tensor<2x3xf64>) {
  // expected-error @+1 {{one element type (C1)}}
  %0 = "mhlo.triangular_solve"(%a, %b) <{left_side = true, lower = true,
      unit_diagonal = false, transpose_a = #mhlo<transpose ADJOINT>}>
      : (tensor<2x2xf32>, tensor<2x3xf64>) -> tensor<2x3xf64>
  return
}

// -----

func.func @solve_ranks(%a: tensor<1x2x2xf32>, %b: tensor<2x3xf32>) {
  // expected-error @+1 {{(C2)}}
  %0 = "mhlo.triangular_solve"(%a, %b) <{left_side = true, lower = true,
      unit_diagonal = false, transpose_a = #mhlo<transpose ADJOINT>}>
      : (tensor<1x2x2xf32>, tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @solve_vectors(%a: tensor<2xf32>, %b: tensor<2xf32>) {
  // expected-error @+1 {{(C2)}}
  %0 = "mhlo.triangular_solve"(%a, %b) <{left_side = true, lower = true,
      unit_diagonal = false, transpose_a = #mhlo<transpose ADJOINT>}>
      : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @solve_batch(%a: tensor<4x2x2xf32>, %b: tensor<5x2x3xf32>) {
  // expected-error @+1 {{one batch shape (C3)}}
  %0 = "mhlo.triangular_solve"(%a, %b) <{left_side = true, lower = true,
      unit_diagonal = false, transpose_a = #mhlo<transpose ADJOINT>}>
      : (tensor<4x2x2xf32>, tensor<5x2x3xf32>) -> tensor<5x2x3xf32>
  return
}

// -----

func.func @solve_square(%a: tensor<2x3xf32>, %b: tensor<2x3xf32>) {
  // expected-error @+1 {{square matrices (C3)}}
  %0 = "mhlo.triangular_solve"(%a, %b) <{left_side = true, lower = true,
      unit_diagonal = false, transpose_a = #mhlo<transpose ADJOINT>}>
      : (tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @solve_side(%a: tensor<2x2xf32>, %b: tensor<2x3xf32>) {
  // expected-error @+1 {{each unknown (C3), but got 2 and 3}}
  %0 = "mhlo.triangular_solve"(%a, %b) <{left_side = false, lower = true,
      unit_diagonal = false, transpose_a = #mhlo<transpose ADJOINT>}>
      : (tensor<2x2xf32>, tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @solve_result_type(%a: tensor<2x2xf32>, %b: tensor<2x3xf32>) {
  // expected-error @+1 {{(C4)}}
  %0 = "mhlo.triangular_solve"(%a, %b) <{left_side = true, lower = true,
      unit_diagonal = false, transpose_a = #mhlo<transpose ADJOINT>}>
      : (tensor<2x2xf32>, tensor<2x3xf32>) -> tensor<2x3xf64>
  return
}

// -----

func.func @solve_result_shape(%a: tensor<2x2xf32>, %b: tensor<2x3xf32>) {
  // expected-error @+1 {{(C4), but got 3 and 2}}
  %0 = "mhlo.triangular_solve"(%a, %b) <{left_side = true, lower = true,
      unit_diagonal = false, transpose_a = #mhlo<transpose ADJOINT>}>
      : (tensor<2x2xf32>, tensor<2x3xf32>) -> tensor<2x2xf32>
  return
}

// -----

func.func @call_no_result(%a: tensor<3xf32>) {
  // expected-error @+1 {{needs a result}}
  mhlo.library_call <"fft", "c2c", {}>(%a) : (tensor<3xf32>) -> ()
  return
}

// -----

func.func @call_extents(%a: tensor<3xf32>) {
  // expected-error @+1 {{has 0 extents, but its results need 1}}
  %0 = mhlo.library_call <"fft", "c2c", {}>(%a) : (tensor<3xf32>) -> tensor<?xf32>
  return
}

// -----

func.func @call_pairs(%a: tensor<3xf32>) {
  // expected-error @+1 {{whose last extent is 2}}
  %0 = mhlo.library_call <"fft", "c2c", {}>(%a) {interleaved = array<i64: 0>} : (tensor<3xf32>) -> tensor<3xf32>
  return
}

// -----

func.func @call_position(%a: tensor<3xf32>) {
  // expected-error @+1 {{only its own tensors}}
  %0 = mhlo.library_call <"fft", "c2c", {}>(%a) {interleaved = array<i64: 2>} : (tensor<3xf32>) -> tensor<3xf32>
  return
}

// -----

func.func @call_path(%a: tensor<3xf32>) {
  // expected-error @+1 {{names of letters, digits}}
  %0 = mhlo.library_call <"../fft", "c2c", {}>(%a) : (tensor<3xf32>) -> tensor<3xf32>
  return
}

// -----

func.func @call_option(%a: tensor<3xf32>) {
  // expected-error @+1 {{options that are named i64 values}}
  %0 = mhlo.library_call <"fft", "c2c", {scale = 0.5}>(%a) : (tensor<3xf32>) -> tensor<3xf32>
  return
}
