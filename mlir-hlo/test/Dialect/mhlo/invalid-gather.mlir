// RUN: mlir-hlo-opt %s --split-input-file --verify-diagnostics

func.func @gather_rank(%a: tensor<9x8xf32>, %b: tensor<4x1xi32>) {
  // expected-error @+1 {{(C1)}}
  %0 = "mhlo.gather"(%a, %b) <{slice_sizes = array<i64: 1, 8>, dimension_numbers = #mhlo.gather<
      offset_dims = [1], start_index_map = [0], index_vector_dim = 1>}>
      : (tensor<9x8xf32>, tensor<4x1xi32>) -> tensor<4x8xf32>
  return
}

// -----

func.func @gather_index_vector_dim(%a: tensor<9x8xf32>, %b: tensor<4x1xi32>) {
  // expected-error @+1 {{(C2)}}
  %0 = "mhlo.gather"(%a, %b) <{slice_sizes = array<i64: 1, 8>, dimension_numbers = #mhlo.gather<
      offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 3>}>
      : (tensor<9x8xf32>, tensor<4x1xi32>) -> tensor<4x8xf32>
  return
}

// -----

func.func @gather_index_size(%a: tensor<9x8xf32>, %b: tensor<4x2xi32>) {
  // expected-error @+1 {{(C3), but got 2 and 1}}
  %0 = "mhlo.gather"(%a, %b) <{slice_sizes = array<i64: 1, 8>, dimension_numbers = #mhlo.gather<
      offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>}>
      : (tensor<9x8xf32>, tensor<4x2xi32>) -> tensor<4x8xf32>
  return
}

// -----

func.func @gather_offset_dims(%a: tensor<9x8xf32>, %b: tensor<4x1xi32>) {
  // expected-error @+1 {{(C5)}}
  %0 = "mhlo.gather"(%a, %b) <{slice_sizes = array<i64: 1, 8>, dimension_numbers = #mhlo.gather<
      offset_dims = [2], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>}>
      : (tensor<9x8xf32>, tensor<4x1xi32>) -> tensor<4x8xf32>
  return
}

// -----

func.func @gather_collapsed_dims(%a: tensor<9x8xf32>, %b: tensor<4x1xi32>) {
  // expected-error @+1 {{(C8)}}
  %0 = "mhlo.gather"(%a, %b) <{slice_sizes = array<i64: 1, 8>, dimension_numbers = #mhlo.gather<
      offset_dims = [1], collapsed_slice_dims = [2], start_index_map = [0], index_vector_dim = 1>}>
      : (tensor<9x8xf32>, tensor<4x1xi32>) -> tensor<4x8xf32>
  return
}

// -----

func.func @gather_collapsed_size(%a: tensor<9x8xf32>, %b: tensor<4x1xi32>) {
  // expected-error @+1 {{(C9)}}
  %0 = "mhlo.gather"(%a, %b) <{slice_sizes = array<i64: 2, 8>, dimension_numbers = #mhlo.gather<
      offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>}>
      : (tensor<9x8xf32>, tensor<4x1xi32>) -> tensor<4x8xf32>
  return
}

// -----

func.func @gather_batching_dims(%a: tensor<9x8xf32>, %b: tensor<4x1xi32>) {
  // expected-error @+1 {{(C15)}}
  %0 = "mhlo.gather"(%a, %b) <{slice_sizes = array<i64: 1, 1>, dimension_numbers = #mhlo.gather<
      collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1, start_indices_batching_dims = [1], operand_batching_dims = [1]>}>
      : (tensor<9x8xf32>, tensor<4x1xi32>) -> tensor<4xf32>
  return
}

// -----

func.func @gather_batch_extents(%a: tensor<9x8xf32>, %b: tensor<4x1xi32>) {
  // expected-error @+1 {{(C17), but got 4 and 8}}
  %0 = "mhlo.gather"(%a, %b) <{slice_sizes = array<i64: 1, 1>, dimension_numbers = #mhlo.gather<
      collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1, start_indices_batching_dims = [0], operand_batching_dims = [1]>}>
      : (tensor<9x8xf32>, tensor<4x1xi32>) -> tensor<4xf32>
  return
}

// -----

