// RUN: mlir-hlo-opt %s --split-input-file --verify-diagnostics

func.func @reduce_inputs(%a: tensor<2xf32>, %b: tensor<3xf32>, %c: tensor<f32>, %d: tensor<f32>) {
  // expected-error @+1 {{(C1), but got 2 and 3}}
  %0:2 = mhlo.reduce(%a init: %c), (%b init: %d) across dimensions = [0]
      : (tensor<2xf32>, tensor<3xf32>, tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<f32>)
    reducer(%p: tensor<f32>, %q: tensor<f32>) (%r: tensor<f32>, %s: tensor<f32>) {
    mhlo.return %p, %r : tensor<f32>, tensor<f32>
  }
  return
}

// -----

func.func @reduce_init(%a: tensor<2xf32>, %b: tensor<f16>) {
  // expected-error @+1 {{(C2)}}
  %0 = mhlo.reduce(%a init: %b) applies mhlo.add across dimensions = [0]
      : (tensor<2xf32>, tensor<f16>) -> tensor<f32>
  return
}

// -----

func.func @reduce_count(%a: tensor<2xf32>, %b: tensor<f32>) {
  // expected-error @+1 {{(C3)}}
  %0:2 = mhlo.reduce(%a init: %b) applies mhlo.add across dimensions = [0]
      : (tensor<2xf32>, tensor<f32>) -> (tensor<f32>, tensor<f32>)
  return
}

// -----

func.func @reduce_dimensions(%a: tensor<2xf32>, %b: tensor<f32>) {
  // expected-error @+1 {{(C5)}}
  %0 = mhlo.reduce(%a init: %b) applies mhlo.add across dimensions = [0, 0]
      : (tensor<2xf32>, tensor<f32>) -> tensor<f32>
  return
}

// -----

func.func @reduce_narrower_body(%a: tensor<2xf32>, %b: tensor<f32>) {
  // expected-error @+1 {{(C6)}}
  %0 = mhlo.reduce(%a init: %b) across dimensions = [0] : (tensor<2xf32>, tensor<f32>) -> tensor<f16>
    reducer(%p: tensor<f16>, %q: tensor<f16>) {
    mhlo.return %p : tensor<f16>
  }
  return
}

// -----

func.func @reduce_result(%a: tensor<2x3xf32>, %b: tensor<f32>) {
  // expected-error @+1 {{(C7)}}
  %0 = mhlo.reduce(%a init: %b) applies mhlo.add across dimensions = [0]
      : (tensor<2x3xf32>, tensor<f32>) -> tensor<2xf32>
  return
}

// -----

func.func @reduce_result_type(%a: tensor<2xf32>, %b: tensor<f32>) {
  // expected-error @+1 {{(C8)}}
  %0 = mhlo.reduce(%a init: %b) applies mhlo.add across dimensions = [0]
      : (tensor<2xf32>, tensor<f32>) -> tensor<f64>
  return
}

// -----

func.func @reduce_applies(%a: tensor<2xf32>, %b: tensor<f32>) {
  // expected-error @+1 {{an elementwise op to apply}}
  %0 = mhlo.reduce(%a init: %b) applies arith.add across dimensions = [0]
      : (tensor<2xf32>, tensor<f32>) -> tensor<f32>
  return
}

// -----

