// RUN: mlir-hlo-opt %s --mhlo-import --split-input-file --verify-diagnostics | FileCheck %s --implicit-check-not=tensor.extract

// The window and the padding that JAX computes from an extent become expressions.
// CHECK-LABEL: @main
// CHECK: "mhlo.reduce_window"
// CHECK-SAME: sizes = <[s0]>, strides = <[1]>, base_dilations = <[1]>, window_dilations = <[1]>, padding = <[s0, 0]>
// CHECK: mhlo.add
// CHECK: -> tensor<?xf32, #mhlo.shape<[s0 + 1]>>
func.func @main(%x: tensor<?xf32>) -> tensor<?xf32> {
  %init = stablehlo.constant dense<0.0> : tensor<f32>
  %one = stablehlo.constant dense<1> : tensor<1xi32>
  %zero = stablehlo.constant dense<0> : tensor<1xi32>
  %n = stablehlo.get_dimension_size %x, dim = 0 : (tensor<?xf32>) -> tensor<i32>
  %size = stablehlo.reshape %n : (tensor<i32>) -> tensor<1xi32>
  %pair = stablehlo.concatenate %size, %zero, dim = 0 : (tensor<1xi32>, tensor<1xi32>) -> tensor<2xi32>
  %padding = stablehlo.reshape %pair : (tensor<2xi32>) -> tensor<1x2xi32>
  %y = stablehlo.custom_call @stablehlo.dynamic_reduce_window(%x, %init, %size, %one, %one, %one, %padding)
      {called_computations = [@sum]}
      : (tensor<?xf32>, tensor<f32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>,
         tensor<1x2xi32>) -> tensor<?xf32>
  return %y : tensor<?xf32>
}
func.func private @sum(%a: tensor<f32>, %b: tensor<f32>) -> tensor<f32> {
  %c = stablehlo.add %a, %b : tensor<f32>
  stablehlo.return %c : tensor<f32>
}

// -----

// CHECK-LABEL: @padding_in_rows
// CHECK: mhlo.convolution
// CHECK-SAME: symbolic_padding = #mhlo.exprs<[s0, s0, 0, 0]>
// CHECK-SAME: -> tensor<1x1x?x4xf32, #mhlo.shape<[1, 1, 3*s0, 4]>>
func.func @padding_in_rows(%x: tensor<1x1x?x4xf32>, %w: tensor<1x1x1x1xf32>) -> tensor<1x1x?x4xf32> {
  %n = stablehlo.get_dimension_size %x, dim = 2 : (tensor<1x1x?x4xf32>) -> tensor<i32>
  %first = stablehlo.broadcast_in_dim %n, dims = [] : (tensor<i32>) -> tensor<1x2xi32>
  %second = stablehlo.constant dense<0> : tensor<1x2xi32>
  %padding = stablehlo.concatenate %first, %second, dim = 0 : (tensor<1x2xi32>, tensor<1x2xi32>) -> tensor<2x2xi32>
  %y = "stablehlo.dynamic_conv"(%x, %w, %padding) <{
    dimension_numbers = #stablehlo.conv<[b, f, 0, 1]x[o, i, 0, 1]->[b, f, 0, 1]>,
    batch_group_count = 1, feature_group_count = 1
  }> : (tensor<1x1x?x4xf32>, tensor<1x1x1x1xf32>, tensor<2x2xi32>) -> tensor<1x1x?x4xf32>
  return %y : tensor<1x1x?x4xf32>
}

// -----

func.func @no_reducer(%x: tensor<4xf32>, %init: tensor<f32>, %list: tensor<1xi32>, %padding: tensor<1x2xi32>) {
  // expected-error @+1 {{a dynamic_reduce_window needs one function in called_computations}}
  %y = stablehlo.custom_call @stablehlo.dynamic_reduce_window(%x, %init, %list, %list, %list, %list, %padding)
      {called_computations = [@missing]}
      : (tensor<4xf32>, tensor<f32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>,
         tensor<1x2xi32>) -> tensor<?xf32>
  return
}
