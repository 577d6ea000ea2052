// RUN: mlir-hlo-opt %s --split-input-file --verify-diagnostics | FileCheck %s

// CHECK-LABEL: @pretty
// CHECK: mhlo.tanh
// CHECK: mhlo.reduce({{.*}}) applies mhlo.maximum
func.func @pretty(%x: tensor<?xf32>, %init: tensor<f32>) -> tensor<f32> {
  %0 = stablehlo.tanh %x : tensor<?xf32>
  %1 = stablehlo.reduce(%0 init: %init) applies stablehlo.maximum across dimensions = [0]
      : (tensor<?xf32>, tensor<f32>) -> tensor<f32>
  return %1 : tensor<f32>
}

// -----

func.func @unknown_op(%x: tensor<2x2xf32>) {
  // expected-error @+1 {{the op 'stablehlo.frobnicate' is not supported}}
  %0 = stablehlo.frobnicate %x : tensor<2x2xf32>
}

// -----

// expected-error @+1 {{the type '!stablehlo.future' is not supported}}
func.func private @unknown_type(!stablehlo.future)

// -----

func.func @complex(%x: tensor<complex<f16>>) {
  // expected-error @+1 {{but got 'tensor<complex<f16>>'}}
  %0 = stablehlo.add %x, %x : tensor<complex<f16>>
  return
}

// -----

func.func @encoding(%x: tensor<?xf32, "sparse">) {
  // expected-error @+1 {{but got 'tensor<?xf32, "sparse">'}}
  %0 = stablehlo.tanh %x : tensor<?xf32, "sparse">
  return
}

// -----

func.func @each_device(%x: tensor<2xf32>) {
  // expected-error @+1 {{'sdy.manual_computation' is not supported: a program runs in one process}}
  %0 = sdy.manual_computation(%x)
}
