// RUN: mlir-hlo-opt %s --mhlo-normalize-contractions --mhlo-simplify --split-input-file --verify-diagnostics | FileCheck %s

!x = tensor<?x?x8xf32, #mhlo.shape<[s0, s1, 8]>>
!y = tensor<?x?x5xf32, #mhlo.shape<[s0, s1, 5]>>

// CHECK-LABEL: @free_dimensions_join
// CHECK-SAME: (%[[X:[^:]*]]: {{.*}}, %[[W:[^:]*]]: tensor<8x5xf32>)
// CHECK: %[[A:.*]] = mhlo.reshape %[[X]] {{.*}}[1, s0*s1, 8]
// CHECK: %[[B:.*]] = mhlo.reshape %[[W]] {{.*}} -> tensor<1x8x5xf32>
// CHECK: %[[C:.*]] = mhlo.dot_general %[[A]], %[[B]], batching_dims = [0] x [0], contracting_dims = [2] x [1]
// CHECK: %[[Y:.*]] = mhlo.reshape %[[C]] {{.*}}[s0, s1, 5]
// CHECK: return %[[Y]]
func.func @free_dimensions_join(%x: !x, %w: tensor<8x5xf32>) -> !y {
  %y = mhlo.dot_general %x, %w, contracting_dims = [2] x [0] : (!x, tensor<8x5xf32>) -> !y
  return %y : !y
}

// CHECK-LABEL: @dimensions_are_put_in_order
// CHECK-SAME: (%[[X:.*]]: tensor<3x2x8xf32>, %[[W:.*]]: tensor<2x5x8xf32>)
// CHECK: %[[A:.*]] = mhlo.transpose %[[X]], dims = [1, 0, 2]
// CHECK: %[[B:.*]] = mhlo.transpose %[[W]], dims = [0, 2, 1]
// CHECK: %[[Y:.*]] = mhlo.dot_general %[[A]], %[[B]], batching_dims = [0] x [0], contracting_dims = [2] x [1]
// CHECK: return %[[Y]]
func.func @dimensions_are_put_in_order(%x: tensor<3x2x8xf32>, %w: tensor<2x5x8xf32>) -> tensor<2x3x5xf32> {
  %y = mhlo.dot_general %x, %w, batching_dims = [1] x [0], contracting_dims = [2] x [2]
      : (tensor<3x2x8xf32>, tensor<2x5x8xf32>) -> tensor<2x3x5xf32>
  return %y : tensor<2x3x5xf32>
}

// CHECK-LABEL: @operands_swap_to_undo_a_transpose
// CHECK-SAME: (%[[X:.*]]: tensor<2x8x3xf32>, %[[W:.*]]: tensor<2x5x8xf32>)
// CHECK-NEXT: %[[Y:.*]] = mhlo.dot_general %[[W]], %[[X]],
// CHECK-NEXT: return %[[Y]]
func.func @operands_swap_to_undo_a_transpose(%x: tensor<2x8x3xf32>, %w: tensor<2x5x8xf32>) -> tensor<2x5x3xf32> {
  %c = mhlo.dot_general %x, %w, batching_dims = [0] x [0], contracting_dims = [1] x [2]
      : (tensor<2x8x3xf32>, tensor<2x5x8xf32>) -> tensor<2x3x5xf32>
  %y = mhlo.transpose %c, dims = [0, 2, 1] : (tensor<2x3x5xf32>) -> tensor<2x5x3xf32>
  return %y : tensor<2x5x3xf32>
}

// CHECK-LABEL: @one_column_is_summed_in_f32
// CHECK-NOT: mhlo.dot_general
// CHECK: %[[PRODUCTS:.*]] = mhlo.multiply {{.*}} : tensor<1x3x8xf32>
// CHECK: %[[SUMS:.*]] = mhlo.reduce(%[[PRODUCTS]] init: %{{.*}}) applies mhlo.add across dimensions = [2]
// CHECK: mhlo.convert %[[SUMS]] {{.*}} -> tensor<1x3xf16>
func.func @one_column_is_summed_in_f32(%x: tensor<3x8xf16>, %v: tensor<8xf16>) -> tensor<3xf16> {
  %y = mhlo.dot_general %x, %v, contracting_dims = [1] x [0] : (tensor<3x8xf16>, tensor<8xf16>) -> tensor<3xf16>
  return %y : tensor<3xf16>
}

// -----

func.func @unknown_shapes(%x: tensor<?x?xf32>) {
  // expected-error @+1 {{needs --mhlo-infer-symbolic-shapes first}}
  %y = mhlo.dot_general %x, %x, contracting_dims = [1] x [0] : (tensor<?x?xf32>, tensor<?x?xf32>) -> tensor<?x?xf32>
  return
}
