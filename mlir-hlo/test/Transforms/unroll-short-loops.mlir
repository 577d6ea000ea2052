// RUN: mlir-hlo-opt %s --mhlo-unroll-short-loops | FileCheck %s

!x = tensor<i32>

// CHECK-LABEL: @short
// CHECK-NOT:  scf.for
// CHECK:      %[[ZERO:.*]] = mhlo.sizes [0]
// CHECK-NEXT: %[[FIRST:.*]] = mhlo.add %arg0, %[[ZERO]]
// CHECK-NEXT: %[[ONE:.*]] = mhlo.sizes [1]
// CHECK-NEXT: %[[SECOND:.*]] = mhlo.add %[[FIRST]], %[[ONE]]
// CHECK-NEXT: return %[[SECOND]]
func.func @short(%x: !x) -> !x {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %0 = scf.for %number = %c0 to %c2 step %c1 iter_args(%a = %x) -> !x {
    mhlo.symbol s0 = %number
    %i = mhlo.sizes [s0] : !x
    %b = mhlo.add %a, %i : !x
    scf.yield %b : !x
  }
  return %0 : !x
}

// CHECK-LABEL: @stay
// CHECK-COUNT-3: scf.for
func.func @stay(%n: index, %x: tensor<4xi32>, %i: !x) -> tensor<4xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c9 = arith.constant 9 : index
  %long = scf.for %k = %c0 to %c9 step %c1 iter_args(%a = %x) -> tensor<4xi32> {
    %b = mhlo.negate %a : tensor<4xi32>
    scf.yield %b : tensor<4xi32>
  }
  %unknown = scf.for %k = %c0 to %n step %c1 iter_args(%a = %long) -> tensor<4xi32> {
    %b = mhlo.negate %a : tensor<4xi32>
    scf.yield %b : tensor<4xi32>
  }
  %updates = scf.for %k = %c0 to %c1 step %c1 iter_args(%a = %unknown) -> tensor<4xi32> {
    %b = mhlo.dynamic_update_slice %a, %x, %i : (tensor<4xi32>, tensor<4xi32>, !x) -> tensor<4xi32>
    scf.yield %b : tensor<4xi32>
  }
  return %updates : tensor<4xi32>
}
