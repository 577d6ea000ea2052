// A fusion that no line expects fails the test.
// RUN: mlir-hlo-opt %s --mhlo-fusion --split-input-file --verify-diagnostics | FileCheck %s --implicit-check-not=mhlo.fusion

!scalar = tensor<f32>
!vector = tensor<8xf32>
!matrix = tensor<8x8xf32>
!batch = tensor<1x8x8xf32>
!symbolic = tensor<?x?xf32, #mhlo.shape<[s3, s7]>>

// CHECK-LABEL: @a_view_is_not_stored_across_a_call
// CHECK: %[[Y:.*]] = mhlo.fusion loop ins(%arg0 :
// CHECK: %[[Z:.*]] = mhlo.library_call <"some", "call", {}>(%[[Y]])
// CHECK: mhlo.fusion loop ins(%[[Z]], %arg1 :
func.func @a_view_is_not_stored_across_a_call(%x: !matrix, %bias: !vector) -> !matrix {
  %wide = mhlo.broadcast_in_dim %bias, dims = [1] : (!vector) -> !matrix
  %y = mhlo.tanh %x : !matrix
  %z = mhlo.library_call <"some", "call", {}>(%y) : (!matrix) -> !matrix
  %sum = mhlo.add %z, %wide : !matrix
  return %sum : !matrix
}

// CHECK-LABEL: @elementwise_chain
// CHECK-SAME: (%[[X:[^:]*]]:
// CHECK: %[[Y:.*]] = mhlo.fusion loop ins(%[[X]] :
// CHECK: %[[E:.*]] = mhlo.exponential
// CHECK: %[[N:.*]] = mhlo.negate %[[E]]
// CHECK: mhlo.return %[[N]]
// CHECK: return %[[Y]]
func.func @elementwise_chain(%x: !vector) -> !vector {
  %e = mhlo.exponential %x : !vector
  %y = mhlo.negate %e : !vector
  return %y : !vector
}

// CHECK-LABEL: @symbols_are_renumbered
// CHECK: %[[M:.*]] = mhlo.extent s3
// CHECK: %[[N:.*]] = mhlo.extent s7
// CHECK: mhlo.fusion loop {{.*}} symbols(%[[M]], %[[N]])
// CHECK: mhlo.negate {{.*}}[s0, s1]
func.func @symbols_are_renumbered(%x: !symbolic) -> !symbolic {
  %y = mhlo.negate %x : !symbolic
  return %y : !symbolic
}

// CHECK-LABEL: @views_are_copied
// CHECK-SAME: (%[[X:[^:]*]]:
// CHECK: mhlo.fusion loop ins(%[[X]] :
// CHECK: mhlo.transpose
// CHECK: mhlo.exponential
// CHECK: mhlo.fusion loop ins(%[[X]] :
// CHECK: mhlo.transpose
// CHECK: mhlo.tanh
func.func @views_are_copied(%x: !matrix) -> (!matrix, !matrix) {
  %t = mhlo.transpose %x, dims = [1, 0] : (!matrix) -> !matrix
  %a = mhlo.exponential %t : !matrix
  %b = mhlo.tanh %t : !matrix
  return %a, %b : !matrix, !matrix
}

// CHECK-LABEL: @cheap_op_is_repeated
// CHECK: mhlo.fusion loop
// CHECK: mhlo.negate
// CHECK: mhlo.broadcast_in_dim
func.func @cheap_op_is_repeated(%x: !vector) -> !matrix {
  %n = mhlo.negate %x : !vector
  %y = mhlo.broadcast_in_dim %n, dims = [0] : (!vector) -> !matrix
  return %y : !matrix
}

// CHECK-LABEL: @costly_op_is_stored
// CHECK: %[[E:.*]] = mhlo.fusion loop
// CHECK: mhlo.exponential
// CHECK: mhlo.fusion loop ins(%[[E]] :
// CHECK: mhlo.broadcast_in_dim
func.func @costly_op_is_stored(%x: !vector) -> !matrix {
  %e = mhlo.exponential %x : !vector
  %y = mhlo.broadcast_in_dim %e, dims = [0] : (!vector) -> !matrix
  return %y : !matrix
}

