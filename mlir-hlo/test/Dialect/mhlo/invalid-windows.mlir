// RUN: mlir-hlo-opt %s --split-input-file --verify-diagnostics

func.func @result_count(%x: tensor<8xf32>, %init: tensor<f32>) {
  // expected-error @+1 {{(C1)}}
  %0:2 = "mhlo.reduce_window"(%x, %init) <{window_dimensions = array<i64: 2>}> ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    mhlo.return %a : tensor<f32>
  }) : (tensor<8xf32>, tensor<f32>) -> (tensor<7xf32>, tensor<7xf32>)
  return
}

// -----

func.func @input_shapes(%x: tensor<8xf32>, %y: tensor<9xf32>, %init: tensor<f32>) {
  // expected-error @+1 {{(C2)}}
  %0:2 = "mhlo.reduce_window"(%x, %y, %init, %init) <{window_dimensions = array<i64: 2>}> ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>, %c: tensor<f32>, %d: tensor<f32>):
    mhlo.return %a, %b : tensor<f32>, tensor<f32>
  }) : (tensor<8xf32>, tensor<9xf32>, tensor<f32>, tensor<f32>) -> (tensor<7xf32>, tensor<7xf32>)
  return
}

// -----

func.func @init(%x: tensor<8xf32>, %init: tensor<f16>) {
  // expected-error @+1 {{(C3)}}
  %0 = "mhlo.reduce_window"(%x, %init) <{window_dimensions = array<i64: 2>}> ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    mhlo.return %a : tensor<f32>
  }) : (tensor<8xf32>, tensor<f16>) -> tensor<7xf32>
  return
}

// -----

func.func @no_sizes(%x: tensor<8xf32>, %init: tensor<f32>) {
  // expected-error @+1 {{(C4)}}
  %0 = "mhlo.reduce_window"(%x, %init) <{}> ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    mhlo.return %a : tensor<f32>
  }) : (tensor<8xf32>, tensor<f32>) -> tensor<7xf32>
  return
}

// -----

func.func @size(%x: tensor<8xf32>, %init: tensor<f32>) {
  // expected-error @+1 {{(C5)}}
  %0 = "mhlo.reduce_window"(%x, %init) <{window_dimensions = array<i64: 0>}> ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    mhlo.return %a : tensor<f32>
  }) : (tensor<8xf32>, tensor<f32>) -> tensor<7xf32>
  return
}

// -----

func.func @stride_count(%x: tensor<8xf32>, %init: tensor<f32>) {
  // expected-error @+1 {{(C6)}}
  %0 = "mhlo.reduce_window"(%x, %init) <{window_dimensions = array<i64: 2>, window_strides = array<i64: 1, 1>}> ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    mhlo.return %a : tensor<f32>
  }) : (tensor<8xf32>, tensor<f32>) -> tensor<7xf32>
  return
}

// -----

func.func @stride(%x: tensor<8xf32>, %init: tensor<f32>) {
  // expected-error @+1 {{(C7)}}
  %0 = "mhlo.reduce_window"(%x, %init) <{window_dimensions = array<i64: 2>, window_strides = array<i64: 0>}> ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    mhlo.return %a : tensor<f32>
  }) : (tensor<8xf32>, tensor<f32>) -> tensor<7xf32>
  return
}

// -----

func.func @base_dilation_count(%x: tensor<8xf32>, %init: tensor<f32>) {
  // expected-error @+1 {{(C8)}}
  %0 = "mhlo.reduce_window"(%x, %init) <{window_dimensions = array<i64: 2>, base_dilations = array<i64: 1, 1>}> ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    mhlo.return %a : tensor<f32>
  }) : (tensor<8xf32>, tensor<f32>) -> tensor<7xf32>
  return
}

// -----

