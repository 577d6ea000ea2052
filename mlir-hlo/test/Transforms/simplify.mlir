// RUN: mlir-hlo-opt %s --mhlo-simplify | FileCheck %s

!mn = tensor<?x?xf32, #mhlo.shape<[s0, s1]>>
!nm = tensor<?x?xf32, #mhlo.shape<[s1, s0]>>
!nn = tensor<?x?xf32, #mhlo.shape<[s1, s1]>>

// CHECK-LABEL: @identities_go
// CHECK-SAME: (%[[X:[^:]*]]:
// CHECK-NEXT: return %[[X]]
func.func @identities_go(%x: !mn) -> !mn {
  %a = mhlo.broadcast_in_dim %x, dims = [0, 1] : (!mn) -> !mn
  %b = mhlo.convert %a : (!mn) -> !mn
  %c = mhlo.reshape %b : (!mn) -> !mn
  %d = mhlo.transpose %c, dims = [0, 1] : (!mn) -> !mn
  return %d : !mn
}

// CHECK-LABEL: @reshape_to_other_symbols_stays
// CHECK-NEXT: mhlo.reshape
func.func @reshape_to_other_symbols_stays(%x: !mn) -> !nm {
  %y = mhlo.reshape %x : (!mn) -> !nm
  return %y : !nm
}

// CHECK-LABEL: @turning_a_square_stays
// CHECK-NEXT: mhlo.transpose
// CHECK-NEXT: mhlo.broadcast_in_dim
func.func @turning_a_square_stays(%x: !nn) -> (!nn, !nn) {
  %a = mhlo.transpose %x, dims = [1, 0] : (!nn) -> !nn
  %b = mhlo.broadcast_in_dim %x, dims = [1, 0] : (!nn) -> !nn
  return %a, %b : !nn, !nn
}

// CHECK-LABEL: @rounding_stays
// CHECK-COUNT-2: mhlo.convert
func.func @rounding_stays(%x: tensor<4xf32>) -> tensor<4xf32> {
  %a = mhlo.convert %x : (tensor<4xf32>) -> tensor<4xf16>
  %b = mhlo.convert %a : (tensor<4xf16>) -> tensor<4xf32>
  return %b : tensor<4xf32>
}

// CHECK-LABEL: @transposes_merge
// CHECK-SAME: (%[[X:[^:]*]]:
// CHECK-NEXT: %[[Y:.*]] = mhlo.transpose %[[X]], dims = [1, 2, 0]
// CHECK-NEXT: return %[[Y]]
func.func @transposes_merge(%x: tensor<2x3x4xf32>) -> tensor<3x4x2xf32> {
  %a = mhlo.transpose %x, dims = [1, 0, 2] : (tensor<2x3x4xf32>) -> tensor<3x2x4xf32>
  %b = mhlo.transpose %a, dims = [0, 2, 1] : (tensor<3x2x4xf32>) -> tensor<3x4x2xf32>
  return %b : tensor<3x4x2xf32>
}

// CHECK-LABEL: @broadcasts_merge
// CHECK-SAME: (%[[X:[^:]*]]:
// CHECK-NEXT: %[[Y:.*]] = mhlo.broadcast_in_dim %[[X]], dims = [2]
// CHECK-NEXT: return %[[Y]]
func.func @broadcasts_merge(%x: tensor<4xf32>) -> tensor<2x3x4xf32> {
  %a = mhlo.broadcast_in_dim %x, dims = [1] : (tensor<4xf32>) -> tensor<2x4xf32>
  %b = mhlo.broadcast_in_dim %a, dims = [0, 2] : (tensor<2x4xf32>) -> tensor<2x3x4xf32>
  return %b : tensor<2x3x4xf32>
}

// CHECK-LABEL: @reshapes_merge
// CHECK-SAME: (%[[X:[^:]*]]:
// CHECK-NEXT: %[[Y:.*]] = mhlo.reshape %[[X]] : (tensor<12xf32>) -> tensor<4x3xf32>
// CHECK-NEXT: return %[[Y]]
func.func @reshapes_merge(%x: tensor<12xf32>) -> tensor<4x3xf32> {
  %a = mhlo.broadcast_in_dim %x, dims = [1] : (tensor<12xf32>) -> tensor<1x12xf32>
  %b = mhlo.reshape %a : (tensor<1x12xf32>) -> tensor<2x6xf32>
  %c = mhlo.reshape %b : (tensor<2x6xf32>) -> tensor<4x3xf32>
  return %c : tensor<4x3xf32>
}

// CHECK-LABEL: @maximum_with_the_lowest_goes
// CHECK-SAME: (%[[X:[^:]*]]:
// CHECK-NEXT: return %[[X]], %[[X]]
func.func @maximum_with_the_lowest_goes(%x: !mn) -> (!mn, !mn) {
  %scalar = mhlo.constant dense<0xFF800000> : tensor<f32>
  %lowest = mhlo.broadcast_in_dim %scalar, dims = [] : (tensor<f32>) -> !mn
  %a = mhlo.maximum %x, %lowest : !mn
  %b = mhlo.maximum %lowest, %x : !mn
  return %a, %b : !mn, !mn
}