// CHECK-LABEL: @reductions_over_the_same_rows
// CHECK: mhlo.fusion row
// CHECK: applies mhlo.maximum
// CHECK: mhlo.exponential
// CHECK: applies mhlo.add
// CHECK: %[[Y:.*]] = mhlo.divide
// CHECK-NEXT: mhlo.return %[[Y]] :
func.func @reductions_over_the_same_rows(%x: !matrix, %init: !scalar) -> !matrix {
  %max = mhlo.reduce(%x init: %init) applies mhlo.maximum across dimensions = [1] : (!matrix, !scalar) -> !vector
  %maxima = mhlo.broadcast_in_dim %max, dims = [0] : (!vector) -> !matrix
  %shifted = mhlo.subtract %x, %maxima : !matrix
  %e = mhlo.exponential %shifted : !matrix
  %sum = mhlo.reduce(%e init: %init) applies mhlo.add across dimensions = [1] : (!matrix, !scalar) -> !vector
  %sums = mhlo.broadcast_in_dim %sum, dims = [0] : (!vector) -> !matrix
  %y = mhlo.divide %e, %sums : !matrix
  return %y : !matrix
}

// CHECK-LABEL: @row_fusion_stores_a_producer
// CHECK: %{{.*}}:2 = mhlo.fusion row
// CHECK: %[[E:.*]] = mhlo.exponential
// CHECK: %[[SUM:.*]] = mhlo.reduce(%[[E]] init
// CHECK: mhlo.return %[[SUM]], %[[E]]
func.func @row_fusion_stores_a_producer(%x: !matrix, %init: !scalar) -> (!matrix, !vector) {
  %e = mhlo.exponential %x : !matrix
  %sum = mhlo.reduce(%e init: %init) applies mhlo.add across dimensions = [1] : (!matrix, !scalar) -> !vector
  return %e, %sum : !matrix, !vector
}

// Each row of the result reads the sums of all rows.
// CHECK-LABEL: @read_across_rows
// CHECK: %[[SUM:.*]] = mhlo.fusion row
// CHECK: mhlo.fusion loop ins({{.*}}%[[SUM]]
// CHECK: mhlo.broadcast_in_dim
// CHECK: mhlo.divide
func.func @read_across_rows(%x: !matrix, %init: !scalar) -> !matrix {
  %sum = mhlo.reduce(%x init: %init) applies mhlo.add across dimensions = [1] : (!matrix, !scalar) -> !vector
  %sums = mhlo.broadcast_in_dim %sum, dims = [1] : (!vector) -> !matrix
  %y = mhlo.divide %x, %sums : !matrix
  return %y : !matrix
}

// The difference stays in its row, but also needs what is made of all rows.
// CHECK-LABEL: @cycle_through_another_op
// CHECK: %[[SUM:.*]] = mhlo.fusion row
// CHECK: mhlo.fusion loop ins(%[[SUM]] :
// CHECK: mhlo.reverse
// CHECK: mhlo.subtract
func.func @cycle_through_another_op(%x: !matrix, %init: !scalar) -> !vector {
  %sum = mhlo.reduce(%x init: %init) applies mhlo.add across dimensions = [1] : (!matrix, !scalar) -> !vector
  %reversed = mhlo.reverse %sum, dims = [0] : !vector
  %y = mhlo.subtract %sum, %reversed : !vector
  return %y : !vector
}

