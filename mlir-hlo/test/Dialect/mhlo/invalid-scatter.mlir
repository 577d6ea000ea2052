// RUN: mlir-hlo-opt %s --split-input-file --verify-diagnostics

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

// -----

func.func @scatter_input_shapes(%a: tensor<9x8xf32>, %b: tensor<7x8xf32>, %c: tensor<4x1xi32>, %d: tensor<4x8xf32>, %e: tensor<4x8xf32>) {
  // expected-error @+1 {{(C1)}}
  %0:2 = "mhlo.scatter"(%a, %b, %c, %d, %e) ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>, %x2: tensor<f32>, %x3: tensor<f32>):
    mhlo.return %x2, %x3 : tensor<f32>, tensor<f32>
  }) {scatter_dimension_numbers = #mhlo.scatter<update_window_dims = [1], inserted_window_dims =
      [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>}
      : (tensor<9x8xf32>, tensor<7x8xf32>, tensor<4x1xi32>, tensor<4x8xf32>, tensor<4x8xf32>) -> (tensor<9x8xf32>, tensor<9x8xf32>)
  return
}

// -----

func.func @scatter_update_shapes(%a: tensor<9x8xf32>, %b: tensor<9x8xf32>, %c: tensor<4x1xi32>, %d: tensor<4x8xf32>, %e: tensor<4x7xf32>) {
  // expected-error @+1 {{(C3)}}
  %0:2 = "mhlo.scatter"(%a, %b, %c, %d, %e) ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>, %x2: tensor<f32>, %x3: tensor<f32>):
    mhlo.return %x2, %x3 : tensor<f32>, tensor<f32>
  }) {scatter_dimension_numbers = #mhlo.scatter<update_window_dims = [1], inserted_window_dims =
      [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>}
      : (tensor<9x8xf32>, tensor<9x8xf32>, tensor<4x1xi32>, tensor<4x8xf32>, tensor<4x7xf32>) -> (tensor<9x8xf32>, tensor<9x8xf32>)
  return
}

// -----

func.func @scatter_window_order(%a: tensor<9x8xf32>, %b: tensor<4x1xi32>, %c: tensor<4x8xf32>) {
  // expected-error @+1 {{(C7)}}
  %0 = "mhlo.scatter"(%a, %b, %c) ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    mhlo.return %x1 : tensor<f32>
  }) {scatter_dimension_numbers = #mhlo.scatter<update_window_dims = [1, 0],
      scatter_dims_to_operand_dims = [0], index_vector_dim = 1>}
      : (tensor<9x8xf32>, tensor<4x1xi32>, tensor<4x8xf32>) -> tensor<9x8xf32>
  return
}

// -----

func.func @scatter_window_range(%a: tensor<9x8xf32>, %b: tensor<4x1xi32>, %c: tensor<4x8xf32>) {
  // expected-error @+1 {{(C8)}}
  %0 = "mhlo.scatter"(%a, %b, %c) ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    mhlo.return %x1 : tensor<f32>
  }) {scatter_dimension_numbers = #mhlo.scatter<update_window_dims = [2], inserted_window_dims =
      [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>}
      : (tensor<9x8xf32>, tensor<4x1xi32>, tensor<4x8xf32>) -> tensor<9x8xf32>
  return
}

// -----

func.func @scatter_inserted_twice(%a: tensor<9x8xf32>, %b: tensor<4x1xi32>, %c: tensor<4x8xf32>) {
  // expected-error @+1 {{(C9)}}
  %0 = "mhlo.scatter"(%a, %b, %c) ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    mhlo.return %x1 : tensor<f32>
  }) {scatter_dimension_numbers = #mhlo.scatter<inserted_window_dims = [0, 0],
      scatter_dims_to_operand_dims = [0], index_vector_dim = 1>}
      : (tensor<9x8xf32>, tensor<4x1xi32>, tensor<4x8xf32>) -> tensor<9x8xf32>
  return
}

// -----