func.func @gather_index_map(%a: tensor<9x8xf32>, %b: tensor<4x1xi32>) {
  // expected-error @+1 {{(C19)}}
  %0 = "mhlo.gather"(%a, %b) <{slice_sizes = array<i64: 1, 8>, dimension_numbers = #mhlo.gather<
      offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [2], index_vector_dim = 1>}>
      : (tensor<9x8xf32>, tensor<4x1xi32>) -> tensor<4x8xf32>
  return
}

// -----

func.func @gather_size_count(%a: tensor<9x8xf32>, %b: tensor<4x1xi32>) {
  // expected-error @+1 {{(C20)}}
  %0 = "mhlo.gather"(%a, %b) <{slice_sizes = array<i64: 1>, dimension_numbers = #mhlo.gather<
      offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>}>
      : (tensor<9x8xf32>, tensor<4x1xi32>) -> tensor<4x8xf32>
  return
}

// -----

func.func @gather_negative_size(%a: tensor<9x8xf32>, %b: tensor<4x1xi32>) {
  // expected-error @+1 {{slice sizes that are not negative (C21)}}
  %0 = "mhlo.gather"(%a, %b) <{slice_sizes = array<i64: 1, -1>, dimension_numbers = #mhlo.gather<
      offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>}>
      : (tensor<9x8xf32>, tensor<4x1xi32>) -> tensor<4x8xf32>
  return
}

// -----

func.func @gather_size_fit(%a: tensor<9x8xf32>, %b: tensor<4x1xi32>) {
  // expected-error @+1 {{(C21), but got 9 and 8}}
  %0 = "mhlo.gather"(%a, %b) <{slice_sizes = array<i64: 1, 9>, dimension_numbers = #mhlo.gather<
      offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>}>
      : (tensor<9x8xf32>, tensor<4x1xi32>) -> tensor<4x8xf32>
  return
}

// -----

func.func @gather_from_nothing(%a: tensor<0x8xf32>, %b: tensor<4x1xi32>) {
  // expected-error @+1 {{(C21), but got 1 and 0}}
  %0 = "mhlo.gather"(%a, %b) <{slice_sizes = array<i64: 0, 8>, dimension_numbers = #mhlo.gather<
      offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>}>
      : (tensor<0x8xf32>, tensor<4x1xi32>) -> tensor<4x8xf32>
  return
}

// -----

func.func @gather_result(%a: tensor<9x8xf32>, %b: tensor<4x1xi32>) {
  // expected-error @+1 {{(C22)}}
  %0 = "mhlo.gather"(%a, %b) <{slice_sizes = array<i64: 1, 8>, dimension_numbers = #mhlo.gather<
      offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>}>
      : (tensor<9x8xf32>, tensor<4x1xi32>) -> tensor<4x7xf32>
  return
}

// -----