// The row fusion cannot store the exponential, which the columns need before it.
// CHECK-LABEL: @cycle_through_another_fusion
// CHECK: %[[E:.*]] = mhlo.fusion loop
// CHECK: %[[COLUMNS:.*]] = mhlo.fusion column ins(%[[E]],
// CHECK: mhlo.fusion row ins(%[[E]], %[[COLUMNS]],
func.func @cycle_through_another_fusion(%x: !matrix, %init: !scalar) -> !vector {
  %e = mhlo.exponential %x : !matrix
  %columns = mhlo.reduce(%e init: %init) applies mhlo.add across dimensions = [0] : (!matrix, !scalar) -> !vector
  %sums = mhlo.broadcast_in_dim %columns, dims = [1] : (!vector) -> !matrix
  %shares = mhlo.divide %e, %sums : !matrix
  %y = mhlo.reduce(%shares init: %init) applies mhlo.add across dimensions = [1] : (!matrix, !scalar) -> !vector
  return %y : !vector
}

// CHECK-LABEL: @column_takes_producers_and_consumers
// CHECK: mhlo.fusion column
// CHECK: mhlo.abs
// CHECK: mhlo.reduce
// CHECK: mhlo.sqrt
func.func @column_takes_producers_and_consumers(%x: !matrix, %init: !scalar) -> !vector {
  %a = mhlo.abs %x : !matrix
  %sum = mhlo.reduce(%a init: %init) applies mhlo.add across dimensions = [0] : (!matrix, !scalar) -> !vector
  %y = mhlo.sqrt %sum : !vector
  return %y : !vector
}

// CHECK-LABEL: @contraction_takes_views_and_an_epilogue
// CHECK: mhlo.fusion contraction
// CHECK: mhlo.transpose
// CHECK: mhlo.dot_general
// CHECK: mhlo.tanh
func.func @contraction_takes_views_and_an_epilogue(%x: !batch, %w: !batch) -> !batch {
  %t = mhlo.transpose %w, dims = [0, 2, 1] : (!batch) -> !batch
  %c = mhlo.dot_general %x, %t, batching_dims = [0] x [0], contracting_dims = [2] x [1] : (!batch, !batch) -> !batch
  %y = mhlo.tanh %c : !batch
  return %y : !batch
}

// CHECK-LABEL: @arithmetic_before_a_contraction_is_stored
// CHECK: %[[N:.*]] = mhlo.fusion loop
// CHECK: mhlo.fusion contraction ins(%[[N]],
func.func @arithmetic_before_a_contraction_is_stored(%x: !batch, %w: !batch) -> !batch {
  %n = mhlo.negate %x : !batch
  %y = mhlo.dot_general %n, %w, batching_dims = [0] x [0], contracting_dims = [2] x [1] : (!batch, !batch) -> !batch
  return %y : !batch
}

// CHECK-LABEL: @host_code_ends_a_fusion
// CHECK: %[[N:.*]] = mhlo.fusion loop
// CHECK: tensor.extract %[[N]]
// CHECK: mhlo.fusion loop ins(%[[N]] :
func.func @host_code_ends_a_fusion(%x: !scalar) -> (f32, !scalar) {
  %n = mhlo.negate %x : !scalar
  %read = tensor.extract %n[] : !scalar
  %y = mhlo.abs %n : !scalar
  return %read, %y : f32, !scalar
}

// -----

// CHECK-LABEL: @not_normalized
// CHECK: mhlo.fusion contraction
func.func @not_normalized(%x: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %y = mhlo.dot_general %x, %x, contracting_dims = [1] x [0] : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  return %y : tensor<2x2xf32>
}

// -----

func.func private @other(tensor<?xf32>) -> tensor<?xf32>

