// RUN: mlir-hlo-opt %s --mhlo-hoist-weights --split-input-file --verify-diagnostics | FileCheck %s

// CHECK-LABEL: func @work_moves(
// CHECK-SAME: %[[X:.*]]: tensor<4xf32>, %[[PREPARED:.*]]: tensor<4xf32> {mhlo.prepared = 0 : i64})
// CHECK-NEXT: mhlo.add %[[X]], %[[PREPARED]]
// CHECK-LABEL: func @work_moves_init(
// CHECK-SAME: %[[W:[^:]*]]: {{.*}} attributes {mhlo.initializer}
// CHECK-NEXT: %[[E:.*]] = mhlo.exponential %[[W]]
// CHECK-NEXT: return %[[E]]
func.func @work_moves(%w: tensor<4xf32> {mhlo.weight = "w"}, %x: tensor<4xf32>) -> tensor<4xf32> {
  %e = mhlo.exponential %w : tensor<4xf32>
  %y = mhlo.add %x, %e : tensor<4xf32>
  return %y : tensor<4xf32>
}

// -----

// CHECK-LABEL: func @broadcast_stays(
// CHECK-SAME: %[[PREPARED:.*]]: tensor<4xf32> {mhlo.prepared = 0 : i64})
// CHECK-NEXT: mhlo.broadcast_in_dim %[[PREPARED]]
// CHECK-LABEL: func @broadcast_stays_init(
// CHECK-SAME: %[[W:[^:]*]]:
// CHECK-NEXT: return %[[W]]
func.func @broadcast_stays(%w: tensor<4xf32> {mhlo.weight = "w"}) -> tensor<9x4xf32> {
  %y = mhlo.broadcast_in_dim %w, dims = [1] : (tensor<4xf32>) -> tensor<9x4xf32>
  return %y : tensor<9x4xf32>
}

// -----

// CHECK-LABEL: func @unused_weight_is_not_kept(
// CHECK-SAME: %{{[^:]*}}: tensor<2xf32>) ->
// CHECK-LABEL: func @unused_weight_is_not_kept_init(
// CHECK-SAME: %{{[^:]*}}: tensor<4xf32> {mhlo.weight = "w"}) attributes {mhlo.initializer}
func.func @unused_weight_is_not_kept(%w: tensor<4xf32> {mhlo.weight = "w"}, %x: tensor<2xf32>) -> tensor<2xf32> {
  return %x : tensor<2xf32>
}

// -----

// CHECK-LABEL: func @work_on_constants_moves(
// CHECK-SAME: %[[PREPARED:.*]]: tensor<2xf32> {mhlo.prepared = 0 : i64})
// CHECK-NEXT: return %[[PREPARED]]
// CHECK-LABEL: func @work_on_constants_moves_init()
// CHECK-NEXT: %[[C:.*]] = mhlo.constant
// CHECK-NEXT: mhlo.exponential %[[C]]
func.func @work_on_constants_moves() -> tensor<2xf32> {
  %c = mhlo.constant dense<[1.0, 2.0]> : tensor<2xf32>
  %y = mhlo.exponential %c : tensor<2xf32>
  return %y : tensor<2xf32>
}

// -----

// CHECK-LABEL: func @plain_constant_stays(
// CHECK-NEXT: mhlo.constant
// CHECK-NOT: mhlo.initializer
func.func @plain_constant_stays(%x: tensor<2xf32>) -> tensor<2xf32> {
  %c = mhlo.constant dense<[1.0, 2.0]> : tensor<2xf32>
  %y = mhlo.add %x, %c : tensor<2xf32>
  return %y : tensor<2xf32>
}

// -----

// expected-error @+1 {{hoisting weights needs exactly one function}}
module {
  func.func private @first()
  func.func private @second()
}