func.func @gather_offset_order(%a: tensor<9x8xf32>, %b: tensor<4x1xi32>) {
  // expected-error @+1 {{(C4)}}
  %0 = "mhlo.gather"(%a, %b) {slice_sizes = array<i64: 1, 8>, dimension_numbers =
      #mhlo.gather<offset_dims = [1, 0], start_index_map = [0], index_vector_dim = 1>}
      : (tensor<9x8xf32>, tensor<4x1xi32>) -> tensor<4x8xf32>
  return
}

// -----

func.func @gather_collapsed_twice(%a: tensor<9x8xf32>, %b: tensor<4x1xi32>) {
  // expected-error @+1 {{(C6)}}
  %0 = "mhlo.gather"(%a, %b) {slice_sizes = array<i64: 1, 8>, dimension_numbers =
      #mhlo.gather<collapsed_slice_dims = [0, 0], start_index_map = [0], index_vector_dim = 1>}
      : (tensor<9x8xf32>, tensor<4x1xi32>) -> tensor<4x8xf32>
  return
}

// -----

func.func @gather_collapsed_order(%a: tensor<9x8xf32>, %b: tensor<4x1xi32>) {
  // expected-error @+1 {{(C7)}}
  %0 = "mhlo.gather"(%a, %b) {slice_sizes = array<i64: 1, 8>, dimension_numbers =
      #mhlo.gather<collapsed_slice_dims = [1, 0], start_index_map = [0], index_vector_dim = 1>}
      : (tensor<9x8xf32>, tensor<4x1xi32>) -> tensor<4x8xf32>
  return
}

// -----

func.func @gather_batching_order(%a: tensor<9x8xf32>, %b: tensor<4x1xi32>) {
  // expected-error @+1 {{(C10)}}
  %0 = "mhlo.gather"(%a, %b) {slice_sizes = array<i64: 1, 8>, dimension_numbers =
      #mhlo.gather<index_vector_dim = 2, operand_batching_dims = [1, 0],
      start_indices_batching_dims = [0, 1]>}
      : (tensor<9x8xf32>, tensor<4x1xi32>) -> tensor<4x8xf32>
  return
}

// -----

func.func @gather_batching_range(%a: tensor<9x8xf32>, %b: tensor<4x1xi32>) {
  // expected-error @+1 {{(C11)}}
  %0 = "mhlo.gather"(%a, %b) {slice_sizes = array<i64: 1, 8>, dimension_numbers =
      #mhlo.gather<collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1,
      operand_batching_dims = [2], start_indices_batching_dims = [0]>}
      : (tensor<9x8xf32>, tensor<4x1xi32>) -> tensor<4x8xf32>
  return
}

// -----

func.func @gather_batching_size(%a: tensor<9x4xf32>, %b: tensor<4x1xi32>) {
  // expected-error @+1 {{(C12)}}
  %0 = "mhlo.gather"(%a, %b) {slice_sizes = array<i64: 1, 2>, dimension_numbers =
      #mhlo.gather<collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1,
      operand_batching_dims = [1], start_indices_batching_dims = [0]>}
      : (tensor<9x4xf32>, tensor<4x1xi32>) -> tensor<4xf32>
  return
}

// -----

func.func @gather_indices_batched_twice(%a: tensor<9x8xf32>, %b: tensor<4x1xi32>) {
  // expected-error @+1 {{(C13)}}
  %0 = "mhlo.gather"(%a, %b) {slice_sizes = array<i64: 1, 8>, dimension_numbers =
      #mhlo.gather<index_vector_dim = 2, operand_batching_dims = [0, 1],
      start_indices_batching_dims = [0, 0]>}
      : (tensor<9x8xf32>, tensor<4x1xi32>) -> tensor<4x8xf32>
  return
}

// -----

func.func @gather_indices_batching_range(%a: tensor<9x8xf32>, %b: tensor<4x1xi32>) {
  // expected-error @+1 {{(C14)}}
  %0 = "mhlo.gather"(%a, %b) {slice_sizes = array<i64: 1, 8>, dimension_numbers =
      #mhlo.gather<collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1,
      operand_batching_dims = [1], start_indices_batching_dims = [2]>}
      : (tensor<9x8xf32>, tensor<4x1xi32>) -> tensor<4x8xf32>
  return
}

// -----

func.func @gather_batching_count(%a: tensor<9x8xf32>, %b: tensor<4x1xi32>) {
  // expected-error @+1 {{(C16)}}
  %0 = "mhlo.gather"(%a, %b) {slice_sizes = array<i64: 1, 8>, dimension_numbers =
      #mhlo.gather<collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1,
      operand_batching_dims = [1]>} : (tensor<9x8xf32>, tensor<4x1xi32>) -> tensor<4x8xf32>
  return
}

// -----

func.func @gather_indexed_twice(%a: tensor<9x8xf32>, %b: tensor<4x1xi32>) {
  // expected-error @+1 {{(C18)}}
  %0 = "mhlo.gather"(%a, %b) {slice_sizes = array<i64: 1, 8>, dimension_numbers =
      #mhlo.gather<offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0, 0],
      index_vector_dim = 1>} : (tensor<9x8xf32>, tensor<4x1xi32>) -> tensor<4x8xf32>
  return
}

// -----

func.func @gather_element_type(%a: tensor<9x8xf32>, %b: tensor<4x1xi32>) {
  // expected-error @+1 {{(C23)}}
  %0 = "mhlo.gather"(%a, %b) {slice_sizes = array<i64: 1, 8>, dimension_numbers =
      #mhlo.gather<offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0],
      index_vector_dim = 1>} : (tensor<9x8xf32>, tensor<4x1xi32>) -> tensor<4x8xf16>
  return
}
