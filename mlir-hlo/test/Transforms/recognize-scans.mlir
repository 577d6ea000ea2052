// RUN: mlir-hlo-opt %s --mhlo-recognize-scans | FileCheck %s

!s = tensor<f32>

// CHECK-LABEL: @prefixes
// CHECK: %[[SCAN:.*]] = "mhlo.cumulative_reduce"(%arg0, %arg1) <{dimension = 0 : i64}>
// CHECK: return %[[SCAN]]
func.func @prefixes(%x: tensor<5xf32>, %init: !s) -> tensor<5xf32> {
  %y = "mhlo.reduce_window"(%x, %init) <{window_dimensions = array<i64: 5>,
      padding = dense<[[4, 0]]> : tensor<1x2xi64>}> ({
  ^bb0(%a: !s, %b: !s):
    %c = mhlo.subtract %a, %b : !s
    mhlo.return %c : !s
  }) : (tensor<5xf32>, !s) -> tensor<5xf32>
  return %y : tensor<5xf32>
}

// CHECK-LABEL: @suffixes
// CHECK:      "mhlo.cumulative_reduce"(%arg0, %arg1) <{dimension = 0 : i64, reverse}>
// CHECK-NEXT: ^bb0(%[[LATER:.*]]: tensor<f32>, %[[NEXT:.*]]: tensor<f32>)
// CHECK-NEXT: mhlo.subtract %[[NEXT]], %[[LATER]]
func.func @suffixes(%x: tensor<5xf32>, %init: !s) -> tensor<5xf32> {
  %y = "mhlo.reduce_window"(%x, %init) <{window_dimensions = array<i64: 5>,
      padding = dense<[[0, 4]]> : tensor<1x2xi64>}> ({
  ^bb0(%a: !s, %b: !s):
    %c = mhlo.subtract %a, %b : !s
    mhlo.return %c : !s
  }) : (tensor<5xf32>, !s) -> tensor<5xf32>
  return %y : tensor<5xf32>
}

// CHECK-LABEL: @exclusive
// CHECK: %[[SCAN:.*]] = "mhlo.cumulative_reduce"
// CHECK: mhlo.pad %[[SCAN]], %arg1, low = [1], high = [0]
func.func @exclusive(%x: tensor<5xf32>, %init: !s) -> tensor<6xf32> {
  %y = "mhlo.reduce_window"(%x, %init) <{window_dimensions = array<i64: 5>,
      padding = dense<[[5, 0]]> : tensor<1x2xi64>}> ({
  ^bb0(%a: !s, %b: !s):
    %c = mhlo.subtract %a, %b : !s
    mhlo.return %c : !s
  }) : (tensor<5xf32>, !s) -> tensor<6xf32>
  return %y : tensor<6xf32>
}

// CHECK-LABEL: @short_window
// CHECK: mhlo.reduce_window
func.func @short_window(%x: tensor<5xf32>, %init: !s) -> tensor<5xf32> {
  %y = "mhlo.reduce_window"(%x, %init) <{window_dimensions = array<i64: 4>,
      padding = dense<[[3, 0]]> : tensor<1x2xi64>}> ({
  ^bb0(%a: !s, %b: !s):
    %c = mhlo.subtract %a, %b : !s
    mhlo.return %c : !s
  }) : (tensor<5xf32>, !s) -> tensor<5xf32>
  return %y : tensor<5xf32>
}

// CHECK-LABEL: @strided
// CHECK: mhlo.reduce_window
func.func @strided(%x: tensor<5xf32>, %init: !s) -> tensor<3xf32> {
  %y = "mhlo.reduce_window"(%x, %init) <{window_dimensions = array<i64: 5>,
      padding = dense<[[4, 0]]> : tensor<1x2xi64>, window_strides = array<i64: 2>}> ({
  ^bb0(%a: !s, %b: !s):
    %c = mhlo.subtract %a, %b : !s
    mhlo.return %c : !s
  }) : (tensor<5xf32>, !s) -> tensor<3xf32>
  return %y : tensor<3xf32>
}