func.func @base_dilation(%x: tensor<8xf32>, %init: tensor<f32>) {
  // expected-error @+1 {{(C9)}}
  %0 = "mhlo.reduce_window"(%x, %init) <{window_dimensions = array<i64: 2>, base_dilations = array<i64: 0>}> ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    mhlo.return %a : tensor<f32>
  }) : (tensor<8xf32>, tensor<f32>) -> tensor<7xf32>
  return
}

// -----

func.func @window_dilation_count(%x: tensor<8xf32>, %init: tensor<f32>) {
  // expected-error @+1 {{(C10)}}
  %0 = "mhlo.reduce_window"(%x, %init) <{window_dimensions = array<i64: 2>, window_dilations = array<i64: 1, 1>}> ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    mhlo.return %a : tensor<f32>
  }) : (tensor<8xf32>, tensor<f32>) -> tensor<7xf32>
  return
}

// -----

func.func @window_dilation(%x: tensor<8xf32>, %init: tensor<f32>) {
  // expected-error @+1 {{(C11)}}
  %0 = "mhlo.reduce_window"(%x, %init) <{window_dimensions = array<i64: 2>, window_dilations = array<i64: -1>}> ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    mhlo.return %a : tensor<f32>
  }) : (tensor<8xf32>, tensor<f32>) -> tensor<7xf32>
  return
}

// -----

func.func @padding(%x: tensor<8xf32>, %init: tensor<f32>) {
  // expected-error @+1 {{(C12)}}
  %0 = "mhlo.reduce_window"(%x, %init) <{window_dimensions = array<i64: 2>, padding = dense<0> : tensor<2xi64>}> ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    mhlo.return %a : tensor<f32>
  }) : (tensor<8xf32>, tensor<f32>) -> tensor<7xf32>
  return
}

// -----

func.func @body(%x: tensor<8xf32>, %init: tensor<f32>) {
  // expected-error @+1 {{(C13)}}
  %0 = "mhlo.reduce_window"(%x, %init) <{window_dimensions = array<i64: 2>}> ({
  ^bb0(%a: tensor<f16>, %b: tensor<f16>):
    mhlo.return %a : tensor<f16>
  }) : (tensor<8xf32>, tensor<f32>) -> tensor<7xf32>
  return
}

// -----

func.func @result_shapes(%x: tensor<8xf32>, %y: tensor<8xf32>, %init: tensor<f32>) {
  // expected-error @+1 {{(C14, C15), but got 7 and 6}}
  %0:2 = "mhlo.reduce_window"(%x, %y, %init, %init) <{window_dimensions = array<i64: 2>}> ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>, %c: tensor<f32>, %d: tensor<f32>):
    mhlo.return %a, %b : tensor<f32>, tensor<f32>
  }) : (tensor<8xf32>, tensor<8xf32>, tensor<f32>, tensor<f32>) -> (tensor<7xf32>, tensor<6xf32>)
  return
}

// -----

func.func @result_type(%x: tensor<8xf32>, %init: tensor<f32>) {
  // expected-error @+1 {{(C16)}}
  %0 = "mhlo.reduce_window"(%x, %init) <{window_dimensions = array<i64: 2>}> ({
  ^bb0(%a: tensor<f64>, %b: tensor<f64>):
    mhlo.return %a : tensor<f64>
  }) : (tensor<8xf32>, tensor<f32>) -> tensor<7xf32>
  return
}

// -----

func.func @select_source_type(%x: tensor<8xf32>, %source: tensor<7xf16>, %init: tensor<f32>) {
  // expected-error @+1 {{(C1)}}
  %0 = "mhlo.select_and_scatter"(%x, %source, %init) <{window_dimensions = array<i64: 2>}> ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %stays = mhlo.constant dense<true> : tensor<i1>
    mhlo.return %stays : tensor<i1>
  }, {
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    mhlo.return %a : tensor<f32>
  }) : (tensor<8xf32>, tensor<7xf16>, tensor<f32>) -> tensor<8xf32>
  return
}

// -----

