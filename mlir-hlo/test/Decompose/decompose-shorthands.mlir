// RUN: mlir-hlo-opt %s --mhlo-decompose-shorthands --split-input-file --verify-diagnostics | FileCheck %s

// CHECK-LABEL: @einsum
// CHECK: %[[DOT:.*]] = mhlo.dot_general %{{.*}}, batching_dims = [0] x [1], contracting_dims = [2] x [0]
// CHECK-NEXT: mhlo.transpose %[[DOT]], dims = [2, 0, 1]
func.func @einsum(%a: tensor<2x?x8xf32>, %b: tensor<8x2x3xf32>) -> tensor<3x2x?xf32> {
  %c = mhlo.einsum %a, %b, config = "bij,jbk->kbi"
      : (tensor<2x?x8xf32>, tensor<8x2x3xf32>) -> tensor<3x2x?xf32>
  return %c : tensor<3x2x?xf32>
}

// CHECK-LABEL: @broadcast
// CHECK-NEXT: mhlo.broadcast_in_dim %{{.*}}, dims = [2]
func.func @broadcast(%x: tensor<4xf32>) -> tensor<2x3x4xf32> {
  %y = mhlo.broadcast %x, sizes = [2, 3] : (tensor<4xf32>) -> tensor<2x3x4xf32>
  return %y : tensor<2x3x4xf32>
}

// CHECK-LABEL: @marks
// CHECK-SAME: (%[[X:.*]]: tensor<f32>, %{{.*}}: tensor<0xi1>)
// CHECK-NEXT: return %[[X]]
func.func @marks(%x: tensor<f32>, %token: !mhlo.token) -> tensor<f32> {
  %y = mhlo.add_dependency %x, %token : (tensor<f32>, !mhlo.token) -> tensor<f32>
  mhlo.trace %y, "y" : tensor<f32>
  %z = "mhlo.domain"(%y) {kind = #mhlo<kind sharding>} : (tensor<f32>) -> tensor<f32>
  return %z : tensor<f32>
}

// CHECK-LABEL: @allocation
// CHECK-NEXT: %[[ZERO:.*]] = mhlo.constant dense<0>
// CHECK-NEXT: %[[ZEROS:.*]] = mhlo.broadcast_in_dim %[[ZERO]]
// CHECK-NEXT: return %[[ZEROS]]
func.func @allocation() -> tensor<2x3xui32> {
  %x = mhlo.custom_call @AllocateBuffer() : () -> tensor<2x3xui32>
  return %x : tensor<2x3xui32>
}

// -----

func.func @bitcast_of_columns(%x: tensor<2x3xf32>) {
  // expected-error @+1 {{is supported only between row-major layouts}}
  %y = mhlo.bitcast %x {source_layout = dense<[0, 1]> : tensor<2xindex>} : (tensor<2x3xf32>) -> tensor<6xf32>
  return
}
