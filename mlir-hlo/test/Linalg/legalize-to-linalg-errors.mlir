// RUN: mlir-hlo-opt %s --split-input-file --verify-diagnostics --lhlo-legalize-to-linalg

func.func @unknown(%x: memref<4x4xf32>, %y: memref<4x4xf32>) {
  // expected-error @+1 {{'lmhlo.cholesky' op has no lowering to linalg}}
  lmhlo.cholesky ins(%x : memref<4x4xf32>) outs(%y : memref<4x4xf32>)
  return
}

// -----

func.func @library(%a: memref<?x?xf32>, %l: memref<?x?xf32>) {
  // expected-error @+1 {{'lmhlo.library_call' op has no lowering to linalg}}
  lmhlo.library_call <"lapack", "cholesky", {uplo = 85}>
      ins(%a : memref<?x?xf32>) outs(%l : memref<?x?xf32>)
  return
}

// -----

func.func @in_fusion(%x: memref<4xf32>, %y: memref<4xf32>) {
  // expected-error @+1 {{'lmhlo.fusion' op has no lowering to linalg, as 'mhlo.sort' has none}}
  lmhlo.fusion sort ins(%x : memref<4xf32>) outs(%y : memref<4xf32>) symbols() {
  ^bb0(%p: tensor<4xf32>):
    %q = "mhlo.sort"(%p) ({
    ^bb0(%a: tensor<f32>, %b: tensor<f32>):
      %less = mhlo.compare LT, %a, %b : (tensor<f32>, tensor<f32>) -> tensor<i1>
      mhlo.return %less : tensor<i1>
    }) : (tensor<4xf32>) -> tensor<4xf32>
    mhlo.return %q : tensor<4xf32>
  }
  return
}

// -----

func.func @complex(%x: memref<4xcomplex<f32>>) {
  // expected-error @+1 {{'lmhlo.negate' op has no lowering to linalg for complex numbers}}
  lmhlo.negate ins(%x : memref<4xcomplex<f32>>) outs(%x : memref<4xcomplex<f32>>)
  return
}

// -----

func.func @captures(%x: memref<4xf32>, %y: memref<f32>, %z: memref<f32>, %t: tensor<f32>) {
  // expected-error @+1 {{its body uses a value from outside}}
  lmhlo.reduce ins(%x, %y : memref<4xf32>, memref<f32>) outs(%z : memref<f32>)
      attributes {dimensions = array<i64: 0>} {
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    mhlo.return %t : tensor<f32>
  }
  return
}

// -----

func.func @missing_symbol(%y: memref<i32>, %n: index) {
  // expected-error @+1 {{has no value for the symbol s1}}
  lmhlo.fusion loop ins() outs(%y : memref<i32>) symbols(%n) {
    %size = mhlo.sizes [s1] : tensor<i32>
    mhlo.return %size : tensor<i32>
  }
  return
}

// -----

func.func @tensors(%x: tensor<4xf32>) -> tensor<4xf32> {
  // expected-error @+1 {{ops on tensors need --hlo-legalize-to-lhlo first}}
  %y = mhlo.tanh %x : tensor<4xf32>
  return %y : tensor<4xf32>
}

// -----

// expected-error @+1 {{'func.func' op has a type or an attribute of HLO}}
func.func private @symbolic(tensor<?xf32, #mhlo.shape<[s0]>>)