// CHECK-LABEL: @other_maxima_stay
// CHECK-COUNT-2: mhlo.maximum
func.func @other_maxima_stay(%x: tensor<2xf32>) -> (tensor<2xf32>, tensor<2xf32>) {
  %finite = mhlo.constant dense<0xFF7FFFFF> : tensor<2xf32>
  %mixed = mhlo.constant dense<[0xFF800000, 0.0]> : tensor<2xf32>
  %a = mhlo.maximum %x, %finite : tensor<2xf32>
  %b = mhlo.maximum %x, %mixed : tensor<2xf32>
  return %a, %b : tensor<2xf32>, tensor<2xf32>
}

// CHECK-LABEL: @softmax_divides_once_a_row
// CHECK: %[[E:.*]] = mhlo.exponential
// CHECK: %[[SUM:.*]] = mhlo.reduce(%[[E]]
// CHECK: %[[RECIPROCAL:.*]] = mhlo.divide %{{.*}}, %[[SUM]] : tensor<4xf32>
// CHECK: %[[SCALE:.*]] = mhlo.broadcast_in_dim %[[RECIPROCAL]], dims = [0]
// CHECK: %[[Y:.*]] = mhlo.multiply %[[E]], %[[SCALE]]
// CHECK-NEXT: return %[[Y]]
func.func @softmax_divides_once_a_row(%x: tensor<4x8xf32>) -> tensor<4x8xf32> {
  %lowest = mhlo.constant dense<0xFF800000> : tensor<f32>
  %max = mhlo.reduce(%x init: %lowest) applies mhlo.maximum across dimensions = [1]
      : (tensor<4x8xf32>, tensor<f32>) -> tensor<4xf32>
  %maxes = mhlo.broadcast_in_dim %max, dims = [0] : (tensor<4xf32>) -> tensor<4x8xf32>
  %shifted = mhlo.subtract %x, %maxes : tensor<4x8xf32>
  %e = mhlo.exponential %shifted : tensor<4x8xf32>
  %zero = mhlo.constant dense<0.0> : tensor<f32>
  %sum = mhlo.reduce(%e init: %zero) applies mhlo.add across dimensions = [1]
      : (tensor<4x8xf32>, tensor<f32>) -> tensor<4xf32>
  %sums = mhlo.broadcast_in_dim %sum, dims = [0] : (tensor<4xf32>) -> tensor<4x8xf32>
  %y = mhlo.divide %e, %sums : tensor<4x8xf32>
  return %y : tensor<4x8xf32>
}

// CHECK-LABEL: @narrow_softmax_stays
// CHECK: %[[Y:.*]] = mhlo.divide
// CHECK-NEXT: return %[[Y]]
func.func @narrow_softmax_stays(%x: tensor<4x8xf16>) -> tensor<4x8xf16> {
  %lowest = mhlo.constant dense<0xFC00> : tensor<f16>
  %max = mhlo.reduce(%x init: %lowest) applies mhlo.maximum across dimensions = [1]
      : (tensor<4x8xf16>, tensor<f16>) -> tensor<4xf16>
  %maxes = mhlo.broadcast_in_dim %max, dims = [0] : (tensor<4xf16>) -> tensor<4x8xf16>
  %shifted = mhlo.subtract %x, %maxes : tensor<4x8xf16>
  %e = mhlo.exponential %shifted : tensor<4x8xf16>
  %zero = mhlo.constant dense<0.0> : tensor<f16>
  %sum = mhlo.reduce(%e init: %zero) applies mhlo.add across dimensions = [1]
      : (tensor<4x8xf16>, tensor<f16>) -> tensor<4xf16>
  %sums = mhlo.broadcast_in_dim %sum, dims = [0] : (tensor<4xf16>) -> tensor<4x8xf16>
  %y = mhlo.divide %e, %sums : tensor<4x8xf16>
  return %y : tensor<4x8xf16>
}

// CHECK-LABEL: @sum_of_unknown_range_stays
// CHECK: %[[Y:.*]] = mhlo.divide
// CHECK-NEXT: return %[[Y]]
func.func @sum_of_unknown_range_stays(%x: tensor<4x8xf32>, %shift: tensor<4x8xf32>) -> tensor<4x8xf32> {
  %shifted = mhlo.subtract %x, %shift : tensor<4x8xf32>
  %e = mhlo.exponential %shifted : tensor<4x8xf32>
  %zero = mhlo.constant dense<0.0> : tensor<f32>
  %sum = mhlo.reduce(%e init: %zero) applies mhlo.add across dimensions = [1]
      : (tensor<4x8xf32>, tensor<f32>) -> tensor<4xf32>
  %sums = mhlo.broadcast_in_dim %sum, dims = [0] : (tensor<4xf32>) -> tensor<4x8xf32>
  %y = mhlo.divide %e, %sums : tensor<4x8xf32>
  return %y : tensor<4x8xf32>
}

