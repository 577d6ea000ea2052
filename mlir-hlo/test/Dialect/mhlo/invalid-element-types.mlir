// RUN: mlir-hlo-opt %s --split-input-file --verify-diagnostics

func.func @tanh(%a: tensor<f32>) {
  // expected-error @+1 {{(C1)}}
  %0 = "mhlo.tanh"(%a) : (tensor<f32>) -> tensor<f16>
  return
}

// -----

func.func @compare(%a: tensor<f32>, %b: tensor<f16>) {
  // expected-error @+1 {{(C1)}}
  %0 = "mhlo.compare"(%a, %b) {comparison_direction = #mhlo<comparison_direction LT>}
      : (tensor<f32>, tensor<f16>) -> tensor<i1>
  return
}

// -----

func.func @select(%a: tensor<i1>, %b: tensor<f32>, %c: tensor<f16>) {
  // expected-error @+1 {{(C2)}}
  %0 = "mhlo.select"(%a, %b, %c) : (tensor<i1>, tensor<f32>, tensor<f16>) -> tensor<f32>
  return
}

// -----

func.func @clamp_bound(%a: tensor<f16>, %b: tensor<f32>, %c: tensor<f32>) {
  // expected-error @+1 {{(C3)}}
  %0 = "mhlo.clamp"(%a, %b, %c) : (tensor<f16>, tensor<f32>, tensor<f32>) -> tensor<f32>
  return
}

// -----

func.func @clamp_result(%a: tensor<f32>, %b: tensor<f32>, %c: tensor<f32>) {
  // expected-error @+1 {{(C4)}}
  %0 = "mhlo.clamp"(%a, %b, %c) : (tensor<f32>, tensor<f32>, tensor<f32>) -> tensor<f16>
  return
}

// -----

func.func @reduce_precision(%a: tensor<f32>) {
  // expected-error @+1 {{(C1)}}
  %0 = "mhlo.reduce_precision"(%a) {exponent_bits = 5 : i32, mantissa_bits = 2 : i32}
      : (tensor<f32>) -> tensor<f16>
  return
}

// -----

func.func @broadcast_in_dim(%a: tensor<2xf32>) {
  // expected-error @+1 {{(C1)}}
  %0 = "mhlo.broadcast_in_dim"(%a) {broadcast_dimensions = array<i64: 0>}
      : (tensor<2xf32>) -> tensor<2xf16>
  return
}

// -----

func.func @dynamic_broadcast_in_dim(%a: tensor<2xf32>, %b: tensor<1xi32>) {
  // expected-error @+1 {{(C1)}}
  %0 = "mhlo.dynamic_broadcast_in_dim"(%a, %b) {broadcast_dimensions = array<i64: 0>}
      : (tensor<2xf32>, tensor<1xi32>) -> tensor<?xf16>
  return
}

// -----

func.func @reshape(%a: tensor<2xf32>) {
  // expected-error @+1 {{(C1)}}
  %0 = "mhlo.reshape"(%a) : (tensor<2xf32>) -> tensor<2xf16>
  return
}

// -----

func.func @dynamic_reshape(%a: tensor<2xf32>, %b: tensor<1xi32>) {
  // expected-error @+1 {{(C1)}}
  %0 = "mhlo.dynamic_reshape"(%a, %b) : (tensor<2xf32>, tensor<1xi32>) -> tensor<?xf16>
  return
}

// -----

func.func @transpose(%a: tensor<2xf32>) {
  // expected-error @+1 {{(C1)}}
  %0 = "mhlo.transpose"(%a) {permutation = array<i64: 0>} : (tensor<2xf32>) -> tensor<2xf16>
  return
}

// -----

func.func @reverse(%a: tensor<2xf32>) {
  // expected-error @+1 {{(C1)}}
  %0 = "mhlo.reverse"(%a) {dimensions = array<i64: 0>} : (tensor<2xf32>) -> tensor<2xf16>
  return
}

// -----

func.func @slice(%a: tensor<2xf32>) {
  // expected-error @+1 {{(C1)}}
  %0 = "mhlo.slice"(%a) {start_indices = array<i64: 0>, limit_indices = array<i64: 2>, strides =
      array<i64: 1>} : (tensor<2xf32>) -> tensor<2xf16>
  return
}

// -----

func.func @dynamic_slice(%a: tensor<2xf32>, %b: tensor<i32>) {
  // expected-error @+1 {{(C1)}}
  %0 = "mhlo.dynamic_slice"(%a, %b) {slice_sizes = array<i64: 2>}
      : (tensor<2xf32>, tensor<i32>) -> tensor<2xf16>
  return
}

// -----

func.func @update_result(%a: tensor<2xf32>, %b: tensor<1xf32>, %c: tensor<i32>) {
  // expected-error @+1 {{(C1)}}
  %0 = "mhlo.dynamic_update_slice"(%a, %b, %c)
      : (tensor<2xf32>, tensor<1xf32>, tensor<i32>) -> tensor<2xf16>
  return
}

// -----

func.func @update(%a: tensor<2xf32>, %b: tensor<1xf16>, %c: tensor<i32>) {
  // expected-error @+1 {{(C2)}}
  %0 = "mhlo.dynamic_update_slice"(%a, %b, %c)
      : (tensor<2xf32>, tensor<1xf16>, tensor<i32>) -> tensor<2xf32>
  return
}

// -----

func.func @concatenate_inputs(%a: tensor<1xf32>, %b: tensor<1xf16>) {
  // expected-error @+1 {{(C1)}}
  %0 = "mhlo.concatenate"(%a, %b) {dimension = 0} : (tensor<1xf32>, tensor<1xf16>) -> tensor<2xf32>
  return
}

// -----

func.func @concatenate_result(%a: tensor<1xf32>, %b: tensor<1xf32>) {
  // expected-error @+1 {{(C5)}}
  %0 = "mhlo.concatenate"(%a, %b) {dimension = 0} : (tensor<1xf32>, tensor<1xf32>) -> tensor<2xf16>
  return
}

// -----

func.func @pad(%a: tensor<2xf32>, %b: tensor<f16>) {
  // expected-error @+1 {{(C1)}}
  %0 = "mhlo.pad"(%a, %b) {edge_padding_low = array<i64: 0>, edge_padding_high = array<i64: 0>,
      interior_padding = array<i64: 0>} : (tensor<2xf32>, tensor<f16>) -> tensor<2xf32>
  return
}
