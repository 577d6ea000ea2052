// RUN: mlir-hlo-opt %s --mhlo-split-transposed-convolutions | FileCheck %s

// CHECK-LABEL: @phases_become_features
// CHECK: mhlo.convolution{{.*}}lhs_dilate = [1]{{.*}} : (tensor<1x9x3xf32>, tensor<2x3x10xf32>) -> tensor<1x8x10xf32>
// CHECK-NOT: mhlo.convolution
// CHECK: mhlo.embed {{.*}} starts = [0, -1, 0]{{.*}} -> tensor<1x14x5xf32>
func.func @phases_become_features(%x: tensor<1x9x3xf32>, %w: tensor<4x3x5xf32>) -> tensor<1x14x5xf32> {
  %y = mhlo.convolution(%x, %w) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {lhs_dilate = [2]}
      {batch_group_count = 1, feature_group_count = 1}
      : (tensor<1x9x3xf32>, tensor<4x3x5xf32>) -> tensor<1x14x5xf32>
  return %y : tensor<1x14x5xf32>
}

// CHECK-LABEL: @the_kernel_is_never_padded
// CHECK: mhlo.convolution{{.*}} tensor<2x3x5xf32>) -> tensor<1x8x5xf32>
// CHECK: mhlo.convolution{{.*}} tensor<1x3x5xf32>) -> tensor<1x8x5xf32>
// CHECK: mhlo.concatenate
func.func @the_kernel_is_never_padded(%x: tensor<1x9x3xf32>, %w: tensor<3x3x5xf32>) -> tensor<1x15x5xf32> {
  %y = mhlo.convolution(%x, %w) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {lhs_dilate = [2]}
      {batch_group_count = 1, feature_group_count = 1}
      : (tensor<1x9x3xf32>, tensor<3x3x5xf32>) -> tensor<1x15x5xf32>
  return %y : tensor<1x15x5xf32>
}

// CHECK-LABEL: @a_stride_keeps_the_holes
// CHECK-NEXT: mhlo.convolution{{.*}}lhs_dilate = [2]
func.func @a_stride_keeps_the_holes(%x: tensor<1x9x3xf32>, %w: tensor<3x3x5xf32>) -> tensor<1x5x5xf32> {
  %y = mhlo.convolution(%x, %w) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {stride = [3], lhs_dilate = [2]}
      {batch_group_count = 1, feature_group_count = 1}
      : (tensor<1x9x3xf32>, tensor<3x3x5xf32>) -> tensor<1x5x5xf32>
  return %y : tensor<1x5x5xf32>
}
