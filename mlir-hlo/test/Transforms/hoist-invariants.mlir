// RUN: mlir-hlo-opt %s --mhlo-hoist-invariants | FileCheck %s

!f = tensor<f32>
!v = tensor<?xf32, #mhlo.shape<[s0]>>
!m = tensor<?x?xf32, #mhlo.shape<[s0, s0]>>
!steps = tensor<?xf32, #mhlo.shape<[s1]>>

// CHECK-LABEL: @work_moves_and_broadcasts_stay
// CHECK:      mhlo.abs
// CHECK:      %[[SUM:.*]] = mhlo.reduce
// CHECK-NEXT: scf.for
// CHECK-NEXT:   mhlo.broadcast_in_dim %[[SUM]]
// CHECK-NEXT:   mhlo.divide
// CHECK-NEXT:   scf.yield
func.func @work_moves_and_broadcasts_stay(%n: index, %x: !v) -> !v {
  %0 = scf.for %k = %n to %n step %n iter_args(%a = %x) -> !v {
    %zero = mhlo.constant dense<0.0> : !f
    %size = mhlo.abs %x : !v
    %sum = mhlo.reduce(%size init: %zero) applies mhlo.add across dimensions = [0] : (!v, !f) -> !f
    %wide = mhlo.broadcast_in_dim %sum, dims = [] : (!f) -> !v
    %b = mhlo.divide %a, %wide : !v
    scf.yield %b : !v
  }
  return %0 : !v
}

// CHECK-LABEL: @the_iteration_is_a_symbol
// CHECK-NEXT: scf.for
// CHECK:        mhlo.reduce
func.func @the_iteration_is_a_symbol(%n: index, %x: !f) -> !f {
  %0 = scf.for %k = %n to %n step %n iter_args(%a = %x) -> !f {
    mhlo.symbol s1 = %k
    %steps = mhlo.iota dim = 0 : !steps
    %sum = mhlo.reduce(%steps init: %x) applies mhlo.add across dimensions = [0] : (!steps, !f) -> !f
    scf.yield %sum : !f
  }
  return %0 : !f
}

// CHECK-LABEL: @checks_run_only_if_the_loop_does
// CHECK-SAME: (%[[FIRST:.*]]: index, %[[END:.*]]: index, %[[X:.*]]: tensor
// CHECK-NEXT: %[[RUNS:.*]] = arith.cmpi slt, %[[FIRST]], %[[END]]
// CHECK-NEXT: scf.if %[[RUNS]]
// CHECK-NEXT:   mhlo.require s0 - 4 >= 0
// CHECK-NEXT:   mhlo.abs
// CHECK-NEXT:   scf.for
// CHECK-NEXT:     mhlo.symbol
// CHECK-NEXT:     mhlo.require
// CHECK-NEXT:     mhlo.negate
// CHECK:      } else {
// CHECK-NEXT:   scf.yield %[[X]]
func.func @checks_run_only_if_the_loop_does(%first: index, %end: index, %x: !v) -> !v {
  %0 = scf.for %k = %first to %end step %end iter_args(%a = %x) -> !v {
    mhlo.symbol s1 = %k
    mhlo.require s0 - 4 >= 0, "short" []
    %size = mhlo.abs %x : !v
    mhlo.require s0 - s1 >= 0, "past the end" []
    %b = mhlo.negate %size : !v
    scf.yield %b : !v
  }
  return %0 : !v
}

// The product may not fit in memory.
// CHECK-LABEL: @a_while_is_tested_ahead
// CHECK-SAME: (%[[P:.*]]: tensor<i1>,
// CHECK-NEXT: %[[RUNS:.*]] = tensor.extract %[[P]]
// CHECK-NEXT: scf.if %[[RUNS]]
// CHECK-NEXT:   mhlo.dot_general
// CHECK-NEXT:   scf.while
func.func @a_while_is_tested_ahead(%p: tensor<i1>, %x: !v, %m: !m) -> !m {
  %0:2 = scf.while (%more = %p, %a = %m) : (tensor<i1>, !m) -> (tensor<i1>, !m) {
    %test = tensor.extract %more[] : tensor<i1>
    scf.condition(%test) %more, %a : tensor<i1>, !m
  } do {
  ^bb0(%more: tensor<i1>, %a: !m):
    %outer = mhlo.dot_general %x, %x, contracting_dims = [] x [] : (!v, !v) -> !m
    %b = mhlo.add %a, %outer : !m
    %next = mhlo.not %more : tensor<i1>
    scf.yield %next, %b : tensor<i1>, !m
  }
  return %0#1 : !m
}

// CHECK-LABEL: @random_numbers_stay
// CHECK-NEXT: scf.for
// CHECK-NEXT:   mhlo.advance_rng
// CHECK:        mhlo.add
func.func @random_numbers_stay(%n: index, %x: tensor<2xi64>) -> tensor<2xi64> {
  %0 = scf.for %k = %n to %n step %n iter_args(%a = %x) -> tensor<2xi64> {
    %draw = mhlo.advance_rng 1
    mhlo.symbol s0 = %draw
    %key = mhlo.sizes [s0, 0] : tensor<2xi64>
    %b = mhlo.add %x, %key : tensor<2xi64>
    scf.yield %b : tensor<2xi64>
  }
  return %0 : tensor<2xi64>
}
