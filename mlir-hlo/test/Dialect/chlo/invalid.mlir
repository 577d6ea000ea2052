// RUN: mlir-hlo-opt %s --split-input-file --verify-diagnostics

func.func @extents(%a: tensor<3x2xf32>, %b: tensor<3xf32>) {
  // expected-error @+1 {{extents are equal or 1}}
  %0 = "chlo.broadcast_add"(%a, %b)
      : (tensor<3x2xf32>, tensor<3xf32>) -> tensor<3x2xf32>
  return
}

// -----

func.func @result_shape(%a: tensor<2xf32>, %b: tensor<2xf32>) {
  // expected-error @+1 {{the result shape that its operands imply}}
  %0 = "chlo.broadcast_add"(%a, %b)
      : (tensor<2xf32>, tensor<2xf32>) -> tensor<3xf32>
  return
}

// -----

func.func @result_rank(%a: tensor<2xf32>, %b: tensor<2xf32>) {
  // expected-error @+1 {{the result shape that its operands imply}}
  %0 = "chlo.broadcast_add"(%a, %b)
      : (tensor<2xf32>, tensor<2xf32>) -> tensor<?x2xf32>
  return
}

// -----

func.func @operand_rank(%a: tensor<3x2xf32>, %b: tensor<2xf32>) {
  // expected-error @+1 {{a distinct dimension of its result}}
  %0 = "chlo.broadcast_add"(%a, %b)
      : (tensor<3x2xf32>, tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @dimensions(%a: tensor<3x2xf32>, %b: tensor<2xf32>) {
  // expected-error @+1 {{a distinct dimension of its result}}
  %0 = "chlo.broadcast_add"(%a, %b) <{broadcast_dimensions = array<i64: 2>}>
      : (tensor<3x2xf32>, tensor<2xf32>) -> tensor<3x2xf32>
  return
}

// -----

func.func @element_types(%a: tensor<2xf32>, %b: tensor<2xf64>) {
  // expected-error @+1 {{the same element type}}
  %0 = "chlo.broadcast_add"(%a, %b)
      : (tensor<2xf32>, tensor<2xf64>) -> tensor<2xf32>
  return
}

// -----

func.func @function_shape(%a: tensor<2xf32>) {
  // expected-error @+1 {{the same shape}}
  %0 = "chlo.lgamma"(%a)
      : (tensor<2xf32>) -> tensor<3xf32>
  return
}

// -----

func.func @function_type(%a: tensor<2xcomplex<f32>>) {
  // expected-error @+1 {{but got 'tensor<2xcomplex<f32>>'}}
  %0 = "chlo.lgamma"(%a)
      : (tensor<2xcomplex<f32>>) -> tensor<2xcomplex<f32>>
  return
}

// -----

func.func @constant_like(%a: tensor<2xf32>) {
  // expected-error @+1 {{a number of the element type of its result}}
  %0 = "chlo.constant_like"(%a) <{value = 1 : i32}>
      : (tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @unknown_op(%a: tensor<2xf32>) {
  // expected-error @+1 {{has no custom assembly form}}
  %0 = chlo.ragged_dot %a
  return
}
