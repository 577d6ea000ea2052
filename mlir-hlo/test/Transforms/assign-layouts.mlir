// RUN: mlir-hlo-opt %s --mhlo-assign-layouts='panel-bytes=128 vector-bytes=32' | FileCheck %s
// RUN: mlir-hlo-opt %s --mhlo-assign-layouts | FileCheck %s --check-prefix=UNPACKED

// UNPACKED-NOT: blocks

!x = tensor<1x3x8xf32>
!w = tensor<1x8x100xf32>
!y = tensor<1x3x100xf32>

// CHECK-LABEL: @weight_is_packed
// CHECK-SAME: (%[[X:[^:]*]]: {{.*}}, %[[W:[^:]*]]:
// CHECK-NEXT: %[[PACKED:.*]] = mhlo.copy %[[W]] {{.*}} order = [0, 2, 1], blocks = [2: 32]
// CHECK-NEXT: mhlo.dot_general %[[X]], %[[PACKED]],
func.func @weight_is_packed(%x: !x, %w: !w {mhlo.weight = "w"}) -> !y {
  %y = mhlo.dot_general %x, %w, batching_dims = [0] x [0], contracting_dims = [2] x [1] : (!x, !w) -> !y
  return %y : !y
}

// CHECK-LABEL: @narrow_weight_gets_one_vector
// CHECK-NEXT: mhlo.copy {{.*}} blocks = [2: 8]
func.func @narrow_weight_gets_one_vector(%x: !x, %w: tensor<1x8x2xf32> {mhlo.weight = "w"}) -> tensor<1x3x2xf32> {
  %y = mhlo.dot_general %x, %w, batching_dims = [0] x [0], contracting_dims = [2] x [1]
      : (!x, tensor<1x8x2xf32>) -> tensor<1x3x2xf32>
  return %y : tensor<1x3x2xf32>
}

// CHECK-LABEL: @input_is_not_packed
// CHECK-NOT: mhlo.copy
func.func @input_is_not_packed(%x: !x, %w: !w) -> !y {
  %y = mhlo.dot_general %x, %w, batching_dims = [0] x [0], contracting_dims = [2] x [1] : (!x, !w) -> !y
  return %y : !y
}

// CHECK-LABEL: @product_of_weights_is_not_packed
// CHECK-NOT: mhlo.copy
func.func @product_of_weights_is_not_packed(%x: !x {mhlo.weight = "x"}, %w: !w {mhlo.weight = "w"}) -> !y {
  %y = mhlo.dot_general %x, %w, batching_dims = [0] x [0], contracting_dims = [2] x [1] : (!x, !w) -> !y
  return %y : !y
}

// CHECK-LABEL: @heads_are_stored_joined
// CHECK-NEXT: %[[HEADS:.*]] = mhlo.dot_general
// CHECK-NEXT: %[[STORED:.*]] = mhlo.copy %[[HEADS]] {{.*}} order = [1, 0, 2]
// CHECK-NEXT: mhlo.transpose %[[STORED]],
func.func @heads_are_stored_joined(%p: tensor<2x3x8xf32>, %v: tensor<2x8x4xf32>) -> tensor<3x8xf32> {
  %heads = mhlo.dot_general %p, %v, batching_dims = [0] x [0], contracting_dims = [2] x [1]
      : (tensor<2x3x8xf32>, tensor<2x8x4xf32>) -> tensor<2x3x4xf32>
  %t = mhlo.transpose %heads, dims = [1, 0, 2] : (tensor<2x3x4xf32>) -> tensor<3x2x4xf32>
  %y = mhlo.reshape %t : (tensor<3x2x4xf32>) -> tensor<3x8xf32>
  return %y : tensor<3x8xf32>
}

// CHECK-LABEL: @input_is_not_stored_again
// CHECK-NOT: mhlo.copy
func.func @input_is_not_stored_again(%heads: tensor<2x3x4xf32>) -> tensor<3x8xf32> {
  %t = mhlo.transpose %heads, dims = [1, 0, 2] : (tensor<2x3x4xf32>) -> tensor<3x2x4xf32>
  %y = mhlo.reshape %t : (tensor<3x2x4xf32>) -> tensor<3x8xf32>
  return %y : tensor<3x8xf32>
}

// CHECK-LABEL: @left_operand_is_straightened
// CHECK-NEXT: %[[T:.*]] = mhlo.transpose
// CHECK-NEXT: %[[ROWS:.*]] = mhlo.copy %[[T]]
// CHECK-NEXT: mhlo.dot_general %[[ROWS]],
func.func @left_operand_is_straightened(%x: tensor<1x8x3xf32>, %w: tensor<1x8x128xf32>) -> tensor<1x3x128xf32> {
  %t = mhlo.transpose %x, dims = [0, 2, 1] : (tensor<1x8x3xf32>) -> !x
  %y = mhlo.dot_general %t, %w, batching_dims = [0] x [0], contracting_dims = [2] x [1]
      : (!x, tensor<1x8x128xf32>) -> tensor<1x3x128xf32>
  return %y : tensor<1x3x128xf32>
}

// CHECK-LABEL: @few_columns_read_it_in_place
// CHECK-NOT: mhlo.copy
func.func @few_columns_read_it_in_place(%x: tensor<1x8x3xf32>, %w: tensor<1x8x100xf32>) -> tensor<1x3x100xf32> {
  %t = mhlo.transpose %x, dims = [0, 2, 1] : (tensor<1x8x3xf32>) -> !x
  %y = mhlo.dot_general %t, %w, batching_dims = [0] x [0], contracting_dims = [2] x [1]
      : (!x, tensor<1x8x100xf32>) -> tensor<1x3x100xf32>
  return %y : tensor<1x3x100xf32>
}

// CHECK-LABEL: @matrix_from_outside_a_loop_is_packed
// CHECK-SAME: %[[W:[^:]*]]: tensor<1x8x100xf32>)
// CHECK:      mhlo.copy %[[W]] {{.*}} blocks = [2: 32]
// CHECK-NOT:  mhlo.copy
func.func @matrix_from_outside_a_loop_is_packed(%n: index, %x: !x, %y: !y, %w: !w) -> !y {
  %0:3 = scf.for %k = %n to %n step %n iter_args(%state = %w, %a = %y, %b = %y) -> (!w, !y, !y) {
    %c = mhlo.dot_general %x, %w, batching_dims = [0] x [0], contracting_dims = [2] x [1] : (!x, !w) -> !y
    %d = mhlo.dot_general %x, %state, batching_dims = [0] x [0], contracting_dims = [2] x [1] : (!x, !w) -> !y
    scf.yield %state, %c, %d : !w, !y, !y
  }
  return %0#1 : !y
}
