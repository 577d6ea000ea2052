// RUN: mlir-hlo-opt %s --mhlo-lower-windows | FileCheck %s

// CHECK-LABEL: @padding_is_the_identity
// CHECK-SAME: (%[[X:.*]]: tensor<8xf32>, %[[INIT:.*]]: tensor<f32>)
// CHECK: %[[LOWEST:.*]] = mhlo.constant dense<0xFF800000>
// CHECK: %[[PADDED:.*]] = mhlo.embed %[[X]], %[[LOWEST]], starts = [1], steps = [1] {{.*}} -> tensor<10xf32>
// CHECK: %[[WINDOWS:.*]] = mhlo.unfold %[[PADDED]], dims = [0, 0], steps = [1, 2] {{.*}} -> tensor<3x4xf32>
// CHECK: "mhlo.fold"(%[[WINDOWS]], %[[INIT]])
func.func @padding_is_the_identity(%x: tensor<8xf32>, %init: tensor<f32>) -> tensor<4xf32> {
  %y = "mhlo.reduce_window"(%x, %init) <{
    window_dimensions = array<i64: 3>, window_strides = array<i64: 2>, padding = dense<1> : tensor<1x2xi64>
  }> ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %c = mhlo.maximum %a, %b : tensor<f32>
    mhlo.return %c : tensor<f32>
  }) : (tensor<8xf32>, tensor<f32>) -> tensor<4xf32>
  return %y : tensor<4xf32>
}

// CHECK-LABEL: @a_flag_marks_padding
// CHECK: mhlo.embed {{.*}} -> tensor<208xf32>
// CHECK: mhlo.embed {{.*}} -> tensor<208xi1>
// CHECK: mhlo.reduce{{.*}} across dimensions = [0] : (tensor<200x9xf32>, tensor<200x9xi1>,
func.func @a_flag_marks_padding(%x: tensor<8xf32>, %init: tensor<f32>) -> tensor<9xf32> {
  %y = "mhlo.reduce_window"(%x, %init) <{
    window_dimensions = array<i64: 200>, padding = dense<100> : tensor<1x2xi64>
  }> ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    mhlo.return %b : tensor<f32>
  }) : (tensor<8xf32>, tensor<f32>) -> tensor<9xf32>
  return %y : tensor<9xf32>
}

// CHECK-LABEL: @one_dimension_at_a_time
// CHECK: "mhlo.fold"
// CHECK: (tensor<2x3x64xf32>, tensor<f32>) -> tensor<3x64xf32>
// CHECK: mhlo.reduce{{.*}} across dimensions = [2] : (tensor<3x2x32xf32>, tensor<f32>) -> tensor<3x2xf32>
func.func @one_dimension_at_a_time(%x: tensor<6x64xf32>, %init: tensor<f32>) -> tensor<3x2xf32> {
  %y = "mhlo.reduce_window"(%x, %init) <{
    window_dimensions = array<i64: 2, 32>, window_strides = array<i64: 2, 32>
  }> ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %c = mhlo.add %a, %b : tensor<f32>
    mhlo.return %c : tensor<f32>
  }) : (tensor<6x64xf32>, tensor<f32>) -> tensor<3x2xf32>
  return %y : tensor<3x2xf32>
}

// CHECK-LABEL: @select_and_scatter
// CHECK: %[[CHOSEN:.*]]:3 = "mhlo.fold"
// CHECK: mhlo.compare GE
// CHECK: %[[POSITIONS:.*]] = mhlo.copy %[[CHOSEN]]#1 : tensor<4xi64>
// CHECK: "mhlo.scatter"(%{{.*}}, %[[POSITIONS]], {{.*}}unique_indices = true
// CHECK: mhlo.add {{.*}} : tensor<f64>
func.func @select_and_scatter(%x: tensor<8xf32>, %dy: tensor<4xf32>, %zero: tensor<f32>) -> tensor<8xf64> {
  %dx = "mhlo.select_and_scatter"(%x, %dy, %zero) <{
    window_dimensions = array<i64: 2>, window_strides = array<i64: 2>
  }> ({
  ^bb0(%held: tensor<f32>, %next: tensor<f32>):
    %stays = mhlo.compare GE, %held, %next : (tensor<f32>, tensor<f32>) -> tensor<i1>
    mhlo.return %stays : tensor<i1>
  }, {
  ^bb0(%a: tensor<f64>, %b: tensor<f64>):
    %c = mhlo.add %a, %b : tensor<f64>
    mhlo.return %c : tensor<f64>
  }) : (tensor<8xf32>, tensor<4xf32>, tensor<f32>) -> tensor<8xf64>
  return %dx : tensor<8xf64>
}
