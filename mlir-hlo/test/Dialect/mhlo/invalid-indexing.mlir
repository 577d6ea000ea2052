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
  // expected-error @+1 {{(C4, C5)}}
  %0 = "mhlo.gather"(%a, %b) <{slice_sizes = array<i64: 1, 8>, dimension_numbers = #mhlo.gather<
      offset_dims = [2], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>}>
      : (tensor<9x8xf32>, tensor<4x1xi32>) -> tensor<4x8xf32>
  return
}

// -----

func.func @gather_collapsed_dims(%a: tensor<9x8xf32>, %b: tensor<4x1xi32>) {
  // expected-error @+1 {{(C6-C8, C10, C11)}}
  %0 = "mhlo.gather"(%a, %b) <{slice_sizes = array<i64: 1, 8>, dimension_numbers = #mhlo.gather<
      offset_dims = [1], collapsed_slice_dims = [2], start_index_map = [0], index_vector_dim = 1>}>
      : (tensor<9x8xf32>, tensor<4x1xi32>) -> tensor<4x8xf32>
  return
}

// -----

func.func @gather_collapsed_size(%a: tensor<9x8xf32>, %b: tensor<4x1xi32>) {
  // expected-error @+1 {{(C9, C12)}}
  %0 = "mhlo.gather"(%a, %b) <{slice_sizes = array<i64: 2, 8>, dimension_numbers = #mhlo.gather<
      offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>}>
      : (tensor<9x8xf32>, tensor<4x1xi32>) -> tensor<4x8xf32>
  return
}

// -----