func.func @select_source_shape(%x: tensor<8xf32>, %source: tensor<4xf32>, %init: tensor<f32>) {
  // expected-error @+1 {{(C2), but got 4 and 7}}
  %0 = "mhlo.select_and_scatter"(%x, %source, %init) <{window_dimensions = array<i64: 2>}> ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %stays = mhlo.constant dense<true> : tensor<i1>
    mhlo.return %stays : tensor<i1>
  }, {
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    mhlo.return %a : tensor<f32>
  }) : (tensor<8xf32>, tensor<4xf32>, tensor<f32>) -> tensor<8xf32>
  return
}

// -----

func.func @select_init(%x: tensor<8xf32>, %source: tensor<7xf32>, %init: tensor<1xf32>) {
  // expected-error @+1 {{(C3)}}
  %0 = "mhlo.select_and_scatter"(%x, %source, %init) <{window_dimensions = array<i64: 2>}> ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %stays = mhlo.constant dense<true> : tensor<i1>
    mhlo.return %stays : tensor<i1>
  }, {
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    mhlo.return %a : tensor<f32>
  }) : (tensor<8xf32>, tensor<7xf32>, tensor<1xf32>) -> tensor<8xf32>
  return
}

// -----

func.func @select_size_count(%x: tensor<8xf32>, %source: tensor<7xf32>, %init: tensor<f32>) {
  // expected-error @+1 {{(C4)}}
  %0 = "mhlo.select_and_scatter"(%x, %source, %init) <{window_dimensions = array<i64: 2, 2>}> ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %stays = mhlo.constant dense<true> : tensor<i1>
    mhlo.return %stays : tensor<i1>
  }, {
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    mhlo.return %a : tensor<f32>
  }) : (tensor<8xf32>, tensor<7xf32>, tensor<f32>) -> tensor<8xf32>
  return
}

// -----

func.func @select_size(%x: tensor<8xf32>, %source: tensor<7xf32>, %init: tensor<f32>) {
  // expected-error @+1 {{(C5)}}
  %0 = "mhlo.select_and_scatter"(%x, %source, %init) <{window_dimensions = array<i64: 0>}> ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %stays = mhlo.constant dense<true> : tensor<i1>
    mhlo.return %stays : tensor<i1>
  }, {
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    mhlo.return %a : tensor<f32>
  }) : (tensor<8xf32>, tensor<7xf32>, tensor<f32>) -> tensor<8xf32>
  return
}

// -----

func.func @select_stride_count(%x: tensor<8xf32>, %source: tensor<7xf32>, %init: tensor<f32>) {
  // expected-error @+1 {{(C6)}}
  %0 = "mhlo.select_and_scatter"(%x, %source, %init) <{window_dimensions = array<i64: 2>, window_strides = array<i64: 1, 1>}> ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %stays = mhlo.constant dense<true> : tensor<i1>
    mhlo.return %stays : tensor<i1>
  }, {
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    mhlo.return %a : tensor<f32>
  }) : (tensor<8xf32>, tensor<7xf32>, tensor<f32>) -> tensor<8xf32>
  return
}

// -----

func.func @select_stride(%x: tensor<8xf32>, %source: tensor<7xf32>, %init: tensor<f32>) {
  // expected-error @+1 {{(C7)}}
  %0 = "mhlo.select_and_scatter"(%x, %source, %init) <{window_dimensions = array<i64: 2>, window_strides = array<i64: 0>}> ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %stays = mhlo.constant dense<true> : tensor<i1>
    mhlo.return %stays : tensor<i1>
  }, {
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    mhlo.return %a : tensor<f32>
  }) : (tensor<8xf32>, tensor<7xf32>, tensor<f32>) -> tensor<8xf32>
  return
}

// -----

