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
