// RUN: mlir-hlo-opt %s --mhlo-legalize-gather-to-torch-index-select --verify-diagnostics \
// RUN:   | FileCheck %s

// CHECK-LABEL: @rows
// CHECK-NEXT: "mhlo.torch_index_select"(%arg0, %arg1) <{batch_dims = 0 : i64, dim = 0 : i64}> {user.note}
func.func @rows(%x: tensor<?x8xf32>, %ids: tensor<?x2xi32>) {
  %0 = "mhlo.gather"(%x, %ids) <{
    dimension_numbers = #mhlo.gather<offset_dims = [2], collapsed_slice_dims = [0],
        start_index_map = [0], index_vector_dim = 2>,
    slice_sizes = array<i64: 1, 8>
  }> {user.note} : (tensor<?x8xf32>, tensor<?x2xi32>) -> tensor<?x2x8xf32>
  return
}

// CHECK-LABEL: @columns_by_vectors
// CHECK-NEXT: %[[IDS:.*]] = mhlo.reshape %arg1 {{.*}} -> tensor<5xi32>
// CHECK-NEXT: "mhlo.torch_index_select"(%arg0, %[[IDS]]) <{batch_dims = 0 : i64, dim = 1 : i64}>
func.func @columns_by_vectors(%x: tensor<3x?xf32>, %ids: tensor<5x1xi32>) {
  %0 = "mhlo.gather"(%x, %ids) <{
    dimension_numbers = #mhlo.gather<offset_dims = [0], collapsed_slice_dims = [1],
        start_index_map = [1], index_vector_dim = 1>,
    slice_sizes = array<i64: 3, 1>
  }> : (tensor<3x?xf32>, tensor<5x1xi32>) -> tensor<3x5xf32>
  return
}

// CHECK-LABEL: @batch
// CHECK-NEXT: "mhlo.torch_index_select"(%arg0, %arg1) <{batch_dims = 1 : i64, dim = 1 : i64}>
func.func @batch(%x: tensor<?x9x8xf32>, %ids: tensor<?x2xi32>) {
  %0 = "mhlo.gather"(%x, %ids) <{
    dimension_numbers = #mhlo.gather<offset_dims = [2], collapsed_slice_dims = [1],
        operand_batching_dims = [0], start_indices_batching_dims = [0],
        start_index_map = [1], index_vector_dim = 2>,
    slice_sizes = array<i64: 1, 1, 8>
  }> : (tensor<?x9x8xf32>, tensor<?x2xi32>) -> tensor<?x2x8xf32>
  return
}

// CHECK-LABEL: @slice_may_be_partial
// CHECK-NEXT: "mhlo.gather"
func.func @slice_may_be_partial(%x: tensor<9x?xf32>, %ids: tensor<5xi32>) {
  // expected-remark @+1 {{its slices are not proven whole}}
  %0 = "mhlo.gather"(%x, %ids) <{
    dimension_numbers = #mhlo.gather<offset_dims = [1], collapsed_slice_dims = [0],
        start_index_map = [0], index_vector_dim = 1>,
    slice_sizes = array<i64: 1, 8>
  }> : (tensor<9x?xf32>, tensor<5xi32>) -> tensor<5x8xf32>
  return
}

// CHECK-LABEL: @transposed
// CHECK-NEXT: "mhlo.gather"
func.func @transposed(%x: tensor<9x8xf32>, %ids: tensor<8xi32>) {
  // expected-remark @+1 {{the dimensions of its indices are not where the indexed one was}}
  %0 = "mhlo.gather"(%x, %ids) <{
    dimension_numbers = #mhlo.gather<offset_dims = [0], collapsed_slice_dims = [0],
        start_index_map = [0], index_vector_dim = 1>,
    slice_sizes = array<i64: 1, 8>
  }> : (tensor<9x8xf32>, tensor<8xi32>) -> tensor<8x8xf32>
  return
}

// CHECK-LABEL: @two_components
// CHECK-NEXT: "mhlo.gather"
func.func @two_components(%x: tensor<9x8xf32>, %ids: tensor<5x2xi32>) {
  // expected-remark @+1 {{it does not index and collapse just one dimension}}
  %0 = "mhlo.gather"(%x, %ids) <{
    dimension_numbers = #mhlo.gather<offset_dims = [1], collapsed_slice_dims = [0],
        start_index_map = [0, 1], index_vector_dim = 1>,
    slice_sizes = array<i64: 1, 8>
  }> : (tensor<9x8xf32>, tensor<5x2xi32>) -> tensor<5x8xf32>
  return
}

// CHECK-LABEL: @batch_last
// CHECK-NEXT: "mhlo.gather"
func.func @batch_last(%x: tensor<9x5x2xf32>, %ids: tensor<5xi32>) {
  // expected-remark @+1 {{its batching dimensions do not come first}}
  %0 = "mhlo.gather"(%x, %ids) <{
    dimension_numbers = #mhlo.gather<offset_dims = [1], collapsed_slice_dims = [0],
        operand_batching_dims = [1], start_indices_batching_dims = [0],
        start_index_map = [0], index_vector_dim = 1>,
    slice_sizes = array<i64: 1, 1, 2>
  }> : (tensor<9x5x2xf32>, tensor<5xi32>) -> tensor<5x2xf32>
  return
}