func.func @select_padding(%x: tensor<8xf32>, %source: tensor<7xf32>, %init: tensor<f32>) {
  // expected-error @+1 {{(C8)}}
  %0 = "mhlo.select_and_scatter"(%x, %source, %init) <{window_dimensions = array<i64: 2>, padding = dense<0> : tensor<2x2xi64>}> ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %stays = mhlo.constant dense<true> : tensor<i1>
    mhlo.return %stays : tensor<i1>
  }, {
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    mhlo.return %a : tensor<f32>
  }) : (tensor<8xf32>, tensor<7xf32>, tensor<f32>) -> tensor<8xf32>
  return
}

// -----

func.func @select_predicate(%x: tensor<8xf32>, %source: tensor<7xf32>, %init: tensor<f32>) {
  // expected-error @+1 {{(C9)}}
  %0 = "mhlo.select_and_scatter"(%x, %source, %init) <{window_dimensions = array<i64: 2>}> ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    mhlo.return %a : tensor<f32>
  }, {
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    mhlo.return %a : tensor<f32>
  }) : (tensor<8xf32>, tensor<7xf32>, tensor<f32>) -> tensor<8xf32>
  return
}

// -----

func.func @select_combiner(%x: tensor<8xf32>, %source: tensor<7xf32>, %init: tensor<f32>) {
  // expected-error @+1 {{(C10)}}
  %0 = "mhlo.select_and_scatter"(%x, %source, %init) <{window_dimensions = array<i64: 2>}> ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %stays = mhlo.constant dense<true> : tensor<i1>
    mhlo.return %stays : tensor<i1>
  }, {
  ^bb0(%a: tensor<i32>, %b: tensor<i32>):
    mhlo.return %a : tensor<i32>
  }) : (tensor<8xf32>, tensor<7xf32>, tensor<f32>) -> tensor<8xf32>
  return
}

// -----

func.func @select_result_shape(%x: tensor<8xf32>, %source: tensor<7xf32>, %init: tensor<f32>) {
  // expected-error @+1 {{(C11)}}
  %0 = "mhlo.select_and_scatter"(%x, %source, %init) <{window_dimensions = array<i64: 2>}> ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %stays = mhlo.constant dense<true> : tensor<i1>
    mhlo.return %stays : tensor<i1>
  }, {
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    mhlo.return %a : tensor<f32>
  }) : (tensor<8xf32>, tensor<7xf32>, tensor<f32>) -> tensor<7xf32>
  return
}

// -----

func.func @select_result_type(%x: tensor<8xf32>, %source: tensor<7xf32>, %init: tensor<f32>) {
  // expected-error @+1 {{(C12)}}
  %0 = "mhlo.select_and_scatter"(%x, %source, %init) <{window_dimensions = array<i64: 2>}> ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %stays = mhlo.constant dense<true> : tensor<i1>
    mhlo.return %stays : tensor<i1>
  }, {
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    mhlo.return %a : tensor<f32>
  }) : (tensor<8xf32>, tensor<7xf32>, tensor<f32>) -> tensor<8xf64>
  return
}

// -----

func.func @embed(%x: tensor<3xf32>, %zero: tensor<f32>) {
  // expected-error @+1 {{a start and a step for each dimension}}
  %0 = mhlo.embed %x, %zero, starts = [1, 1], steps = [1] : (tensor<3xf32>, tensor<f32>) -> tensor<5xf32>
  return
}

// -----

func.func @unfold(%x: tensor<9xf32>) {
  // expected-error @+1 {{a step along its operand for each dimension}}
  %0 = mhlo.unfold %x, dims = [0, 1], steps = [1, 2] : (tensor<9xf32>) -> tensor<3x4xf32>
  return
}

// -----

func.func @fold(%x: tensor<3x4xf32>, %init: tensor<f32>) {
  // expected-error @+1 {{the result shape that its operands imply}}
  %0 = "mhlo.fold"(%x, %init) ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    mhlo.return %a : tensor<f32>
  }) : (tensor<3x4xf32>, tensor<f32>) -> tensor<3xf32>
  return
}
