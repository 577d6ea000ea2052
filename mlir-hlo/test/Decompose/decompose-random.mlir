// RUN: mlir-hlo-opt %s --mhlo-decompose-random --split-input-file --verify-diagnostics | FileCheck %s

// CHECK-LABEL: @threefry
// CHECK: mhlo.iota dim = 0 : tensor<8xui64>
// CHECK-COUNT-20: mhlo.shift_left %{{.*}} : tensor<8xui32>
// CHECK-NOT: mhlo.shift_left
// CHECK: mhlo.bitcast_convert %{{.*}} -> tensor<8xf32>
func.func @threefry(%state: tensor<2xui64>) -> tensor<8xf32> {
  %next, %bits = mhlo.rng_bit_generator %state, algorithm = THREE_FRY
      : (tensor<2xui64>) -> (tensor<2xui64>, tensor<8xf32>)
  return %bits : tensor<8xf32>
}

// CHECK-LABEL: @each_op_draws_a_key
// CHECK-COUNT-2: mhlo.xla.rng_get_and_update_state {delta = 1 : i64}
func.func @each_op_draws_a_key(%a: tensor<i8>, %b: tensor<i8>, %shape: tensor<1xi64>) {
  %x = mhlo.rng %a, %b, %shape, distribution = UNIFORM : (tensor<i8>, tensor<i8>, tensor<1xi64>) -> tensor<4xi8>
  %y = mhlo.rng %a, %b, %shape, distribution = UNIFORM : (tensor<i8>, tensor<i8>, tensor<1xi64>) -> tensor<4xi8>
  return
}

// -----

func.func @no_shape(%state: tensor<2xui64>) {
  // expected-error @+1 {{needs a static shape}}
  %0:2 = mhlo.rng_bit_generator %state, algorithm = PHILOX : (tensor<2xui64>) -> (tensor<2xui64>, tensor<?xui8>)
  return
}

// -----

func.func @dynamic_rank(%state: tensor<2xui64>, %shape: tensor<2xi32>) {
  // expected-error @+1 {{the shape of its result (C3)}}
  %0:2 = mhlo.custom_call @stablehlo.dynamic_rng_bit_generator(%state, %shape)
      {rng_algorithm = #mhlo<rng_algorithm PHILOX>} : (tensor<2xui64>, tensor<2xi32>) -> (tensor<2xui64>, tensor<?xui8>)
  return
}

// -----

func.func @dynamic_state(%state: tensor<4xui64>, %shape: tensor<1xi32>) {
  // expected-error @+1 {{2 or 3 words (C2)}}
  %0:2 = mhlo.custom_call @stablehlo.dynamic_rng_bit_generator(%state, %shape)
      {rng_algorithm = #mhlo<rng_algorithm PHILOX>} : (tensor<4xui64>, tensor<1xi32>) -> (tensor<4xui64>, tensor<?xui8>)
  return
}

// -----

func.func @threefry_operands(%x: tensor<4xui32>) {
  // expected-error @+1 {{cu_threefry2x32_ffi needs four operands}}
  %0:2 = mhlo.custom_call @cu_threefry2x32_ffi(%x) : (tensor<4xui32>) -> (tensor<4xui32>, tensor<4xui32>)
  return
}

// -----

func.func @in_a_map(%x: tensor<4xf32>, %shape: tensor<0xi64>) {
  %0 = "mhlo.map"(%x) <{dimensions = array<i64: 0>}> ({
  ^bb0(%a: tensor<f32>):
    // expected-error @+1 {{is not supported in the body of mhlo.map}}
    %r = mhlo.rng %a, %a, %shape, distribution = NORMAL : (tensor<f32>, tensor<f32>, tensor<0xi64>) -> tensor<f32>
    mhlo.return %r : tensor<f32>
  }) : (tensor<4xf32>) -> tensor<4xf32>
  return
}