// CHECK-LABEL: @transpose_of_unit_dimension
// CHECK-SAME: (%[[X:.*]]: tensor
// CHECK-NEXT: %[[Y:.*]] = mhlo.reshape %[[X]]
// CHECK-NEXT: return %[[Y]]
func.func @transpose_of_unit_dimension(%x: tensor<4x1x8xf32>) -> tensor<1x4x8xf32> {
  %y = mhlo.transpose %x, dims = [1, 0, 2] : (tensor<4x1x8xf32>) -> tensor<1x4x8xf32>
  return %y : tensor<1x4x8xf32>
}

// CHECK-LABEL: @reduction_of_one
// CHECK: mhlo.reshape %arg0
// CHECK: mhlo.reduce(%arg0 init: %arg1)
func.func @reduction_of_one(%x: tensor<5x1xi1>, %init: tensor<i1>) -> (tensor<5xi1>, tensor<5xi1>) {
  %true = mhlo.constant dense<true> : tensor<i1>
  %0 = mhlo.reduce(%x init: %true) applies mhlo.and across dimensions = [1] : (tensor<5x1xi1>, tensor<i1>) -> tensor<5xi1>
  %1 = mhlo.reduce(%x init: %init) applies mhlo.and across dimensions = [1] : (tensor<5x1xi1>, tensor<i1>) -> tensor<5xi1>
  return %0, %1 : tensor<5xi1>, tensor<5xi1>
}

!rows = tensor<?x9xf32, #mhlo.shape<[s0, 9]>>
!picked = tensor<?x4xf32, #mhlo.shape<[s0, 4]>>
#columns = #mhlo.gather<offset_dims = [0], collapsed_slice_dims = [1], start_index_map = [1], index_vector_dim = 1>

// CHECK-LABEL: @identity_unfold
// CHECK-NEXT: %[[TURNED:.*]] = mhlo.unfold %arg0, dims = [1, 0]
// CHECK-NEXT: return %arg0, %[[TURNED]]
func.func @identity_unfold(%x: tensor<3x3xf32>) -> (tensor<3x3xf32>, tensor<3x3xf32>) {
  %0 = mhlo.unfold %x, dims = [0, 1], steps = [1, 1] : (tensor<3x3xf32>) -> tensor<3x3xf32>
  %1 = mhlo.unfold %x, dims = [1, 0], steps = [1, 1] : (tensor<3x3xf32>) -> tensor<3x3xf32>
  return %0, %1 : tensor<3x3xf32>, tensor<3x3xf32>
}

// Columns 0, 2, 4, 6 are a view. Columns 0, 3, 6, 9 are not, since 9 is clamped.
// CHECK-LABEL: @regular_gather
// CHECK: mhlo.unfold %arg1, dims = [0, 1], steps = [1, 2]
// CHECK: mhlo.gather
func.func @regular_gather(%n: index, %x: !rows) -> (!picked, !picked) {
  mhlo.symbol s0 = %n
  %i = mhlo.iota dim = 0 : tensor<4xi32>
  %twice = mhlo.add %i, %i : tensor<4xi32>
  %0 = "mhlo.gather"(%x, %twice) <{dimension_numbers = #columns, slice_sizes = array<i64: -9223372036854775808, 1>}> : (!rows, tensor<4xi32>) -> !picked
  %thrice = mhlo.add %twice, %i : tensor<4xi32>
  %1 = "mhlo.gather"(%x, %thrice) <{dimension_numbers = #columns, slice_sizes = array<i64: -9223372036854775808, 1>}> : (!rows, tensor<4xi32>) -> !picked
  return %0, %1 : !picked, !picked
}

// CHECK-LABEL: @slices_rejoin_only_in_order
// CHECK: %[[SWAPPED:.*]] = mhlo.concatenate
// CHECK: return %arg0, %[[SWAPPED]]
func.func @slices_rejoin_only_in_order(%x: tensor<3x2xf32>) -> (tensor<3x2xf32>, tensor<3x2xf32>) {
  %zero = mhlo.constant dense<0> : tensor<i64>
  %one = mhlo.constant dense<1> : tensor<i64>
  %re = mhlo.slice %x [0:3, 0:1] : (tensor<3x2xf32>) -> tensor<3x1xf32>
  %im = mhlo.dynamic_slice %x, %zero, %one, sizes = [3, 1]
      : (tensor<3x2xf32>, tensor<i64>, tensor<i64>) -> tensor<3x1xf32>
  %same = mhlo.concatenate %re, %im, dim = 1 : (tensor<3x1xf32>, tensor<3x1xf32>) -> tensor<3x2xf32>
  %swapped = mhlo.concatenate %im, %re, dim = 1 : (tensor<3x1xf32>, tensor<3x1xf32>) -> tensor<3x2xf32>
  return %same, %swapped : tensor<3x2xf32>, tensor<3x2xf32>
}
