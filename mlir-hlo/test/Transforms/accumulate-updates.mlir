// RUN: mlir-hlo-opt %s --mhlo-accumulate-updates | FileCheck %s

!i = tensor<i32>
!u = tensor<1xf32>
!v = tensor<64xf32>

// CHECK-LABEL: @from_zeros
// CHECK:      iter_args(%[[SUM:[^ ]*]] =
// CHECK-NOT:  mhlo.dynamic_update_slice
// CHECK:      %[[NEXT:.*]] = "mhlo.scatter"(%[[SUM]],
// CHECK-NEXT: ^bb0(%[[OLD:.*]]: tensor<f32>, %[[UPDATE:.*]]: tensor<f32>)
// CHECK-NEXT:   mhlo.add %[[OLD]], %[[UPDATE]]
// CHECK:      scf.yield %[[NEXT]]
func.func @from_zeros(%first: index, %n: index, %u: !u, %i: !i) -> !v {
  %zeros = mhlo.constant dense<0.0> : !v
  %0 = scf.for %k = %first to %n step %n iter_args(%sum = %zeros) -> !v {
    %term = mhlo.dynamic_update_slice %zeros, %u, %i : (!v, !u, !i) -> !v
    %next = mhlo.add %term, %sum : !v
    scf.yield %next : !v
  }
  return %0 : !v
}

// The first starts from an input, and the second is negated on its way round.
// CHECK-LABEL: @may_hold_negative_zero
// CHECK-NOT: mhlo.scatter
func.func @may_hold_negative_zero(%first: index, %n: index, %x: !v, %u: !u, %i: !i) -> (!v, !v) {
  %zeros = mhlo.constant dense<0.0> : !v
  %0:2 = scf.for %k = %first to %n step %n iter_args(%a = %x, %b = %zeros) -> (!v, !v) {
    %one = mhlo.dynamic_update_slice %zeros, %u, %i : (!v, !u, !i) -> !v
    %next = mhlo.add %a, %one : !v
    %second = mhlo.dynamic_update_slice %zeros, %u, %i : (!v, !u, !i) -> !v
    %sum = mhlo.add %b, %second : !v
    %negated = mhlo.negate %sum : !v
    scf.yield %next, %negated : !v, !v
  }
  return %0#0, %0#1 : !v, !v
}

!h = tensor<64xf16>

// CHECK-LABEL: @narrow_updates_that_may_meet
// CHECK-NOT: mhlo.scatter
func.func @narrow_updates_that_may_meet(%first: index, %n: index, %u: tensor<1xf16>, %i: !i, %j: !i) -> !h {
  %zeros = mhlo.constant dense<0.0> : !h
  %0 = scf.for %k = %first to %n step %n iter_args(%sum = %zeros) -> !h {
    %one = mhlo.dynamic_update_slice %zeros, %u, %i : (!h, tensor<1xf16>, !i) -> !h
    %second = mhlo.dynamic_update_slice %zeros, %u, %j : (!h, tensor<1xf16>, !i) -> !h
    %both = mhlo.add %one, %second : !h
    %next = mhlo.add %sum, %both : !h
    scf.yield %next : !h
  }
  return %0 : !h
}
