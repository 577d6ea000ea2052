// RUN: mlir-hlo-opt %s --mhlo-control-flow-to-scf=imported | FileCheck %s
// RUN: mlir-hlo-opt %s --mhlo-control-flow-to-scf | FileCheck %s --check-prefix=PLAIN

!i = tensor<i32>
!v = tensor<4xi32>

// CHECK-LABEL: @case
// CHECK-SAME: (%[[K:.*]]: tensor<i32>, %[[X:.*]]: tensor<4xi32>, %[[Y:.*]]: tensor<4xi32>)
// CHECK:      %[[INDEX:.*]] = tensor.extract %[[K]][]
// CHECK:      %[[FIRST:.*]] = arith.cmpi eq, %[[INDEX]], %c0_i32
// CHECK:      %[[SECOND:.*]] = arith.cmpi eq, %[[INDEX]], %c1_i32
// CHECK-NEXT: scf.if %[[FIRST]]
// CHECK-NEXT:   scf.yield %[[X]]
// CHECK-NEXT: } else {
// CHECK-NEXT:   scf.if %[[SECOND]]
// CHECK-NEXT:     scf.yield %[[Y]]
// CHECK-NEXT:   } else {
// CHECK-NEXT:     mhlo.add
func.func @case(%k: !i, %x: !v, %y: !v) -> !v {
  %0 = "mhlo.case"(%k) ({
    mhlo.return %x : !v
  }, {
    mhlo.return %y : !v
  }, {
    %sum = mhlo.add %x, %y : !v
    mhlo.return %sum : !v
  }) : (!i) -> !v
  return %0 : !v
}

// CHECK-LABEL: @counted
// CHECK-SAME: (%[[N:.*]]: tensor<i32>, %[[X:.*]]: tensor<i32>)
// CHECK:      %[[LIMIT:.*]] = mhlo.add %[[N]], %[[N]]
// CHECK:      tensor.extract %[[LIMIT]][]
// CHECK:      %[[FOR:.*]] = scf.for %[[NUMBER:.*]] = {{.*}} iter_args(%[[SUM:.*]] = %[[X]])
// CHECK-NEXT:   mhlo.symbol s0 = %[[NUMBER]]
// CHECK-NEXT:   %[[I:.*]] = mhlo.sizes [s0] : tensor<i32>
// CHECK:        %[[TOTAL:.*]] = mhlo.add %[[SUM]], %[[I]]
// CHECK-NEXT:   scf.yield %[[TOTAL]] :
// CHECK:      %[[LAST:.*]] = mhlo.maximum %{{.*}}, %[[LIMIT]]
// CHECK:      return %[[LAST]], %[[FOR]]
func.func @counted(%n: !i, %x: !i) -> (!i, !i) {
  %zero = mhlo.constant dense<0> : !i
  %one = mhlo.constant dense<1> : !i
  %0:2 = mhlo.while(%i = %zero, %sum = %x) : !i, !i
  cond {
    %limit = mhlo.add %n, %n : !i
    %more = mhlo.compare LT, %i, %limit : (!i, !i) -> tensor<i1>
    mhlo.return %more : tensor<i1>
  } do {
    %next = mhlo.add %i, %one : !i
    %total = mhlo.add %sum, %i : !i
    mhlo.return %next, %total : !i, !i
  }
  return %0#0, %0#1 : !i, !i
}

// CHECK-LABEL: @limit_moves
// CHECK:      scf.while (%[[I:.*]] = %{{.*}}, %[[LIMIT:.*]] = %{{.*}}) :
// CHECK-NEXT:   %[[MORE:.*]] = mhlo.compare LT, %[[I]], %[[LIMIT]]
// CHECK-NEXT:   %[[READ:.*]] = tensor.extract %[[MORE]][]
// CHECK-NEXT:   scf.condition(%[[READ]]) %[[I]], %[[LIMIT]]
func.func @limit_moves(%first: !i, %n: !i) -> !i {
  %one = mhlo.constant dense<1> : !i
  %0:2 = mhlo.while(%i = %first, %limit = %n) : !i, !i
  cond {
    %more = mhlo.compare LT, %i, %limit : (!i, !i) -> tensor<i1>
    mhlo.return %more : tensor<i1>
  } do {
    %next = mhlo.add %i, %one : !i
    %less = mhlo.subtract %limit, %one : !i
    mhlo.return %next, %less : !i, !i
  }
  return %0#0 : !i
}

