// RUN: mlir-hlo-opt %s --split-input-file --verify-diagnostics

func.func @ragged_count(%a: tensor<5x4xf32>, %b: tensor<2x4x3xf32>, %c: tensor<2xi32>) {
  // expected-error @+1 {{one ragged dimension}}
  %0 = "chlo.ragged_dot"(%a, %b, %c) {ragged_dot_dimension_numbers =
      #chlo.ragged_dot<lhs_contracting_dimensions = [1], rhs_contracting_dimensions = [1],
      lhs_ragged_dimensions = [0, 1], rhs_group_dimensions = [0]>}
      : (tensor<5x4xf32>, tensor<2x4x3xf32>, tensor<2xi32>) -> tensor<5x3xf32>
  return
}

// -----

func.func @ragged_distinct(%a: tensor<5x4xf32>, %b: tensor<2x4x3xf32>, %c: tensor<2xi32>) {
  // expected-error @+1 {{distinct dimensions}}
  %0 = "chlo.ragged_dot"(%a, %b, %c) {ragged_dot_dimension_numbers =
      #chlo.ragged_dot<lhs_contracting_dimensions = [1], rhs_contracting_dimensions = [1],
      lhs_ragged_dimensions = [0], rhs_group_dimensions = [1]>}
      : (tensor<5x4xf32>, tensor<2x4x3xf32>, tensor<2xi32>) -> tensor<5x3xf32>
  return
}

// -----

func.func @ragged_pairs(%a: tensor<5x4xf32>, %b: tensor<2x6x3xf32>, %c: tensor<2xi32>) {
  // expected-error @+1 {{pair up, with equal extents}}
  %0 = "chlo.ragged_dot"(%a, %b, %c) {ragged_dot_dimension_numbers =
      #chlo.ragged_dot<lhs_contracting_dimensions = [1], rhs_contracting_dimensions = [1],
      lhs_ragged_dimensions = [0], rhs_group_dimensions = [0]>}
      : (tensor<5x4xf32>, tensor<2x6x3xf32>, tensor<2xi32>) -> tensor<5x3xf32>
  return
}

// -----

func.func @ragged_group(%a: tensor<5x4xf32>, %b: tensor<2x4x3xf32>, %c: tensor<2xi32>) {
  // expected-error @+1 {{a group dimension if, and only if}}
  %0 = "chlo.ragged_dot"(%a, %b, %c) {ragged_dot_dimension_numbers =
      #chlo.ragged_dot<lhs_contracting_dimensions = [1], rhs_contracting_dimensions = [1],
      lhs_ragged_dimensions = [0]>}
      : (tensor<5x4xf32>, tensor<2x4x3xf32>, tensor<2xi32>) -> tensor<5x3xf32>
  return
}

// -----

func.func @ragged_sizes(%a: tensor<5x4xf32>, %b: tensor<2x4x3xf32>, %c: tensor<3xi32>) {
  // expected-error @+1 {{a size for each group}}
  %0 = "chlo.ragged_dot"(%a, %b, %c) {ragged_dot_dimension_numbers =
      #chlo.ragged_dot<lhs_contracting_dimensions = [1], rhs_contracting_dimensions = [1],
      lhs_ragged_dimensions = [0], rhs_group_dimensions = [0]>}
      : (tensor<5x4xf32>, tensor<2x4x3xf32>, tensor<3xi32>) -> tensor<5x3xf32>
  return
}

// -----

func.func @ragged_result(%a: tensor<5x4xf32>, %b: tensor<2x4x3xf32>, %c: tensor<2xi32>) {
  // expected-error @+1 {{the result shape}}
  %0 = "chlo.ragged_dot"(%a, %b, %c) {ragged_dot_dimension_numbers =
      #chlo.ragged_dot<lhs_contracting_dimensions = [1], rhs_contracting_dimensions = [1],
      lhs_ragged_dimensions = [0], rhs_group_dimensions = [0]>}
      : (tensor<5x4xf32>, tensor<2x4x3xf32>, tensor<2xi32>) -> tensor<5x2xf32>
  return
}

// -----

func.func @scan_no_length(%a: tensor<f32>) {
  // expected-error @+1 {{an input or a scan_dim_size}}
  %0:2 = chlo.scan() inits (%a) dimension=0 {
  ^bb0(%x: tensor<f32>, %carry: tensor<f32>):
    mhlo.return %carry, %carry : tensor<f32>, tensor<f32>
  } : (tensor<f32>) -> (tensor<5xf32>, tensor<f32>)
  return
}

// -----

func.func @scan_dimension(%a: tensor<5xf32>, %b: tensor<f32>) {
  // expected-error @+1 {{a dimension of its inputs}}
  %0:2 = chlo.scan(%a) inits (%b) dimension=1 {
  ^bb0(%x: tensor<f32>, %carry: tensor<f32>):
    mhlo.return %carry, %carry : tensor<f32>, tensor<f32>
  } : (tensor<5xf32>, tensor<f32>) -> (tensor<5xf32>, tensor<f32>)
  return
}

// -----

func.func @scan_length(%a: tensor<5xf32>, %b: tensor<f32>) {
  // expected-error @+1 {{of one length}}
  %0:2 = chlo.scan(%a) inits (%b) dimension=0 {
  ^bb0(%x: tensor<f32>, %carry: tensor<f32>):
    mhlo.return %carry, %carry : tensor<f32>, tensor<f32>
  } : (tensor<5xf32>, tensor<f32>) -> (tensor<4xf32>, tensor<f32>)
  return
}

// -----

func.func @scan_carry(%a: tensor<5xf32>, %b: tensor<f32>) {
  // expected-error @+1 {{carries of the types}}
  %0:2 = chlo.scan(%a) inits (%b) dimension=0 {
  ^bb0(%x: tensor<f32>, %carry: tensor<f32>):
    mhlo.return %carry, %carry : tensor<f32>, tensor<f32>
  } : (tensor<5xf32>, tensor<f32>) -> (tensor<5xf32>, tensor<f16>)
  return
}

// -----

func.func @scan_body(%a: tensor<5xf32>, %b: tensor<f32>) {
  // expected-error @+1 {{a body from slices}}
  %0:2 = chlo.scan(%a) inits (%b) dimension=0 {
  ^bb0(%x: tensor<f16>, %carry: tensor<f32>):
    mhlo.return %carry, %carry : tensor<f32>, tensor<f32>
  } : (tensor<5xf32>, tensor<f32>) -> (tensor<5xf32>, tensor<f32>)
  return
}