func.func @gather_batching_dims(%a: tensor<9x8xf32>, %b: tensor<4x1xi32>) {
  // expected-error @+1 {{(C13-C16)}}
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
  // expected-error @+1 {{(C18, C19)}}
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

func.func @scatter_rank(%a: tensor<9x8xf32>, %b: tensor<4x1xi32>, %c: tensor<4x8xf32>) {
  // expected-error @+1 {{(C2)}}
  %0 = "mhlo.scatter"(%a, %b, %c) <{scatter_dimension_numbers = #mhlo.scatter<
      update_window_dims = [1], inserted_window_dims = [], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>}> ({
  ^bb0(%old: tensor<f32>, %new: tensor<f32>):
    mhlo.return %new : tensor<f32>
  }) : (tensor<9x8xf32>, tensor<4x1xi32>, tensor<4x8xf32>) -> tensor<9x8xf32>
  return
}

// -----

func.func @scatter_update_rank(%a: tensor<9x8xf32>, %b: tensor<4x1xi32>, %c: tensor<4xf32>) {
  // expected-error @+1 {{one window of updates for each index (C4)}}
  %0 = "mhlo.scatter"(%a, %b, %c) <{scatter_dimension_numbers = #mhlo.scatter<
      update_window_dims = [1], inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>}> ({
  ^bb0(%old: tensor<f32>, %new: tensor<f32>):
    mhlo.return %new : tensor<f32>
  }) : (tensor<9x8xf32>, tensor<4x1xi32>, tensor<4xf32>) -> tensor<9x8xf32>
  return
}

// -----

func.func @scatter_update_count(%a: tensor<9x8xf32>, %b: tensor<4x1xi32>, %c: tensor<5x8xf32>) {
  // expected-error @+1 {{(C4), but got 5 and 4}}
  %0 = "mhlo.scatter"(%a, %b, %c) <{scatter_dimension_numbers = #mhlo.scatter<
      update_window_dims = [1], inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>}> ({
  ^bb0(%old: tensor<f32>, %new: tensor<f32>):
    mhlo.return %new : tensor<f32>
  }) : (tensor<9x8xf32>, tensor<4x1xi32>, tensor<5x8xf32>) -> tensor<9x8xf32>
  return
}

// -----

func.func @scatter_window_fit(%a: tensor<9x8xf32>, %b: tensor<4x1xi32>, %c: tensor<4x9xf32>) {
  // expected-error @+1 {{windows that fit in its inputs (C4)}}
  %0 = "mhlo.scatter"(%a, %b, %c) <{scatter_dimension_numbers = #mhlo.scatter<
      update_window_dims = [1], inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>}> ({
  ^bb0(%old: tensor<f32>, %new: tensor<f32>):
    mhlo.return %new : tensor<f32>
  }) : (tensor<9x8xf32>, tensor<4x1xi32>, tensor<4x9xf32>) -> tensor<9x8xf32>
  return
}

// -----

func.func @scatter_result_count(%a: tensor<9x8xf32>, %b: tensor<4x1xi32>, %c: tensor<4x8xf32>) {
  // expected-error @+1 {{(C5)}}
  %0:2 = "mhlo.scatter"(%a, %b, %c) <{scatter_dimension_numbers = #mhlo.scatter<
      update_window_dims = [1], inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>}> ({
  ^bb0(%old: tensor<f32>, %new: tensor<f32>):
    mhlo.return %new : tensor<f32>
  }) : (tensor<9x8xf32>, tensor<4x1xi32>, tensor<4x8xf32>) -> (tensor<9x8xf32>, tensor<9x8xf32>)
  return
}

// -----

func.func @scatter_update_type(%a: tensor<9x8xf32>, %b: tensor<4x1xi32>, %c: tensor<4x8xf16>) {
  // expected-error @+1 {{(C6)}}
  %0 = "mhlo.scatter"(%a, %b, %c) <{scatter_dimension_numbers = #mhlo.scatter<
      update_window_dims = [1], inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>}> ({
  ^bb0(%old: tensor<f32>, %new: tensor<f32>):
    mhlo.return %new : tensor<f32>
  }) : (tensor<9x8xf32>, tensor<4x1xi32>, tensor<4x8xf16>) -> tensor<9x8xf32>
  return
}

// -----

func.func @scatter_body(%a: tensor<9x8xf32>, %b: tensor<4x1xi32>, %c: tensor<4x8xf32>) {
  // expected-error @+1 {{(C23)}}
  %0 = "mhlo.scatter"(%a, %b, %c) <{scatter_dimension_numbers = #mhlo.scatter<
      update_window_dims = [1], inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>}> ({
  ^bb0(%old: tensor<i32>, %new: tensor<i32>):
    mhlo.return %new : tensor<i32>
  }) : (tensor<9x8xf32>, tensor<4x1xi32>, tensor<4x8xf32>) -> tensor<9x8xf32>
  return
}

// -----

func.func @scatter_result_shape(%a: tensor<9x8xf32>, %b: tensor<4x1xi32>, %c: tensor<4x8xf32>) {
  // expected-error @+1 {{(C24)}}
  %0 = "mhlo.scatter"(%a, %b, %c) <{scatter_dimension_numbers = #mhlo.scatter<
      update_window_dims = [1], inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>}> ({
  ^bb0(%old: tensor<f32>, %new: tensor<f32>):
    mhlo.return %new : tensor<f32>
  }) : (tensor<9x8xf32>, tensor<4x1xi32>, tensor<4x8xf32>) -> tensor<8x8xf32>
  return
}

// -----

func.func @scatter_result_type(%a: tensor<9x8xf32>, %b: tensor<4x1xi32>, %c: tensor<4x8xf32>) {
  // expected-error @+1 {{(C25)}}
  %0 = "mhlo.scatter"(%a, %b, %c) <{scatter_dimension_numbers = #mhlo.scatter<
      update_window_dims = [1], inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>}> ({
  ^bb0(%old: tensor<f32>, %new: tensor<f32>):
    mhlo.return %new : tensor<f32>
  }) : (tensor<9x8xf32>, tensor<4x1xi32>, tensor<4x8xf32>) -> tensor<9x8xf64>
  return
}