func.func @scatter_inserted_order(%a: tensor<9x8xf32>, %b: tensor<4x1xi32>, %c: tensor<4x8xf32>) {
  // expected-error @+1 {{(C10)}}
  %0 = "mhlo.scatter"(%a, %b, %c) ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    mhlo.return %x1 : tensor<f32>
  }) {scatter_dimension_numbers = #mhlo.scatter<inserted_window_dims = [1, 0],
      scatter_dims_to_operand_dims = [0], index_vector_dim = 1>}
      : (tensor<9x8xf32>, tensor<4x1xi32>, tensor<4x8xf32>) -> tensor<9x8xf32>
  return
}

// -----

func.func @scatter_inserted_range(%a: tensor<9x8xf32>, %b: tensor<4x1xi32>, %c: tensor<4x8xf32>) {
  // expected-error @+1 {{(C11)}}
  %0 = "mhlo.scatter"(%a, %b, %c) ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    mhlo.return %x1 : tensor<f32>
  }) {scatter_dimension_numbers = #mhlo.scatter<update_window_dims = [1], inserted_window_dims =
      [2], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>}
      : (tensor<9x8xf32>, tensor<4x1xi32>, tensor<4x8xf32>) -> tensor<9x8xf32>
  return
}

// -----

func.func @scatter_batching_order(%a: tensor<9x8xf32>, %b: tensor<4x1xi32>, %c: tensor<4x8xf32>) {
  // expected-error @+1 {{(C12)}}
  %0 = "mhlo.scatter"(%a, %b, %c) ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    mhlo.return %x1 : tensor<f32>
  }) {scatter_dimension_numbers = #mhlo.scatter<index_vector_dim = 2, input_batching_dims = [1,
      0], scatter_indices_batching_dims = [0, 1]>}
      : (tensor<9x8xf32>, tensor<4x1xi32>, tensor<4x8xf32>) -> tensor<9x8xf32>
  return
}

// -----

func.func @scatter_batching_range(%a: tensor<9x8xf32>, %b: tensor<4x1xi32>, %c: tensor<4x8xf32>) {
  // expected-error @+1 {{(C13)}}
  %0 = "mhlo.scatter"(%a, %b, %c) ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    mhlo.return %x1 : tensor<f32>
  }) {scatter_dimension_numbers = #mhlo.scatter<inserted_window_dims = [0],
      scatter_dims_to_operand_dims = [0], index_vector_dim = 1, input_batching_dims = [2],
      scatter_indices_batching_dims = [0]>}
      : (tensor<9x8xf32>, tensor<4x1xi32>, tensor<4x8xf32>) -> tensor<9x8xf32>
  return
}

// -----

func.func @scatter_indices_batched_twice(%a: tensor<9x8xf32>, %b: tensor<4x1xi32>, %c: tensor<4x8xf32>) {
  // expected-error @+1 {{(C14)}}
  %0 = "mhlo.scatter"(%a, %b, %c) ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    mhlo.return %x1 : tensor<f32>
  }) {scatter_dimension_numbers = #mhlo.scatter<index_vector_dim = 2, input_batching_dims = [0,
      1], scatter_indices_batching_dims = [0, 0]>}
      : (tensor<9x8xf32>, tensor<4x1xi32>, tensor<4x8xf32>) -> tensor<9x8xf32>
  return
}

// -----

func.func @scatter_indices_batching_range(%a: tensor<9x8xf32>, %b: tensor<4x1xi32>, %c: tensor<4x8xf32>) {
  // expected-error @+1 {{(C15)}}
  %0 = "mhlo.scatter"(%a, %b, %c) ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    mhlo.return %x1 : tensor<f32>
  }) {scatter_dimension_numbers = #mhlo.scatter<inserted_window_dims = [0],
      scatter_dims_to_operand_dims = [0], index_vector_dim = 1, input_batching_dims = [1],
      scatter_indices_batching_dims = [2]>}
      : (tensor<9x8xf32>, tensor<4x1xi32>, tensor<4x8xf32>) -> tensor<9x8xf32>
  return
}

// -----

func.func @scatter_batched_index_vector(%a: tensor<9x8xf32>, %b: tensor<4x1xi32>, %c: tensor<4x8xf32>) {
  // expected-error @+1 {{(C16)}}
  %0 = "mhlo.scatter"(%a, %b, %c) ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    mhlo.return %x1 : tensor<f32>
  }) {scatter_dimension_numbers = #mhlo.scatter<inserted_window_dims = [0],
      scatter_dims_to_operand_dims = [0], index_vector_dim = 1, input_batching_dims = [1],
      scatter_indices_batching_dims = [1]>}
      : (tensor<9x8xf32>, tensor<4x1xi32>, tensor<4x8xf32>) -> tensor<9x8xf32>
  return
}