// CHECK-LABEL: @types_differ
// CHECK-SAME: %[[X:[^ ]*]]: tensor<4xf32>)
// CHECK:      %[[ANY:.*]] = tensor.cast %[[X]] : tensor<4xf32> to tensor<?xf32>
// CHECK:      scf.while (%[[STATE:.*]] = %[[ANY]]) : (tensor<?xf32>) -> tensor<?xf32>
// CHECK:      %[[TWICE:.*]] = mhlo.concatenate
// CHECK-NEXT: scf.yield %[[TWICE]]
// CHECK-NEXT: } attributes {my.note}
func.func @types_differ(%more: tensor<i1>, %x: tensor<4xf32>) -> tensor<?xf32> {
  %0 = "mhlo.while"(%x) ({
  ^bb0(%state: tensor<?xf32>):
    mhlo.return %more : tensor<i1>
  }, {
  ^bb0(%state: tensor<?xf32>):
    %twice = mhlo.concatenate %state, %state, dim = 0 : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
    mhlo.return %twice : tensor<?xf32>
  }) {my.note} : (tensor<4xf32>) -> tensor<?xf32>
  return %0 : tensor<?xf32>
}

!state = tuple<!i, !i, tensor<?xi32>>

// The limit is part of the state, which is a tuple.
// PLAIN-NOT:   mhlo.symbol
// PLAIN-LABEL: @tuple
// PLAIN-SAME: (%[[START:.*]]: tuple<
// PLAIN:      %[[N:.*]] = mhlo.get_tuple_element %[[START]][1]
// PLAIN:      tensor.extract %[[N]][]
// PLAIN:      %[[FOR:.*]] = scf.for %[[I:[^ ]*]] = {{.*}} -> (tensor<?xi32>)
// PLAIN-NEXT:   %[[NARROW:.*]] = arith.index_cast %[[I]] : index to i32
// PLAIN-NEXT:   tensor.from_elements %[[NARROW]] : tensor<i32>
// PLAIN:      mhlo.tuple %{{.*}}, %[[N]], %[[FOR]]
func.func @tuple(%start: !state) -> !state {
  %0 = mhlo.while(%state = %start) : !state
  cond {
    %i = mhlo.get_tuple_element %state[0] : (!state) -> !i
    %n = mhlo.get_tuple_element %state[1] : (!state) -> !i
    %more = mhlo.compare LT, %i, %n : (!i, !i) -> tensor<i1>
    mhlo.return %more : tensor<i1>
  } do {
    %i = mhlo.get_tuple_element %state[0] : (!state) -> !i
    %n = mhlo.get_tuple_element %state[1] : (!state) -> !i
    %x = mhlo.get_tuple_element %state[2] : (!state) -> tensor<?xi32>
    %one = mhlo.constant dense<1> : !i
    %next = mhlo.add %i, %one : !i
    %twice = mhlo.add %x, %x : tensor<?xi32>
    %all = mhlo.tuple %next, %n, %twice : !state
    mhlo.return %all : !state
  }
  return %0 : !state
}

// CHECK-LABEL: @limit_has_an_effect
// CHECK:      scf.while
// CHECK-NEXT:   mhlo.custom_call
func.func @limit_has_an_effect(%first: !i) -> !i {
  %one = mhlo.constant dense<1> : !i
  %0 = mhlo.while(%i = %first) : !i
  cond {
    %limit = mhlo.custom_call @poll() : () -> !i
    %more = mhlo.compare LT, %i, %limit : (!i, !i) -> tensor<i1>
    mhlo.return %more : tensor<i1>
  } do {
    %next = mhlo.add %i, %one : !i
    mhlo.return %next : !i
  }
  return %0 : !i
}
