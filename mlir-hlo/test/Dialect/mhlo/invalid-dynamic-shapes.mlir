// RUN: mlir-hlo-opt %s --split-input-file --verify-diagnostics

func.func @broadcast_count(%a: tensor<2x2xf32>, %b: tensor<1xi32>) {
  // expected-error @+1 {{(C2)}}
  %0 = "mhlo.dynamic_broadcast_in_dim"(%a, %b) {broadcast_dimensions = array<i64: 0>}
      : (tensor<2x2xf32>, tensor<1xi32>) -> tensor<?xf32>
  return
}

// -----

func.func @broadcast_range(%a: tensor<2xf32>, %b: tensor<1xi32>) {
  // expected-error @+1 {{(C3)}}
  %0 = "mhlo.dynamic_broadcast_in_dim"(%a, %b) {broadcast_dimensions = array<i64: 1>}
      : (tensor<2xf32>, tensor<1xi32>) -> tensor<?xf32>
  return
}

// -----

func.func @broadcast_twice(%a: tensor<2x2xf32>, %b: tensor<2xi32>) {
  // expected-error @+1 {{(C4)}}
  %0 = "mhlo.dynamic_broadcast_in_dim"(%a, %b) {broadcast_dimensions = array<i64: 0, 0>}
      : (tensor<2x2xf32>, tensor<2xi32>) -> tensor<?x?xf32>
  return
}

// -----

func.func @broadcast_extent(%a: tensor<2xf32>, %b: tensor<1xi32>) {
  // expected-error @+1 {{(C5)}}
  %0 = "mhlo.dynamic_broadcast_in_dim"(%a, %b) {broadcast_dimensions = array<i64: 0>}
      : (tensor<2xf32>, tensor<1xi32>) -> tensor<3xf32>
  return
}

// -----

func.func @broadcast_rank(%a: tensor<2xf32>, %b: tensor<2xi32>) {
  // expected-error @+1 {{(C7)}}
  %0 = "mhlo.dynamic_broadcast_in_dim"(%a, %b) {broadcast_dimensions = array<i64: 0>}
      : (tensor<2xf32>, tensor<2xi32>) -> tensor<?xf32>
  return
}

// -----

func.func @broadcast_both_hints(%a: tensor<?xf32>, %b: tensor<1xi32>) {
  // expected-error @+1 {{(C8)}}
  %0 = "mhlo.dynamic_broadcast_in_dim"(%a, %b) {broadcast_dimensions = array<i64: 0>,
      known_expanding_dimensions = array<i64: 0>, known_nonexpanding_dimensions = array<i64: 0>}
      : (tensor<?xf32>, tensor<1xi32>) -> tensor<?xf32>
  return
}

// -----

func.func @broadcast_hint_range(%a: tensor<?xf32>, %b: tensor<1xi32>) {
  // expected-error @+1 {{(C10)}}
  %0 = "mhlo.dynamic_broadcast_in_dim"(%a, %b) {broadcast_dimensions = array<i64: 0>,
      known_nonexpanding_dimensions = array<i64: 1>}
      : (tensor<?xf32>, tensor<1xi32>) -> tensor<?xf32>
  return
}

// -----

func.func @iota_dimension(%a: tensor<1xi32>) {
  // expected-error @+1 {{(C1)}}
  %0 = "mhlo.dynamic_iota"(%a) {iota_dimension = 1} : (tensor<1xi32>) -> tensor<?xf32>
  return
}

// -----

func.func @reshape_count(%a: tensor<6xf32>, %b: tensor<1xindex>) {
  // expected-error @+1 {{(C2)}}
  %0 = "mhlo.dynamic_reshape"(%a, %b) : (tensor<6xf32>, tensor<1xindex>) -> tensor<4xf32>
  return
}

// -----

func.func @reshape_rank(%a: tensor<6xf32>, %b: tensor<2xi32>) {
  // expected-error @+1 {{(C4)}}
  %0 = "mhlo.dynamic_reshape"(%a, %b) : (tensor<6xf32>, tensor<2xi32>) -> tensor<?xf32>
  return
}

// -----

func.func @slice_result(%a: tensor<4xf32>, %b: tensor<i32>) {
  // expected-error @+1 {{(C5)}}
  %0 = "mhlo.dynamic_slice"(%a, %b) {slice_sizes = array<i64: 2>}
      : (tensor<4xf32>, tensor<i32>) -> tensor<3xf32>
  return
}

// -----

func.func @update_result(%a: tensor<4xf32>, %b: tensor<2xf32>, %c: tensor<i32>) {
  // expected-error @+1 {{(C1)}}
  %0 = "mhlo.dynamic_update_slice"(%a, %b, %c)
      : (tensor<4xf32>, tensor<2xf32>, tensor<i32>) -> tensor<3xf32>
  return
}

// -----

func.func @set_size_dimension(%a: tensor<4xf32>, %b: tensor<i32>) {
  // expected-error @+1 {{a dimension of its operand}}
  %0 = "mhlo.set_dimension_size"(%a, %b) {dimension = 1}
      : (tensor<4xf32>, tensor<i32>) -> tensor<?xf32>
  return
}

// -----

func.func @set_size_rank(%a: tensor<4xf32>, %b: tensor<1xi32>) {
  // expected-error @+1 {{a size of rank 0}}
  %0 = "mhlo.set_dimension_size"(%a, %b) {dimension = 0}
      : (tensor<4xf32>, tensor<1xi32>) -> tensor<?xf32>
  return
}

// -----

func.func @set_size_result(%a: tensor<4x2xf32>, %b: tensor<i32>) {
  // expected-error @+1 {{the result shape}}
  %0 = "mhlo.set_dimension_size"(%a, %b) {dimension = 0}
      : (tensor<4x2xf32>, tensor<i32>) -> tensor<?x3xf32>
  return
}

// -----

// expected-error @+1 {{if its extent is dynamic}}
func.func private @bound_on_static_extent(tensor<4xf32, #mhlo.bounds<8>>)

// -----

// expected-error @+1 {{each dimension needs a bound}}
func.func private @bound_count(tensor<?x?xf32, #mhlo.type_extensions<bounds = [8]>>)
