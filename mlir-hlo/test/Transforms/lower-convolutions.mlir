// RUN: mlir-hlo-opt %s --mhlo-lower-convolutions --mhlo-simplify | FileCheck %s
// RUN: mlir-hlo-opt %s --mhlo-lower-convolutions --mhlo-simplify --mhlo-fusion | FileCheck %s --check-prefix=FUSED

!x = tensor<?x8x4xf32, #mhlo.shape<[s0, 8, 4]>>
!y = tensor<?x4x6xf32, #mhlo.shape<[s0, 4, 6]>>

// CHECK-LABEL: @a_row_for_each_window
// CHECK-SAME: (%[[X:[^:]*]]: {{.*}}, %[[W:[^:]*]]: tensor<3x4x6xf32>)
// CHECK: %[[B:.*]] = mhlo.reshape %[[W]] {{.*}} -> tensor<1x12x6xf32>
// CHECK: %[[PADDED:.*]] = mhlo.embed %[[X]], %{{.*}}, starts = [0, 1, 0], steps = [1, 1, 1] {{.*}}[s0, 10, 4]
// CHECK: %[[WINDOWS:.*]] = mhlo.unfold %[[PADDED]], dims = [2, 0, 1, 1, 2], steps = [0, 1, 2, 1, 1] {{.*}}[1, s0, 4, 3, 4]
// CHECK: %[[A:.*]] = mhlo.reshape %[[WINDOWS]] {{.*}}[1, 4*s0, 12]
// CHECK: mhlo.dot_general %[[A]], %[[B]]

// The padded input is stored, and the windows are not.
// FUSED-LABEL: @a_row_for_each_window
// FUSED: mhlo.fusion loop
// FUSED: mhlo.embed
// FUSED: mhlo.fusion contraction
// FUSED: mhlo.unfold
// FUSED-NOT: mhlo.fusion
func.func @a_row_for_each_window(%x: !x, %w: tensor<3x4x6xf32>) -> !y {
  %y = mhlo.convolution(%x, %w) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {stride = [2], pad = [[1, 1]]}
      {batch_group_count = 1, feature_group_count = 1} : (!x, tensor<3x4x6xf32>) -> !y
  return %y : !y
}

// CHECK-LABEL: @groups_are_the_batch
// CHECK-NOT: mhlo.embed
// CHECK: mhlo.dot_general {{.*}} : (tensor<2x6x6xf32>, tensor<2x6x3xf32>) -> tensor<2x6x3xf32>
// CHECK: mhlo.transpose {{.*}} -> tensor<1x6x2x3xf32>
// FUSED-LABEL: @groups_are_the_batch
func.func @groups_are_the_batch(%x: tensor<1x8x4xf32>, %w: tensor<3x2x6xf32>) -> tensor<1x6x6xf32> {
  %y = mhlo.convolution(%x, %w) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {}
      {batch_group_count = 1, feature_group_count = 2}
      : (tensor<1x8x4xf32>, tensor<3x2x6xf32>) -> tensor<1x6x6xf32>
  return %y : tensor<1x6x6xf32>
}

// CHECK-LABEL: @pointwise_with_channels_first
// CHECK-NOT: mhlo.transpose
// CHECK: mhlo.dot_general {{.*}} : (tensor<2x6x4xf32>, tensor<2x4x8xf32>) -> tensor<2x6x8xf32>
// CHECK-NEXT: return
// FUSED-LABEL: @pointwise_with_channels_first
func.func @pointwise_with_channels_first(%x: tensor<2x4x8xf32>, %w: tensor<6x4x1xf32>) -> tensor<2x6x8xf32> {
  %y = mhlo.convolution(%x, %w) dim_numbers = [b, f, 0]x[o, i, 0]->[b, f, 0], window = {}
      {batch_group_count = 1, feature_group_count = 1}
      : (tensor<2x4x8xf32>, tensor<6x4x1xf32>) -> tensor<2x6x8xf32>
  return %y : tensor<2x6x8xf32>
}

// CHECK-LABEL: @depthwise
// CHECK-NOT: mhlo.dot_general
// CHECK: %[[PRODUCTS:.*]] = mhlo.multiply {{.*}}[3, 1, s0, 8, 4]
// CHECK: "mhlo.fold"(%[[PRODUCTS]],

// FUSED-LABEL: @depthwise
// FUSED: mhlo.fusion loop
// FUSED-NOT: mhlo.fusion
func.func @depthwise(%x: !x, %w: tensor<3x1x4xf32>) -> !x {
  %y = mhlo.convolution(%x, %w) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {pad = [[1, 1]]}
      {batch_group_count = 1, feature_group_count = 4} : (!x, tensor<3x1x4xf32>) -> !x
  return %y : !x
}