func.func @dot_pairs(%a: tensor<2xf32>, %b: tensor<2xf32>) {
  // expected-error @+1 {{(C2)}}
  %0 = mhlo.dot_general %a, %b, contracting_dims = [0] x []
      : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @dot_dimensions(%a: tensor<2xf32>, %b: tensor<2xf32>) {
  // expected-error @+1 {{(C3)}}
  %0 = mhlo.dot_general %a, %b, batching_dims = [0] x [0], contracting_dims = [0] x [0]
      : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @dot_batch(%a: tensor<2xf32>, %b: tensor<3xf32>) {
  // expected-error @+1 {{(C9), but got 2 and 3}}
  %0 = mhlo.dot_general %a, %b, batching_dims = [0] x [0], contracting_dims = [] x []
      : (tensor<2xf32>, tensor<3xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @dot_contracted(%a: tensor<2xf32>, %b: tensor<3xf32>) {
  // expected-error @+1 {{(C10), but got 2 and 3}}
  %0 = mhlo.dot_general %a, %b, contracting_dims = [0] x [0]
      : (tensor<2xf32>, tensor<3xf32>) -> tensor<f32>
  return
}

// -----

func.func @dot_precision(%a: tensor<2xf32>, %b: tensor<2xf32>) {
  // expected-error @+1 {{(C11)}}
  %0 = mhlo.dot_general %a, %b, contracting_dims = [0] x [0], precision = [HIGH]
      : (tensor<2xf32>, tensor<2xf32>) -> tensor<f32>
  return
}

// -----

func.func @dot_result(%a: tensor<2x3xf32>, %b: tensor<3xf32>) {
  // expected-error @+1 {{(C12)}}
  %0 = mhlo.dot_general %a, %b, contracting_dims = [1] x [0]
      : (tensor<2x3xf32>, tensor<3xf32>) -> tensor<3xf32>
  return
}

// -----

func.func @dot_algorithm(%a: tensor<2xf32>, %b: tensor<2xf32>) {
  // expected-error @+1 {{(C22)}}
  %0 = mhlo.dot_general %a, %b, contracting_dims = [0] x [0], algorithm = <
      lhs_precision_type = f32, rhs_precision_type = f32, accumulation_type = f32, lhs_component_count = 0,
      rhs_component_count = 1, num_primitive_operations = 1, allow_imprecise_accumulation = false>
      : (tensor<2xf32>, tensor<2xf32>) -> tensor<f32>
  return
}

// -----

func.func @dot_rank(%a: tensor<f32>, %b: tensor<2xf32>) {
  // expected-error @+1 {{operands of rank 1 or 2}}
  %0 = mhlo.dot %a, %b : (tensor<f32>, tensor<2xf32>) -> tensor<f32>
  return
}

// -----

func.func @reduce_range(%a: tensor<2xf32>, %b: tensor<f32>) {
  // expected-error @+1 {{(C4)}}
  %0 = "mhlo.reduce"(%a, %b) ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    mhlo.return %x1 : tensor<f32>
  }) {dimensions = array<i64: 1>} : (tensor<2xf32>, tensor<f32>) -> tensor<f32>
  return
}

// -----

func.func @dot_batch_pairs(%a: tensor<2x2xf32>, %b: tensor<2x2xf32>) {
  // expected-error @+1 {{(C1)}}
  %0 = "mhlo.dot_general"(%a, %b) {dot_dimension_numbers = #mhlo.dot<lhs_batching_dimensions =
      [0]>} : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  return
}

// -----

func.func @dot_rhs_twice(%a: tensor<2x2xf32>, %b: tensor<2x2xf32>) {
  // expected-error @+1 {{(C4)}}
  %0 = "mhlo.dot_general"(%a, %b) {dot_dimension_numbers = #mhlo.dot<lhs_contracting_dimensions =
      [0, 1], rhs_contracting_dimensions = [0, 0]>}
      : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  return
}

// -----

func.func @dot_lhs_batch_range(%a: tensor<2x2xf32>, %b: tensor<2x2xf32>) {
  // expected-error @+1 {{(C5)}}
  %0 = "mhlo.dot_general"(%a, %b) {dot_dimension_numbers = #mhlo.dot<lhs_batching_dimensions =
      [2], rhs_batching_dimensions = [0]>} : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  return
}

// -----

func.func @dot_lhs_contracting_range(%a: tensor<2x2xf32>, %b: tensor<2x2xf32>) {
  // expected-error @+1 {{(C6)}}
  %0 = "mhlo.dot_general"(%a, %b) {dot_dimension_numbers = #mhlo.dot<lhs_contracting_dimensions =
      [2], rhs_contracting_dimensions = [0]>}
      : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  return
}

// -----

func.func @dot_rhs_batch_range(%a: tensor<2x2xf32>, %b: tensor<2x2xf32>) {
  // expected-error @+1 {{(C7)}}
  %0 = "mhlo.dot_general"(%a, %b) {dot_dimension_numbers = #mhlo.dot<lhs_batching_dimensions =
      [0], rhs_batching_dimensions = [2]>} : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  return
}

// -----

func.func @dot_rhs_contracting_range(%a: tensor<2x2xf32>, %b: tensor<2x2xf32>) {
  // expected-error @+1 {{(C8)}}
  %0 = "mhlo.dot_general"(%a, %b) {dot_dimension_numbers = #mhlo.dot<lhs_contracting_dimensions =
      [0], rhs_contracting_dimensions = [-1]>}
      : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  return
}

// -----

func.func @dot_lhs_precision(%a: tensor<2x2xf32>, %b: tensor<2x2xf32>) {
  // expected-error @+1 {{(I8)}}
  %0 = "mhlo.dot_general"(%a, %b) {dot_dimension_numbers = #mhlo.dot<lhs_contracting_dimensions =
      [1], rhs_contracting_dimensions = [0]>, algorithm = #mhlo.dot_algorithm<lhs_precision_type =
      i8, rhs_precision_type = f32, accumulation_type = f32, lhs_component_count = 1,
      rhs_component_count = 1, num_primitive_operations = 1, allow_imprecise_accumulation =
      false>} : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  return
}

// -----

func.func @dot_rhs_precision(%a: tensor<2x2xf32>, %b: tensor<2x2xf32>) {
  // expected-error @+1 {{(I9)}}
  %0 = "mhlo.dot_general"(%a, %b) {dot_dimension_numbers = #mhlo.dot<lhs_contracting_dimensions =
      [1], rhs_contracting_dimensions = [0]>, algorithm = #mhlo.dot_algorithm<lhs_precision_type =
      f32, rhs_precision_type = i8, accumulation_type = f32, lhs_component_count = 1,
      rhs_component_count = 1, num_primitive_operations = 1, allow_imprecise_accumulation =
      false>} : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  return
}

// -----

func.func @dot_accumulation(%a: tensor<2x2xf32>, %b: tensor<2x2xf32>) {
  // expected-error @+1 {{(I10)}}
  %0 = "mhlo.dot_general"(%a, %b) {dot_dimension_numbers = #mhlo.dot<lhs_contracting_dimensions =
      [1], rhs_contracting_dimensions = [0]>, algorithm = #mhlo.dot_algorithm<lhs_precision_type =
      f32, rhs_precision_type = f32, accumulation_type = i32, lhs_component_count = 1,
      rhs_component_count = 1, num_primitive_operations = 1, allow_imprecise_accumulation =
      false>} : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  return
}

// -----

func.func @dot_precision_and_algorithm(%a: tensor<2x2xf32>, %b: tensor<2x2xf32>) {
  // expected-error @+1 {{(C21)}}
  %0 = "mhlo.dot_general"(%a, %b) {dot_dimension_numbers = #mhlo.dot<lhs_contracting_dimensions =
      [1], rhs_contracting_dimensions = [0]>, precision_config = [#mhlo<precision HIGH>,
      #mhlo<precision HIGH>], algorithm = #mhlo.dot_algorithm<lhs_precision_type = f32,
      rhs_precision_type = f32, accumulation_type = f32, lhs_component_count = 1,
      rhs_component_count = 1, num_primitive_operations = 1, allow_imprecise_accumulation =
      false>} : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  return
}

// -----

func.func @dot_rhs_components(%a: tensor<2x2xf32>, %b: tensor<2x2xf32>) {
  // expected-error @+1 {{(C23)}}
  %0 = "mhlo.dot_general"(%a, %b) {dot_dimension_numbers = #mhlo.dot<lhs_contracting_dimensions =
      [1], rhs_contracting_dimensions = [0]>, algorithm = #mhlo.dot_algorithm<lhs_precision_type =
      f32, rhs_precision_type = f32, accumulation_type = f32, lhs_component_count = 1,
      rhs_component_count = 0, num_primitive_operations = 1, allow_imprecise_accumulation =
      false>} : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  return
}

// -----

func.func @dot_operations(%a: tensor<2x2xf32>, %b: tensor<2x2xf32>) {
  // expected-error @+1 {{(C24)}}
  %0 = "mhlo.dot_general"(%a, %b) {dot_dimension_numbers = #mhlo.dot<lhs_contracting_dimensions =
      [1], rhs_contracting_dimensions = [0]>, algorithm = #mhlo.dot_algorithm<lhs_precision_type =
      f32, rhs_precision_type = f32, accumulation_type = f32, lhs_component_count = 1,
      rhs_component_count = 1, num_primitive_operations = 0, allow_imprecise_accumulation =
      false>} : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  return
}
