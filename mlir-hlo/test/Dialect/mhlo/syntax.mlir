// RUN: mlir-hlo-opt %s | mlir-hlo-opt | FileCheck %s
// RUN: mlir-hlo-opt %s --mlir-print-op-generic | mlir-hlo-opt | FileCheck %s

// CHECK-LABEL: @elementwise
func.func @elementwise(%x: tensor<?xf32>, %y: tensor<4xf32>) {
  // CHECK: mhlo.tanh %{{.*}} : tensor<?xf32>
  %0 = mhlo.tanh %x : (tensor<?xf32>) -> tensor<?xf32>
  // CHECK: mhlo.add %{{.*}}, %{{.*}} : (tensor<?xf32>, tensor<4xf32>) -> tensor<4xf32>
  %1 = mhlo.add %x, %y : (tensor<?xf32>, tensor<4xf32>) -> tensor<4xf32>
  // CHECK: mhlo.compare LT, %{{.*}}, %{{.*}}, TOTALORDER :
  %2 = mhlo.compare LT, %x, %x, TOTALORDER : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xi1>
  // CHECK: mhlo.select {{.*}} : tensor<?xi1>, tensor<?xf32>
  %3 = mhlo.select %2, %x, %0 : tensor<?xi1>, tensor<?xf32>
  return
}

