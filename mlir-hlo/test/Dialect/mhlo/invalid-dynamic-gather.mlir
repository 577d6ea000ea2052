// RUN: mlir-hlo-opt %s --split-input-file --verify-diagnostics

func.func @rank(%a: tensor<9x8xf32>, %b: tensor<4x1xi32>, %c: tensor<2xi32>) {
  // expected-error @+1 {{(C1)}}
  %0 = "mhlo.dynamic_gather"(%a, %b, %c) {dimension_numbers = #mhlo.gather<collapsed_slice_dims =
      [0], start_index_map = [0], index_vector_dim = 1>}
      : (tensor<9x8xf32>, tensor<4x1xi32>, tensor<2xi32>) -> tensor<4x8xf32>
  return
}

// -----

func.func @index_vector_dim(%a: tensor<9x8xf32>, %b: tensor<4x1xi32>, %c: tensor<2xi32>) {
  // expected-error @+1 {{(C2)}}
  %0 = "mhlo.dynamic_gather"(%a, %b, %c) {dimension_numbers = #mhlo.gather<offset_dims = [1],
      collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 3>}
      : (tensor<9x8xf32>, tensor<4x1xi32>, tensor<2xi32>) -> tensor<4x8xf32>
  return
}

// -----

func.func @index_size(%a: tensor<9x8xf32>, %b: tensor<4x2xi32>, %c: tensor<2xi32>) {
  // expected-error @+1 {{(C3)}}
  %0 = "mhlo.dynamic_gather"(%a, %b, %c) {dimension_numbers = #mhlo.gather<offset_dims = [1],
      collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>}
      : (tensor<9x8xf32>, tensor<4x2xi32>, tensor<2xi32>) -> tensor<4x8xf32>
  return
}

// -----

func.func @offset_order(%a: tensor<9x8xf32>, %b: tensor<4x1xi32>, %c: tensor<2xi32>) {
  // expected-error @+1 {{(C4)}}
  %0 = "mhlo.dynamic_gather"(%a, %b, %c) {dimension_numbers = #mhlo.gather<offset_dims = [1, 0],
      start_index_map = [0], index_vector_dim = 1>}
      : (tensor<9x8xf32>, tensor<4x1xi32>, tensor<2xi32>) -> tensor<4x8xf32>
  return
}

// -----

func.func @offset_range(%a: tensor<9x8xf32>, %b: tensor<4x1xi32>, %c: tensor<2xi32>) {
  // expected-error @+1 {{(C5)}}
  %0 = "mhlo.dynamic_gather"(%a, %b, %c) {dimension_numbers = #mhlo.gather<offset_dims = [2],
      collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>}
      : (tensor<9x8xf32>, tensor<4x1xi32>, tensor<2xi32>) -> tensor<4x8xf32>
  return
}

// -----

func.func @collapsed_order(%a: tensor<9x8xf32>, %b: tensor<4x1xi32>, %c: tensor<2xi32>) {
  // expected-error @+1 {{(C6)}}
  %0 = "mhlo.dynamic_gather"(%a, %b, %c) {dimension_numbers = #mhlo.gather<collapsed_slice_dims =
      [1, 0], start_index_map = [0], index_vector_dim = 1>}
      : (tensor<9x8xf32>, tensor<4x1xi32>, tensor<2xi32>) -> tensor<4x8xf32>
  return
}

// -----

func.func @collapsed_range(%a: tensor<9x8xf32>, %b: tensor<4x1xi32>, %c: tensor<2xi32>) {
  // expected-error @+1 {{(C7)}}
  %0 = "mhlo.dynamic_gather"(%a, %b, %c) {dimension_numbers = #mhlo.gather<offset_dims = [1],
      collapsed_slice_dims = [2], start_index_map = [0], index_vector_dim = 1>}
      : (tensor<9x8xf32>, tensor<4x1xi32>, tensor<2xi32>) -> tensor<4x8xf32>
  return
}

// -----

func.func @collapsed_size(%a: tensor<9x8xf32>, %b: tensor<4x1xi32>) {
  %c = mhlo.constant dense<[2, 8]> : tensor<2xi32>
  // expected-error @+1 {{(C8)}}
  %0 = "mhlo.dynamic_gather"(%a, %b, %c) {dimension_numbers = #mhlo.gather<offset_dims = [1],
      collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>}
      : (tensor<9x8xf32>, tensor<4x1xi32>, tensor<2xi32>) -> tensor<4x8xf32>
  return
}

// -----

func.func @indexed_twice(%a: tensor<9x8xf32>, %b: tensor<4x1xi32>, %c: tensor<2xi32>) {
  // expected-error @+1 {{(C9)}}
  %0 = "mhlo.dynamic_gather"(%a, %b, %c) {dimension_numbers = #mhlo.gather<offset_dims = [1],
      collapsed_slice_dims = [0], start_index_map = [0, 0], index_vector_dim = 1>}
      : (tensor<9x8xf32>, tensor<4x1xi32>, tensor<2xi32>) -> tensor<4x8xf32>
  return
}

// -----

func.func @indexed_range(%a: tensor<9x8xf32>, %b: tensor<4x1xi32>, %c: tensor<2xi32>) {
  // expected-error @+1 {{(C10)}}
  %0 = "mhlo.dynamic_gather"(%a, %b, %c) {dimension_numbers = #mhlo.gather<offset_dims = [1],
      collapsed_slice_dims = [0], start_index_map = [2], index_vector_dim = 1>}
      : (tensor<9x8xf32>, tensor<4x1xi32>, tensor<2xi32>) -> tensor<4x8xf32>
  return
}

// -----

func.func @size_count(%a: tensor<9x8xf32>, %b: tensor<4x1xi32>, %c: tensor<3xi32>) {
  // expected-error @+1 {{(C11)}}
  %0 = "mhlo.dynamic_gather"(%a, %b, %c) {dimension_numbers = #mhlo.gather<offset_dims = [1],
      collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>}
      : (tensor<9x8xf32>, tensor<4x1xi32>, tensor<3xi32>) -> tensor<4x8xf32>
  return
}

// -----

func.func @fit(%a: tensor<9x8xf32>, %b: tensor<4x1xi32>) {
  %c = mhlo.constant dense<[1, 9]> : tensor<2xi32>
  // expected-error @+1 {{(C12)}}
  %0 = "mhlo.dynamic_gather"(%a, %b, %c) {dimension_numbers = #mhlo.gather<offset_dims = [1],
      collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>}
      : (tensor<9x8xf32>, tensor<4x1xi32>, tensor<2xi32>) -> tensor<4x8xf32>
  return
}

// -----

func.func @result_shape(%a: tensor<9x8xf32>, %b: tensor<4x1xi32>, %c: tensor<2xi32>) {
  // expected-error @+1 {{(C13)}}
  %0 = "mhlo.dynamic_gather"(%a, %b, %c) {dimension_numbers = #mhlo.gather<offset_dims = [1],
      collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>}
      : (tensor<9x8xf32>, tensor<4x1xi32>, tensor<2xi32>) -> tensor<5x8xf32>
  return
}

// -----

func.func @element_type(%a: tensor<9x8xf32>, %b: tensor<4x1xi32>, %c: tensor<2xi32>) {
  // expected-error @+1 {{(C14)}}
  %0 = "mhlo.dynamic_gather"(%a, %b, %c) {dimension_numbers = #mhlo.gather<offset_dims = [1],
      collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>}
      : (tensor<9x8xf32>, tensor<4x1xi32>, tensor<2xi32>) -> tensor<4x8xf16>
  return
}
