// RUN: mlir-hlo-opt %s | mlir-hlo-opt | FileCheck %s
// RUN: mlir-hlo-opt %s --mlir-print-op-generic | mlir-hlo-opt | FileCheck %s

// CHECK-LABEL: @random
// CHECK-COUNT-2: mhlo.rng_bit_generator %{{.*}}, algorithm = PHILOX :
// CHECK: mhlo.rng %{{.*}}, distribution = NORMAL :
// CHECK: mhlo.xla.rng_get_and_update_state {delta = 4 : i64}
func.func @random(%s: tensor<3xui64>, %a: tensor<f32>, %shape: tensor<1xi64>) {
  %0:2 = stablehlo.rng_bit_generator %s, algorithm = PHILOX
      : (tensor<3xui64>) -> (tensor<3xui64>, tensor<4xui32>)
  %1:2 = "mhlo.rng_bit_generator"(%s) <{rng_algorithm = #mhlo.rng_algorithm<PHILOX>}>
      : (tensor<3xui64>) -> (tensor<3xui64>, tensor<4xui32>)
  %2 = "stablehlo.rng"(%a, %a, %shape) {rng_distribution = #stablehlo<rng_distribution NORMAL>}
      : (tensor<f32>, tensor<f32>, tensor<1xi64>) -> tensor<?xf32>
  %3 = mhlo.xla.rng_get_and_update_state {delta = 4}
  return
}

// CHECK-LABEL: @bounds
// CHECK-SAME: tensor<?x?xf32, #mhlo.bounds<8, ?>>, %{{.*}}: tensor<?xf32, #mhlo.bounds<8>>)
func.func @bounds(%x: tensor<?x?xf32, #stablehlo.bounds<8, ?>>,
                  %y: tensor<?xf32, #mhlo.type_extensions<bounds = [8]>>) {
  return
}

// CHECK-LABEL: @tokens
// CHECK: %[[T:.*]] = mhlo.create_token : tensor<0xi1>
// CHECK: mhlo.after_all %[[T]], %{{.*}} : tensor<0xi1>
func.func @tokens(%given: !mhlo.token) {
  %0 = stablehlo.create_token : !stablehlo.token
  %1 = stablehlo.after_all %0, %given : !stablehlo.token
  %2 = stablehlo.after_all : !stablehlo.token
  return
}

// CHECK-LABEL: @lists_as_tensors
// CHECK: mhlo.transpose %{{.*}}, dims = [1, 0]
// CHECK: mhlo.slice %{{.*}} [0:2, 0:2]
// CHECK: mhlo.broadcast_in_dim %{{.*}}, dims = []
func.func @lists_as_tensors(%x: tensor<2x3xf32>, %a: tensor<f32>) {
  %0 = "mhlo.transpose"(%x) <{permutation = dense<[1, 0]> : tensor<2xi64>}>
      : (tensor<2x3xf32>) -> tensor<3x2xf32>
  %1 = "mhlo.slice"(%x) {start_indices = dense<0> : tensor<2xi64>,
      limit_indices = dense<2> : tensor<2xi64>, strides = dense<1> : tensor<2xi64>}
      : (tensor<2x3xf32>) -> tensor<2x2xf32>
  %2 = "stablehlo.broadcast_in_dim"(%a) {broadcast_dimensions = dense<> : tensor<0xi64>}
      : (tensor<f32>) -> tensor<2xf32>
  return
}

// CHECK-LABEL: @trailing_comma
// CHECK: contracting_dims = [0] x [0]
func.func @trailing_comma(%x: tensor<2xf32>) {
  %0 = "stablehlo.dot_general"(%x, %x) {dot_dimension_numbers = #stablehlo.dot<
    lhs_contracting_dimensions = [0],
    rhs_contracting_dimensions = [0],
  >} : (tensor<2xf32>, tensor<2xf32>) -> tensor<f32>
  return
}

// CHECK-LABEL: @ops_that_chlo_has_too
// CHECK: chlo.scan(%{{.*}}) inits (%{{.*}}) dimension=0 attributes {is_reverse = true} {
// CHECK: "chlo.ragged_dot"
func.func @ops_that_chlo_has_too(%x: tensor<5x4xf32>, %zeros: tensor<4xf32>,
                                 %w: tensor<2x4x3xf32>, %sizes: tensor<2xi32>) {
  %0:2 = mhlo.scan(%x) inits (%zeros) dimension=0 attributes {is_reverse = true} {
  ^bb0(%row: tensor<4xf32>, %carry: tensor<4xf32>):
    mhlo.return %carry, %row : tensor<4xf32>, tensor<4xf32>
  } : (tensor<5x4xf32>, tensor<4xf32>) -> (tensor<5x4xf32>, tensor<4xf32>)
  %1 = "mhlo.ragged_dot"(%x, %w, %sizes) <{ragged_dot_dimension_numbers = #mhlo.ragged_dot<
      dot_dimension_numbers = #mhlo.dot<lhs_contracting_dimensions = [1], rhs_contracting_dimensions = [1]>,
      lhs_ragged_dimensions = [0], rhs_group_dimensions = [0]>}>
      : (tensor<5x4xf32>, tensor<2x4x3xf32>, tensor<2xi32>) -> tensor<5x3xf32>
  return
}
