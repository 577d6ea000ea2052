// RUN: mlir-hlo-opt %s --split-input-file --verify-diagnostics

func.func @state_rank(%a: tensor<1x2xui64>) {
  // expected-error @+1 {{(I2)}}
  %0:2 = "mhlo.rng_bit_generator"(%a) {rng_algorithm = #mhlo<rng_algorithm PHILOX>}
      : (tensor<1x2xui64>) -> (tensor<1x2xui64>, tensor<4xui32>)
  return
}

// -----

func.func @state_type(%a: tensor<2xui64>) {
  // expected-error @+1 {{(C1)}}
  %0:2 = "mhlo.rng_bit_generator"(%a) {rng_algorithm = #mhlo<rng_algorithm PHILOX>}
      : (tensor<2xui64>) -> (tensor<3xui64>, tensor<4xui32>)
  return
}

// -----

func.func @threefry_state(%a: tensor<3xui64>) {
  // expected-error @+1 {{THREE_FRY (C2)}}
  %0:2 = "mhlo.rng_bit_generator"(%a) {rng_algorithm = #mhlo<rng_algorithm THREE_FRY>}
      : (tensor<3xui64>) -> (tensor<3xui64>, tensor<4xui32>)
  return
}

// -----

func.func @philox_state(%a: tensor<4xui64>) {
  // expected-error @+1 {{2 or 3 words (C2)}}
  %0:2 = "mhlo.rng_bit_generator"(%a) {rng_algorithm = #mhlo<rng_algorithm PHILOX>}
      : (tensor<4xui64>) -> (tensor<4xui64>, tensor<4xui32>)
  return
}

// -----

func.func @parameter_rank(%a: tensor<1xf32>, %b: tensor<f32>, %c: tensor<1xi64>) {
  // expected-error @+1 {{(I1, I2)}}
  %0 = "mhlo.rng"(%a, %b, %c) {rng_distribution = #mhlo.rng_distribution<UNIFORM>}
      : (tensor<1xf32>, tensor<f32>, tensor<1xi64>) -> tensor<4xf32>
  return
}

// -----

func.func @parameter_type(%a: tensor<f16>, %b: tensor<f32>, %c: tensor<1xi64>) {
  // expected-error @+1 {{(C1)}}
  %0 = "mhlo.rng"(%a, %b, %c) {rng_distribution = #mhlo.rng_distribution<UNIFORM>}
      : (tensor<f16>, tensor<f32>, tensor<1xi64>) -> tensor<4xf32>
  return
}

// -----

func.func @normal_integers(%a: tensor<i32>, %b: tensor<i32>, %c: tensor<1xi64>) {
  // expected-error @+1 {{(C2)}}
  %0 = "mhlo.rng"(%a, %b, %c) {rng_distribution = #mhlo.rng_distribution<NORMAL>}
      : (tensor<i32>, tensor<i32>, tensor<1xi64>) -> tensor<4xi32>
  return
}

// -----

func.func @shape(%a: tensor<f32>, %b: tensor<f32>, %c: tensor<2xi64>) {
  // expected-error @+1 {{(C3)}}
  %0 = "mhlo.rng"(%a, %b, %c) {rng_distribution = #mhlo.rng_distribution<UNIFORM>}
      : (tensor<f32>, tensor<f32>, tensor<2xi64>) -> tensor<4xf32>
  return
}

// -----

func.func @rounding_width(%a: tensor<4xf32>, %b: tensor<4xui16>) {
  // expected-error @+1 {{as wide as its operand}}
  %0 = "mhlo.stochastic_convert"(%a, %b) : (tensor<4xf32>, tensor<4xui16>) -> tensor<4xi8>
  return
}
