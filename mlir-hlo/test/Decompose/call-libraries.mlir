// RUN: mlir-hlo-opt %s --stablehlo-legalize-to-hlo --mhlo-call-libraries --cse | FileCheck %s

// CHECK-LABEL: @real_fft
// CHECK:      mhlo.custom_call @shape_assertion
// CHECK-SAME:   "fft needs real numbers whose shape ends in fft_length, but got {0} and {1}"
// CHECK:      mhlo.library_call <"fft", "r2c", {dimensions = 1 : i64}>(%arg0) extents(%{{[^,]*}} : tensor<i64>)
// CHECK-SAME:   -> tensor<?x5xcomplex<f32>>
func.func @real_fft(%x: tensor<?x?xf32>) -> tensor<?x?xcomplex<f32>> {
  %0 = stablehlo.fft %x, type = RFFT, length = [8] : (tensor<?x?xf32>) -> tensor<?x?xcomplex<f32>>
  return %0 : tensor<?x?xcomplex<f32>>
}

// CHECK-LABEL: @inverse_fft
// CHECK-NEXT: mhlo.library_call <"fft", "c2c", {dimensions = 2 : i64, inverse = 1 : i64}>(%arg0) :
func.func @inverse_fft(%x: tensor<3x4xcomplex<f64>>) -> tensor<3x4xcomplex<f64>> {
  %0 = "stablehlo.fft"(%x) {fft_type = #stablehlo<fft_type IFFT>, fft_length = array<i64: 3, 4>}
      : (tensor<3x4xcomplex<f64>>) -> tensor<3x4xcomplex<f64>>
  return %0 : tensor<3x4xcomplex<f64>>
}

// CHECK-LABEL: @narrow_cholesky
// CHECK-NEXT: %[[WIDE:.*]] = mhlo.convert %arg0
// CHECK-NEXT: %[[L:.*]] = mhlo.library_call <"lapack", "cholesky", {uplo = 85 : i64}>(%[[WIDE]])
// CHECK-NEXT: mhlo.convert %[[L]] : (tensor<4x4xf32>) -> tensor<4x4xbf16>
func.func @narrow_cholesky(%a: tensor<4x4xbf16>) -> tensor<4x4xbf16> {
  %0 = mhlo.cholesky %a, lower = true : tensor<4x4xbf16>
  return %0 : tensor<4x4xbf16>
}

// The side is R and the triangle U, with no transpose of the data.
// CHECK-LABEL: @solve
// CHECK-NEXT: mhlo.library_call <"lapack", "trsm",
// CHECK-SAME:   {diag = 78 : i64, side = 82 : i64, trans_x = 84 : i64, uplo = 85 : i64}>(%arg0, %arg1)
func.func @solve(%a: tensor<4x4xf32>, %b: tensor<4x2xf32>) -> tensor<4x2xf32> {
  %0 = "mhlo.triangular_solve"(%a, %b) <{left_side = true, lower = true, unit_diagonal = false,
      transpose_a = #mhlo<transpose TRANSPOSE>}> : (tensor<4x4xf32>, tensor<4x2xf32>) -> tensor<4x2xf32>
  return %0 : tensor<4x2xf32>
}
