// RUN: mlir-hlo-opt %s --mhlo-decompose-complex --mhlo-infer-symbolic-shapes --split-input-file --verify-diagnostics | FileCheck %s

// CHECK-LABEL: @extents_from_data
// CHECK: mhlo.symbol signed s0
// CHECK: mhlo.require s0 >= 0, "library_call needs extents that are not negative
// CHECK: mhlo.require {{.*}} "library_call would make too large a tensor
// CHECK: mhlo.library_call <"some", "call", {}>() {interleaved = array<i64: 1>}
// CHECK-SAME: -> (tensor<3xi32>, tensor<?x2xf32, #mhlo.shape<[s0, 2]>>)
func.func @extents_from_data(%n: tensor<i64>) -> tensor<?xcomplex<f32>> {
  %0:2 = mhlo.library_call <"some", "call", {}>() extents(%n : tensor<i64>)
      : () -> (tensor<3xi32>, tensor<?xcomplex<f32>>)
  return %0#1 : tensor<?xcomplex<f32>>
}

// -----

func.func @negative() {
  %n = mhlo.constant dense<-1> : tensor<i64>
  // expected-error @+1 {{has a negative extent at every size}}
  %0 = mhlo.library_call <"some", "call", {}>() extents(%n : tensor<i64>) : () -> tensor<?xf32>
  return
}
