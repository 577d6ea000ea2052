// RUN: mlir-hlo-opt %s --split-input-file --verify-diagnostics

func.func @operand_shapes(%a: tensor<2xf32>, %b: tensor<3xf32>) {
  // expected-error @+1 {{needs operands of one shape (C1), but got 2 and 3}}
  %0 = mhlo.add %a, %b : (tensor<2xf32>, tensor<3xf32>) -> tensor<?xf32>
  return
}

// -----

func.func @operand_ranks(%a: tensor<2xf32>, %b: tensor<2x2xf32>) {
  // expected-error @+1 {{needs operands of one shape (C1)}}
  %0 = mhlo.add %a, %b : (tensor<2xf32>, tensor<2x2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @result_shape(%a: tensor<?xf32>, %b: tensor<2xf32>) {
  // expected-error @+1 {{the result shape that its operands imply (C1), but got 2 and 3}}
  %0 = mhlo.add %a, %b : (tensor<?xf32>, tensor<2xf32>) -> tensor<3xf32>
  return
}

// -----

func.func @result_rank(%a: tensor<?xf32>) {
  // expected-error @+1 {{the result shape that its operands imply (C1)}}
  %0 = mhlo.tanh %a : (tensor<?xf32>) -> tensor<f32>
  return
}

// -----

func.func @element_types(%a: tensor<2xf32>, %b: tensor<2xf16>) {
  // expected-error @+1 {{one element type (C1)}}
  %0 = mhlo.add %a, %b : (tensor<2xf32>, tensor<2xf16>) -> tensor<2xf32>
  return
}

// -----

func.func @math_on_integers(%a: tensor<2xi32>) {
  // expected-error @+1 {{must be tensor of f8E4M3FN, f8E5M2, f16, bf16, f32 or f64 or complex values}}
  %0 = mhlo.sqrt %a : (tensor<2xi32>) -> tensor<2xi32>
  return
}

// -----

func.func @bitcast_widths(%a: tensor<2xf32>) {
  // expected-error @+1 {{the result shape that its operands imply (C1), but got 2 and 3}}
  %0 = mhlo.bitcast_convert %a : (tensor<2xf32>) -> tensor<2x3xi16>
  return
}

// -----

func.func @compare_shapes(%a: tensor<2xf32>, %b: tensor<3xf32>) {
  // expected-error @+1 {{(C2)}}
  %0 = mhlo.compare EQ, %a, %b : (tensor<2xf32>, tensor<3xf32>) -> tensor<2xi1>
  return
}

// -----

func.func @compare_type(%a: tensor<2xf32>, %b: tensor<2xf32>) {
  // expected-error @+1 {{a comparison type that suits the element type (C3)}}
  %0 = mhlo.compare EQ, %a, %b, SIGNED : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xi1>
  return
}

// -----

func.func @select_predicate(%a: tensor<3xi1>, %b: tensor<2xf32>, %c: tensor<2xf32>) {
  // expected-error @+1 {{operands' shape (C1)}}
  %0 = mhlo.select %a, %b, %c : (tensor<3xi1>, tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @clamp_bound(%a: tensor<f32>, %b: tensor<2xf32>, %c: tensor<3xf32>) {
  // expected-error @+1 {{operand's shape (C2)}}
  %0 = mhlo.clamp %a, %b, %c : (tensor<f32>, tensor<2xf32>, tensor<3xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @select_shapes(%a: tensor<i1>, %b: tensor<2xf32>, %c: tensor<3xf32>) {
  // expected-error @+1 {{one shape (C2)}}
  %0 = "mhlo.select"(%a, %b, %c) : (tensor<i1>, tensor<2xf32>, tensor<3xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @clamp_minimum(%a: tensor<3xf32>, %b: tensor<2xf32>, %c: tensor<f32>) {
  // expected-error @+1 {{(C1)}}
  %0 = "mhlo.clamp"(%a, %b, %c) : (tensor<3xf32>, tensor<2xf32>, tensor<f32>) -> tensor<2xf32>
  return
}

// -----

func.func @clamp_result(%a: tensor<f32>, %b: tensor<2xf32>, %c: tensor<f32>) {
  // expected-error @+1 {{(C4)}}
  %0 = "mhlo.clamp"(%a, %b, %c) : (tensor<f32>, tensor<2xf32>, tensor<f32>) -> tensor<3xf32>
  return
}

// -----

func.func @complex_result(%a: tensor<2xf32>, %b: tensor<2xf32>) {
  // expected-error @+1 {{(C2)}}
  %0 = "mhlo.complex"(%a, %b) : (tensor<2xf32>, tensor<2xf32>) -> tensor<3xcomplex<f32>>
  return
}

// -----

func.func @convert_shape(%a: tensor<2xf32>) {
  // expected-error @+1 {{(C1)}}
  %0 = "mhlo.convert"(%a) : (tensor<2xf32>) -> tensor<3xi32>
  return
}

// -----

func.func @is_finite_shape(%a: tensor<2xf32>) {
  // expected-error @+1 {{(C1)}}
  %0 = "mhlo.is_finite"(%a) : (tensor<2xf32>) -> tensor<3xi1>
  return
}
