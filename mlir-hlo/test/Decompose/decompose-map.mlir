// RUN: mlir-hlo-opt %s --mhlo-decompose-map --split-input-file --verify-diagnostics | FileCheck %s

// What does not depend on an element is computed once.
// CHECK-LABEL: @captured
// CHECK-SAME: (%[[X:.*]]: tensor<4xf32>, %[[SCALAR:.*]]: tensor<f32>)
// CHECK-NEXT: %[[ONCE:.*]] = mhlo.tanh %[[SCALAR]] : tensor<f32>
// CHECK-NEXT: %[[EACH:.*]] = mhlo.broadcast_in_dim %[[ONCE]]
// CHECK-NEXT: %[[SUM:.*]] = mhlo.add %[[X]], %[[EACH]] : tensor<4xf32>
// CHECK-NEXT: return %[[SUM]]
func.func @captured(%x: tensor<4xf32>, %scalar: tensor<f32>) -> tensor<4xf32> {
  %0 = "mhlo.map"(%x) <{dimensions = array<i64: 0>}> ({
  ^bb0(%element: tensor<f32>):
    %1 = mhlo.tanh %scalar : tensor<f32>
    %2 = mhlo.add %element, %1 : tensor<f32>
    mhlo.return %2 : tensor<f32>
  }) : (tensor<4xf32>) -> tensor<4xf32>
  return %0 : tensor<4xf32>
}

// -----

func.func @not_elementwise(%x: tensor<4xf32>) {
  %0 = "mhlo.map"(%x) <{dimensions = array<i64: 0>}> ({
  ^bb0(%element: tensor<f32>):
    // expected-error @+1 {{is not supported in the body of a map}}
    %1 = mhlo.reshape %element : (tensor<f32>) -> tensor<1xf32>
    mhlo.return %element : tensor<f32>
  }) : (tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

// CHECK-LABEL: @lookup
// CHECK-SAME: (%[[TABLE:.*]]: tensor<9xf32>, %{{.*}}: tensor<4xi32>)
// CHECK: %[[TAKEN:.*]] = "mhlo.gather"(%[[TABLE]],
// CHECK-NEXT: return %[[TAKEN]]
func.func @lookup(%table: tensor<9xf32>, %at: tensor<4xi32>) -> tensor<4xf32> {
  %0 = "mhlo.map"(%at) <{dimensions = array<i64: 0>}> ({
  ^bb0(%i: tensor<i32>):
    %1 = mhlo.dynamic_slice %table, %i, sizes = [1] : (tensor<9xf32>, tensor<i32>) -> tensor<1xf32>
    %2 = mhlo.reshape %1 : (tensor<1xf32>) -> tensor<f32>
    mhlo.return %2 : tensor<f32>
  }) : (tensor<4xi32>) -> tensor<4xf32>
  return %0 : tensor<4xf32>
}