// -----

func.func @scatter_batching_count(%a: tensor<9x8xf32>, %b: tensor<4x1xi32>, %c: tensor<4x8xf32>) {
  // expected-error @+1 {{(C17)}}
  %0 = "mhlo.scatter"(%a, %b, %c) ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    mhlo.return %x1 : tensor<f32>
  }) {scatter_dimension_numbers = #mhlo.scatter<inserted_window_dims = [0],
      scatter_dims_to_operand_dims = [0], index_vector_dim = 1, input_batching_dims = [1]>}
      : (tensor<9x8xf32>, tensor<4x1xi32>, tensor<4x8xf32>) -> tensor<9x8xf32>
  return
}

// -----

func.func @scatter_batch_extents(%a: tensor<9x8xf32>, %b: tensor<4x1xi32>, %c: tensor<4x8xf32>) {
  // expected-error @+1 {{(C18)}}
  %0 = "mhlo.scatter"(%a, %b, %c) ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    mhlo.return %x1 : tensor<f32>
  }) {scatter_dimension_numbers = #mhlo.scatter<inserted_window_dims = [0],
      scatter_dims_to_operand_dims = [0], index_vector_dim = 1, input_batching_dims = [1],
      scatter_indices_batching_dims = [0]>}
      : (tensor<9x8xf32>, tensor<4x1xi32>, tensor<4x8xf32>) -> tensor<9x8xf32>
  return
}

// -----

func.func @scatter_index_size(%a: tensor<9x8xf32>, %b: tensor<4x2xi32>, %c: tensor<4x8xf32>) {
  // expected-error @+1 {{(C19)}}
  %0 = "mhlo.scatter"(%a, %b, %c) ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    mhlo.return %x1 : tensor<f32>
  }) {scatter_dimension_numbers = #mhlo.scatter<update_window_dims = [1], inserted_window_dims =
      [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>}
      : (tensor<9x8xf32>, tensor<4x2xi32>, tensor<4x8xf32>) -> tensor<9x8xf32>
  return
}

// -----

func.func @scatter_indexed_twice(%a: tensor<9x8xf32>, %b: tensor<4x1xi32>, %c: tensor<4x8xf32>) {
  // expected-error @+1 {{(C20)}}
  %0 = "mhlo.scatter"(%a, %b, %c) ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    mhlo.return %x1 : tensor<f32>
  }) {scatter_dimension_numbers = #mhlo.scatter<update_window_dims = [1], inserted_window_dims =
      [0], scatter_dims_to_operand_dims = [0, 0], index_vector_dim = 1>}
      : (tensor<9x8xf32>, tensor<4x1xi32>, tensor<4x8xf32>) -> tensor<9x8xf32>
  return
}

// -----

func.func @scatter_indexed_range(%a: tensor<9x8xf32>, %b: tensor<4x1xi32>, %c: tensor<4x8xf32>) {
  // expected-error @+1 {{(C21)}}
  %0 = "mhlo.scatter"(%a, %b, %c) ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    mhlo.return %x1 : tensor<f32>
  }) {scatter_dimension_numbers = #mhlo.scatter<update_window_dims = [1], inserted_window_dims =
      [0], scatter_dims_to_operand_dims = [2], index_vector_dim = 1>}
      : (tensor<9x8xf32>, tensor<4x1xi32>, tensor<4x8xf32>) -> tensor<9x8xf32>
  return
}

// -----

func.func @scatter_index_vector_dim(%a: tensor<9x8xf32>, %b: tensor<4x1xi32>, %c: tensor<4x8xf32>) {
  // expected-error @+1 {{(C22)}}
  %0 = "mhlo.scatter"(%a, %b, %c) ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    mhlo.return %x1 : tensor<f32>
  }) {scatter_dimension_numbers = #mhlo.scatter<update_window_dims = [1], inserted_window_dims =
      [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 3>}
      : (tensor<9x8xf32>, tensor<4x1xi32>, tensor<4x8xf32>) -> tensor<9x8xf32>
  return
}
