// RUN: mlir-hlo-opt %s --mhlo-normalize --split-input-file --verify-diagnostics | FileCheck %s

// CHECK-LABEL: @dot
// CHECK: mhlo.dot_general {{.*}} contracting_dims = [1] x [0]
func.func @dot(%a: tensor<?x8xf32>, %b: tensor<8xf32>) {
  %0 = mhlo.dot %a, %b : (tensor<?x8xf32>, tensor<8xf32>) -> tensor<?xf32>
  return
}

// CHECK-LABEL: @custom_calls
// CHECK-SAME: (%[[X:.*]]: tensor<f32>)
// CHECK-NEXT: mhlo.erf %[[X]]
func.func @custom_calls(%x: tensor<f32>) {
  %0 = mhlo.custom_call @Sharding(%x) : (tensor<f32>) -> tensor<f32>
  %1 = mhlo.custom_call @mhlo.erf(%0) : (tensor<f32>) -> tensor<f32>
  return
}

// CHECK-LABEL: @wider_body
// CHECK: %[[X:.*]] = mhlo.convert %{{.*}} -> tensor<?xf32>
// CHECK: %[[INIT:.*]] = mhlo.convert %{{.*}} -> tensor<f32>
// CHECK: mhlo.reduce(%[[X]] init: %[[INIT]])
func.func @wider_body(%x: tensor<?xf16>, %init: tensor<f16>) {
  %0 = mhlo.reduce(%x init: %init) across dimensions = [0] : (tensor<?xf16>, tensor<f16>) -> tensor<f32>
    reducer(%a: tensor<f32>, %b: tensor<f32>) {
    mhlo.return %a : tensor<f32>
  }
  return
}

// CHECK-LABEL: @captured_constant
// CHECK: reducer
// CHECK-NEXT: %[[ONE:.*]] = mhlo.constant
// CHECK-NEXT: mhlo.return %[[ONE]]
func.func @captured_constant(%x: tensor<?xf32>) {
  %one = mhlo.constant dense<1.0> : tensor<f32>
  %0 = mhlo.reduce(%x init: %one) across dimensions = [0] : (tensor<?xf32>, tensor<f32>) -> tensor<f32>
    reducer(%a: tensor<f32>, %b: tensor<f32>) {
    mhlo.return %one : tensor<f32>
  }
  return
}

// CHECK-LABEL: @resource
// CHECK: mhlo.constant dense<[1, 2]>
func.func @resource() {
  %0 = mhlo.constant dense_resource<pair> : tensor<2xi32>
  return
}
{-# dialect_resources: {builtin: {pair: "0x040000000100000002000000"}} #-}

// -----

func.func @missing_resource() {
  // expected-error @+1 {{needs a dense value}}
  %0 = mhlo.constant dense_resource<__elided__> : tensor<2xi32>
  return
}

// -----

func.func @captured_value(%x: tensor<?xf32>, %y: tensor<f32>) {
  // expected-error @+1 {{uses a value from outside}}
  %0 = mhlo.reduce(%x init: %y) across dimensions = [0] : (tensor<?xf32>, tensor<f32>) -> tensor<f32>
    reducer(%a: tensor<f32>, %b: tensor<f32>) {
    mhlo.return %y : tensor<f32>
  }
  return
}

// -----

func.func @unknown_custom_call() {
  // expected-error @+1 {{the custom call 'mystery' is not supported}}
  mhlo.custom_call @mystery() : () -> ()
  return
}

// -----

func.func @accuracy(%x: tensor<2xf32>) {
  %0 = stablehlo.exponential %x {result_accuracy = #stablehlo.result_accuracy<mode = #stablehlo.result_accuracy_mode<DEFAULT>>} : tensor<2xf32>
  %ulps = stablehlo.exponential %x {result_accuracy = #stablehlo.result_accuracy<ulps = 4, mode = #stablehlo.result_accuracy_mode<TOLERANCE>>} : tensor<2xf32>
  %relative = stablehlo.exponential %x {result_accuracy = #stablehlo.result_accuracy<rtol = 1.0e-6, mode = #stablehlo.result_accuracy_mode<TOLERANCE>>} : tensor<2xf32>
  %absolute = stablehlo.tanh %x {result_accuracy = #stablehlo.result_accuracy<atol = 1.0e-6, mode = #stablehlo.result_accuracy_mode<TOLERANCE>>} : tensor<2xf32>
  %highest = stablehlo.log %x {result_accuracy = #stablehlo.result_accuracy<mode = #stablehlo.result_accuracy_mode<HIGHEST>>} : tensor<2xf32>
  // expected-error @+1 {{cannot meet its result_accuracy: it is within 4 ULP}}
  %1 = stablehlo.exponential %x {result_accuracy = #stablehlo.result_accuracy<ulps = 1, mode = #stablehlo.result_accuracy_mode<TOLERANCE>>} : tensor<2xf32>
  return
}

// -----

// CHECK-LABEL: @barrier
// CHECK-SAME: (%[[X:.*]]: tensor<f32>)
// CHECK-NEXT: return %[[X]]
func.func @barrier(%x: tensor<f32>) -> tensor<f32> {
  %0 = mhlo.optimization_barrier %x : tensor<f32>
  return %0 : tensor<f32>
}
