// A fusion that no line expects fails the test.
// RUN: mlir-hlo-opt %s --mhlo-fusion=attention | FileCheck %s --implicit-check-not=mhlo.fusion
// RUN: mlir-hlo-opt %s --mhlo-fusion | FileCheck %s --check-prefix=OFF

// OFF-NOT: mhlo.fusion attention

!m = tensor<2x8x8xf32>
!rows = tensor<2x8xf32>

// CHECK-LABEL: @any_function_of_a_row
// CHECK: %[[Y:.*]] = mhlo.fusion attention
// CHECK: mhlo.dot_general
// CHECK: mhlo.reduce
// CHECK: mhlo.divide
// CHECK: mhlo.dot_general
// CHECK: return %[[Y]]
func.func @any_function_of_a_row(%q: !m, %k: !m, %v: !m) -> !m {
  %zero = mhlo.constant dense<0.0> : tensor<f32>
  %s = mhlo.dot_general %q, %k, batching_dims = [0] x [0], contracting_dims = [2] x [1] : (!m, !m) -> !m
  %sum = mhlo.reduce(%s init: %zero) applies mhlo.add across dimensions = [2] : (!m, tensor<f32>) -> !rows
  %b = mhlo.broadcast_in_dim %sum, dims = [0, 1] : (!rows) -> !m
  %w = mhlo.divide %s, %b : !m
  %y = mhlo.dot_general %w, %v, batching_dims = [0] x [0], contracting_dims = [2] x [1] : (!m, !m) -> !m
  return %y : !m
}

// CHECK-LABEL: @scores_are_returned
// CHECK: mhlo.fusion contraction
// CHECK: mhlo.fusion row
// CHECK: mhlo.fusion contraction
func.func @scores_are_returned(%q: !m, %k: !m, %v: !m) -> (!m, !m) {
  %zero = mhlo.constant dense<0.0> : tensor<f32>
  %s = mhlo.dot_general %q, %k, batching_dims = [0] x [0], contracting_dims = [2] x [1] : (!m, !m) -> !m
  %sum = mhlo.reduce(%s init: %zero) applies mhlo.add across dimensions = [2] : (!m, tensor<f32>) -> !rows
  %b = mhlo.broadcast_in_dim %sum, dims = [0, 1] : (!rows) -> !m
  %w = mhlo.divide %s, %b : !m
  %y = mhlo.dot_general %w, %v, batching_dims = [0] x [0], contracting_dims = [2] x [1] : (!m, !m) -> !m
  return %y, %s : !m, !m
}

// CHECK-LABEL: @weights_are_returned
// CHECK: mhlo.fusion contraction
// CHECK: mhlo.fusion row
// CHECK: mhlo.fusion contraction
func.func @weights_are_returned(%q: !m, %k: !m, %v: !m) -> (!m, !m) {
  %zero = mhlo.constant dense<0.0> : tensor<f32>
  %s = mhlo.dot_general %q, %k, batching_dims = [0] x [0], contracting_dims = [2] x [1] : (!m, !m) -> !m
  %sum = mhlo.reduce(%s init: %zero) applies mhlo.add across dimensions = [2] : (!m, tensor<f32>) -> !rows
  %b = mhlo.broadcast_in_dim %sum, dims = [0, 1] : (!rows) -> !m
  %w = mhlo.divide %s, %b : !m
  %y = mhlo.dot_general %w, %v, batching_dims = [0] x [0], contracting_dims = [2] x [1] : (!m, !m) -> !m
  return %y, %w : !m, !m
}

// CHECK-LABEL: @weights_are_read_by_columns
// CHECK: mhlo.fusion contraction
// CHECK: mhlo.fusion row
// CHECK: mhlo.fusion contraction
func.func @weights_are_read_by_columns(%q: !m, %k: !m, %v: !m) -> !m {
  %zero = mhlo.constant dense<0.0> : tensor<f32>
  %s = mhlo.dot_general %q, %k, batching_dims = [0] x [0], contracting_dims = [2] x [1] : (!m, !m) -> !m
  %sum = mhlo.reduce(%s init: %zero) applies mhlo.add across dimensions = [2] : (!m, tensor<f32>) -> !rows
  %b = mhlo.broadcast_in_dim %sum, dims = [0, 1] : (!rows) -> !m
  %w = mhlo.divide %s, %b : !m
  %t = mhlo.transpose %w, dims = [0, 2, 1] : (!m) -> !m
  %y = mhlo.dot_general %t, %v, batching_dims = [0] x [0], contracting_dims = [2] x [1] : (!m, !m) -> !m
  return %y : !m
}

// CHECK-LABEL: @weights_are_both_operands
// CHECK: mhlo.fusion contraction
// CHECK: mhlo.fusion row
// CHECK: mhlo.fusion contraction
func.func @weights_are_both_operands(%q: !m, %k: !m) -> !m {
  %zero = mhlo.constant dense<0.0> : tensor<f32>
  %s = mhlo.dot_general %q, %k, batching_dims = [0] x [0], contracting_dims = [2] x [1] : (!m, !m) -> !m
  %sum = mhlo.reduce(%s init: %zero) applies mhlo.add across dimensions = [2] : (!m, tensor<f32>) -> !rows
  %b = mhlo.broadcast_in_dim %sum, dims = [0, 1] : (!rows) -> !m
  %w = mhlo.divide %s, %b : !m
  %y = mhlo.dot_general %w, %w, batching_dims = [0] x [0], contracting_dims = [2] x [1] : (!m, !m) -> !m
  return %y : !m
}

// CHECK-LABEL: @heads_are_too_large
// CHECK: mhlo.fusion contraction
// CHECK: mhlo.fusion row
// CHECK: mhlo.fusion contraction
func.func @heads_are_too_large(%q: tensor<2x8x257xf32>, %k: tensor<2x257x8xf32>, %v: !m) -> !m {
  %zero = mhlo.constant dense<0.0> : tensor<f32>
  %s = mhlo.dot_general %q, %k, batching_dims = [0] x [0], contracting_dims = [2] x [1] : (tensor<2x8x257xf32>, tensor<2x257x8xf32>) -> !m
  %sum = mhlo.reduce(%s init: %zero) applies mhlo.add across dimensions = [2] : (!m, tensor<f32>) -> !rows
  %b = mhlo.broadcast_in_dim %sum, dims = [0, 1] : (!rows) -> !m
  %w = mhlo.divide %s, %b : !m
  %y = mhlo.dot_general %w, %v, batching_dims = [0] x [0], contracting_dims = [2] x [1] : (!m, !m) -> !m
  return %y : !m
}