// Each side of the call gets symbols of its own.
// CHECK-LABEL: @not_imported
// CHECK:      mhlo.symbol s0
// CHECK:      mhlo.require
// CHECK:      mhlo.fusion loop
// CHECK:        mhlo.add {{.*}} {my.note}
// CHECK-NEXT:   mhlo.tanh
// CHECK:      %[[OTHER:.*]] = call @other(%{{.*}}) : (tensor<?xf32>) -> tensor<?xf32>
// CHECK:      scf.if
// CHECK:        tensor.dim %[[OTHER]]
// CHECK-NEXT:   mhlo.symbol s2
// CHECK:        mhlo.fusion loop
// CHECK:          mhlo.negate
// CHECK-NEXT:     mhlo.abs
func.func @not_imported(%x: tensor<?xf32>, %y: tensor<?xf32>, %more: i1) -> tensor<?xf32> {
  %sum = mhlo.add %x, %y {my.note} : tensor<?xf32>
  %t = mhlo.tanh %sum : tensor<?xf32>
  %other = call @other(%t) : (tensor<?xf32>) -> tensor<?xf32>
  %z = scf.if %more -> tensor<?xf32> {
    %n = mhlo.negate %other : tensor<?xf32>
    %a = mhlo.abs %n : tensor<?xf32>
    scf.yield %a : tensor<?xf32>
  } else {
    scf.yield %other : tensor<?xf32>
  }
  return %z : tensor<?xf32>
}

// CHECK-LABEL: @shape_of_index
// CHECK:      mhlo.fusion row
// CHECK:        mhlo.reduce
// CHECK:        mhlo.divide
func.func @shape_of_index(%x: tensor<?x?xf32>) -> tensor<?x?xf32> {
  %zero = mhlo.constant dense<0.0> : tensor<f32>
  %sum = mhlo.reduce(%x init: %zero) applies mhlo.add across dimensions = [1] : (tensor<?x?xf32>, tensor<f32>) -> tensor<?xf32>
  %shape = shape.shape_of %x : tensor<?x?xf32> -> tensor<?xindex>
  %wide = mhlo.dynamic_broadcast_in_dim %sum, %shape, dims = [0] : (tensor<?xf32>, tensor<?xindex>) -> tensor<?x?xf32>
  %y = mhlo.divide %x, %wide : tensor<?x?xf32>
  return %y : tensor<?x?xf32>
}

// CHECK-LABEL: @left_outside
// CHECK-NEXT: mhlo.add
// CHECK-NEXT: mhlo.einsum
func.func @left_outside(%z: tensor<?xcomplex<f32>>, %x: tensor<?xf32>) -> (tensor<?xcomplex<f32>>, tensor<f32>) {
  %sum = mhlo.add %z, %z : tensor<?xcomplex<f32>>
  %dot = mhlo.einsum %x, %x, config = "i,i->" : (tensor<?xf32>, tensor<?xf32>) -> tensor<f32>
  return %sum, %dot : tensor<?xcomplex<f32>>, tensor<f32>
}

// -----

// The loop's kernel repeats the row itself.
// CHECK-LABEL: @broadcast_into_loop
// CHECK-NEXT: scf.for
// CHECK-NEXT:   mhlo.fusion loop
// CHECK:          mhlo.broadcast_in_dim
// CHECK-NEXT:     mhlo.add
func.func @broadcast_into_loop(%n: index, %x: tensor<9x4xf32>, %row: tensor<4xf32>)
    -> tensor<9x4xf32> {
  %rows = mhlo.broadcast_in_dim %row, dims = [1] : (tensor<4xf32>) -> tensor<9x4xf32>
  %0 = scf.for %i = %n to %n step %n iter_args(%a = %x) -> tensor<9x4xf32> {
    %b = mhlo.add %a, %rows : tensor<9x4xf32>
    scf.yield %b : tensor<9x4xf32>
  }
  return %0 : tensor<9x4xf32>
}

// -----

func.func @reducer_is_not_elementwise(%x: tensor<8xf32>, %init: tensor<f32>) {
  %y = mhlo.reduce(%x init: %init) across dimensions = [0] : (tensor<8xf32>, tensor<f32>) -> tensor<f32>
    reducer(%a: tensor<f32>, %b: tensor<f32>) {
    // expected-error @+1 {{is not supported in the body of mhlo.reduce}}
    %pair = mhlo.broadcast_in_dim %a, dims = [] : (tensor<f32>) -> tensor<2xf32>
    mhlo.return %b : tensor<f32>
  }
  return
}