// CHECK-LABEL: @movement
func.func @movement(%x: tensor<?x8xf32, #mhlo.shape<[s0, 8]>>, %y: tensor<8xf32>) {
  // CHECK: mhlo.constant dense<1> : tensor<i32>
  %i = mhlo.constant dense<1> : tensor<i32>
  // CHECK: mhlo.slice %{{.*}} [0:1, 2:8:2] :
  %0 = mhlo.slice %x [0:1:1, 2:8:2] : (tensor<?x8xf32, #mhlo.shape<[s0, 8]>>) -> tensor<1x3xf32>
  // CHECK: mhlo.dynamic_slice {{.*}}, sizes = [?], strides = [2] :
  %1 = mhlo.dynamic_slice %y, %i, sizes = [?], strides = [2]
      : (tensor<8xf32>, tensor<i32>) -> tensor<?xf32, #mhlo.shape<[s1]>>
  // CHECK: mhlo.concatenate %{{.*}}, %{{.*}}, dim = 0 :
  %2 = mhlo.concatenate %y, %y, dim = 0 : (tensor<8xf32>, tensor<8xf32>) -> tensor<16xf32>
  return
}

// CHECK-LABEL: @reduce
// CHECK-SAME: (%[[X:.*]]: tensor<?xf32>, %[[INIT:.*]]: tensor<f32>)
func.func @reduce(%x: tensor<?xf32>, %init: tensor<f32>) {
  // CHECK: mhlo.reduce(%[[X]] init: %[[INIT]]) applies mhlo.add across dimensions = [0]
  %0 = mhlo.reduce(%x init: %init) across dimensions = [0] : (tensor<?xf32>, tensor<f32>) -> tensor<f32>
    reducer(%a: tensor<f32>, %b: tensor<f32>) {
    %sum = mhlo.add %a, %b : tensor<f32>
    mhlo.return %sum : tensor<f32>
  }
  // CHECK: mhlo.reduce(%[[X]] init: %[[INIT]]), (%[[X]] init: %[[INIT]]) across
  // CHECK-NEXT: reducer(%{{.*}}: tensor<f32>, %[[B:.*]]: tensor<f32>) (%[[C:.*]]: tensor<f32>, %{{.*}}: tensor<f32>)
  // CHECK-NEXT: mhlo.return %[[B]], %[[C]]
  %1:2 = mhlo.reduce(%x init: %init), (%x init: %init) across dimensions = [0]
      : (tensor<?xf32>, tensor<?xf32>, tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<f32>)
    reducer(%a: tensor<f32>, %b: tensor<f32>) (%c: tensor<f32>, %d: tensor<f32>) {
    mhlo.return %b, %c : tensor<f32>, tensor<f32>
  }
  return
}

// CHECK-LABEL: @dot_general
func.func @dot_general(%x: tensor<?x4xf32>) {
  // CHECK: batching_dims = [0] x [0], contracting_dims = [1] x [1], precision = [DEFAULT, HIGHEST] :
  %0 = mhlo.dot_general %x, %x, batching_dims = [0] x [0], contracting_dims = [1] x [1],
      precision = [DEFAULT, HIGHEST] : (tensor<?x4xf32>, tensor<?x4xf32>) -> tensor<?xf32>
  // CHECK: contracting_dims = [0] x [0], algorithm = <lhs_precision_type = tf32,
  %1 = mhlo.dot_general %x, %x, contracting_dims = [0] x [0],
      algorithm = <lhs_precision_type = tf32, rhs_precision_type = tf32, accumulation_type = f32,
                   lhs_component_count = 1, rhs_component_count = 1, num_primitive_operations = 1,
                   allow_imprecise_accumulation = false>
      : (tensor<?x4xf32>, tensor<?x4xf32>) -> tensor<4x4xf32>
  return
}

// CHECK-LABEL: @layout
// CHECK-SAME: #mhlo.shape<[2*s0 + 1, 40], order = [1, 0], blocks = [1: 16]>
func.func private @layout(tensor<?x40xf32, #mhlo.shape<[1 + s0 + s0, 40], order = [1, 0], blocks = [1: 16]>>)

// CHECK-LABEL: @symbols
func.func @symbols(%n: index) {
  // CHECK: mhlo.symbol s0 = %
  // CHECK: mhlo.symbol signed s1 = %
  mhlo.symbol s0 = %n
  mhlo.symbol signed s1 = %n
  // CHECK: mhlo.require s0 - 2*floordiv(s0, 2) == 0, "{0} is odd" [s0]
  // CHECK: mhlo.require min(s1, s0) - 1 >= 0, "empty" []
  mhlo.require s0 - 2*floordiv(s0, 2) == 0, "{0} is odd" [s0]
  mhlo.require min(s0, s1) - 1 >= 0, "empty" []
  // CHECK: %[[EXTENT:.*]] = mhlo.extent s0*s1
  %extent = mhlo.extent s1*s0
  // CHECK: mhlo.fusion loop ins() symbols(%[[EXTENT]]) -> (tensor<2xi32>) {
  // CHECK-NEXT: mhlo.sizes [s0, 3] : tensor<2xi32>
  %0 = mhlo.fusion loop ins() symbols(%extent) -> (tensor<2xi32>) {
    %sizes = mhlo.sizes [s0, 3] : tensor<2xi32>
    mhlo.return %sizes : tensor<2xi32>
  }
  return
}

// CHECK-LABEL: @convolution
func.func @convolution(%x: tensor<?x4x8xf32>, %w: tensor<6x4x3xf32>) {
  // CHECK: mhlo.convolution(%{{.*}}, %{{.*}}) dim_numbers = [b, f, 0]x[o, i, 0]->[0, b, f],
  // CHECK-SAME: window = {stride = [2], pad = {{\[}}[1, -1]], lhs_dilate = [1], rhs_dilate = [3], reverse = [true]}
  %0 = mhlo.convolution(%x, %w) dim_numbers = [b, f, 0]x[o, i, 0]->[0, b, f],
      window = {reverse = [1], rhs_dilate = [3], lhs_dilate = [1], pad = [[1, -1]], stride = [2]}
      {batch_group_count = 1, feature_group_count = 1}
      : (tensor<?x4x8xf32>, tensor<6x4x3xf32>) -> tensor<1x?x6xf32>
  // CHECK: dim_numbers = [b, f, 0]x[o, i, 0]->[b, 0, f], window = {}
  %1 = "mhlo.convolution"(%x, %w) <{
    batch_group_count = 1, feature_group_count = 1,
    dimension_numbers = #mhlo.conv<raw input_batch_dimension = 0, input_feature_dimension = 1,
      input_spatial_dimensions = [2], kernel_input_feature_dimension = 1,
      kernel_output_feature_dimension = 0, kernel_spatial_dimensions = [2],
      output_batch_dimension = 0, output_feature_dimension = 2, output_spatial_dimensions = [1]>
  }> : (tensor<?x4x8xf32>, tensor<6x4x3xf32>) -> tensor<?x6x6xf32>
  return
}
