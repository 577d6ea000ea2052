// RUN: mlir-hlo-opt %s --split-input-file --verify-diagnostics

func.func @broadcast_size(%a: tensor<2xf32>) {
  // expected-error @+1 {{not negative}}
  %0 = "mhlo.broadcast"(%a) {broadcast_sizes = array<i64: -1>} : (tensor<2xf32>) -> tensor<?x2xf32>
  return
}

// -----

func.func @broadcast_result(%a: tensor<2xf32>) {
  // expected-error @+1 {{the result shape}}
  %0 = "mhlo.broadcast"(%a) {broadcast_sizes = array<i64: 3>} : (tensor<2xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @einsum_terms(%a: tensor<2xf32>, %b: tensor<2xf32>) {
  // expected-error @+1 {{a term for each operand}}
  %0 = "mhlo.einsum"(%a, %b) {einsum_config = "i->"}
      : (tensor<2xf32>, tensor<2xf32>) -> tensor<f32>
  return
}

// -----

func.func @einsum_rank(%a: tensor<2xf32>, %b: tensor<2xf32>) {
  // expected-error @+1 {{but got 'ij' for}}
  %0 = "mhlo.einsum"(%a, %b) {einsum_config = "ij,i->"}
      : (tensor<2xf32>, tensor<2xf32>) -> tensor<f32>
  return
}

// -----

func.func @einsum_extents(%a: tensor<2xf32>, %b: tensor<3xf32>) {
  // expected-error @+1 {{equal or 1, but got 2 and 3}}
  %0 = "mhlo.einsum"(%a, %b) {einsum_config = "i,i->"}
      : (tensor<2xf32>, tensor<3xf32>) -> tensor<f32>
  return
}

// -----

func.func @einsum_result_rank(%a: tensor<2xf32>) {
  // expected-error @+1 {{each dimension of its result}}
  %0 = "mhlo.unary_einsum"(%a) {einsum_config = "i->i"} : (tensor<2xf32>) -> tensor<f32>
  return
}

// -----

func.func @einsum_new_letter(%a: tensor<2xf32>) {
  // expected-error @+1 {{distinct letters of its operands}}
  %0 = "mhlo.unary_einsum"(%a) {einsum_config = "i->j"} : (tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @einsum_result(%a: tensor<2x3xf32>) {
  // expected-error @+1 {{the result shape}}
  %0 = "mhlo.unary_einsum"(%a) {einsum_config = "ij->ji"} : (tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @select_dimension(%a: tensor<2x3xf32>, %b: tensor<2xi32>) {
  // expected-error @+1 {{after the batch}}
  %0 = "mhlo.torch_index_select"(%a, %b) {dim = 0, batch_dims = 1}
      : (tensor<2x3xf32>, tensor<2xi32>) -> tensor<2xf32>
  return
}

// -----

func.func @select_batch(%a: tensor<2x3xf32>, %b: tensor<4xi32>) {
  // expected-error @+1 {{equal batch extents}}
  %0 = "mhlo.torch_index_select"(%a, %b) {dim = 1, batch_dims = 1}
      : (tensor<2x3xf32>, tensor<4xi32>) -> tensor<2xf32>
  return
}

// -----

func.func @select_result(%a: tensor<2x3xf32>, %b: tensor<4xi32>) {
  // expected-error @+1 {{the result shape}}
  %0 = "mhlo.torch_index_select"(%a, %b) {dim = 1, batch_dims = 0}
      : (tensor<2x3xf32>, tensor<4xi32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @bitcast_count(%a: tensor<2x3xf32>) {
  // expected-error @+1 {{as many elements}}
  %0 = "mhlo.bitcast"(%a) : (tensor<2x3xf32>) -> tensor<5xf32>
  return
}

// -----

func.func @not_a_token(%a: tensor<f32>) {
  // expected-error @+1 {{must be variadic of token}}
  %0 = "mhlo.after_all"(%a) : (tensor<f32>) -> !mhlo.token
  return
}
