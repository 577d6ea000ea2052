// RUN: mlir-hlo-opt %s --mhlo-sink-constants-to-control-flow | FileCheck %s

!i = tensor<i32>

// CHECK-LABEL: @loop
// CHECK-NEXT: mhlo.while
// CHECK: cond {
// CHECK-NEXT: %[[LIMIT:.*]] = mhlo.constant dense<5>
// CHECK-NEXT: mhlo.compare LT, %{{.*}}, %[[LIMIT]]
// CHECK: do {
// CHECK-NEXT: %[[STEP:.*]] = mhlo.constant dense<5>
// CHECK-NEXT: mhlo.add %{{.*}}, %[[STEP]]
func.func @loop(%start: !i) -> !i {
  %five = mhlo.constant dense<5> : !i
  %0 = mhlo.while(%i = %start) : !i
  cond {
    %more = mhlo.compare LT, %i, %five : (!i, !i) -> tensor<i1>
    mhlo.return %more : tensor<i1>
  } do {
    %next = mhlo.add %i, %five : !i
    mhlo.return %next : !i
  }
  return %0 : !i
}

// A constant that is used outside too stays there.
// CHECK-LABEL: @nested_branches
// CHECK-NEXT: %[[OUTER:.*]] = arith.constant dense<1>
// CHECK-NEXT: "mhlo.if"
// CHECK-NEXT: "mhlo.case"
// CHECK-NEXT: %[[INNER:.*]] = arith.constant dense<1>
// CHECK-NEXT: mhlo.return %[[INNER]]
// CHECK: mhlo.return %arg1
// CHECK: return %{{.*}}, %[[OUTER]]
func.func @nested_branches(%p: tensor<i1>, %n: !i) -> (!i, !i) {
  %one = arith.constant dense<1> : !i
  %0 = "mhlo.if"(%p) ({
    %1 = "mhlo.case"(%n) ({ mhlo.return %one : !i }) : (!i) -> !i
    mhlo.return %1 : !i
  }, {
    mhlo.return %n : !i
  }) : (tensor<i1>) -> !i
  return %0, %one : !i, !i
}

// CHECK-LABEL: @sort
// CHECK-NEXT: "mhlo.sort"
// CHECK-NEXT: ^bb0
// CHECK-NEXT: mhlo.constant dense<7>
func.func @sort(%x: tensor<?xi32>) -> tensor<?xi32> {
  %mask = mhlo.constant dense<7> : !i
  %0 = "mhlo.sort"(%x) <{dimension = 0}> ({
  ^bb0(%a: !i, %b: !i):
    %p = mhlo.and %a, %mask : !i
    %q = mhlo.and %b, %mask : !i
    %less = mhlo.compare LT, %p, %q : (!i, !i) -> tensor<i1>
    mhlo.return %less : tensor<i1>
  }) : (tensor<?xi32>) -> tensor<?xi32>
  return %0 : tensor<?xi32>
}

// CHECK-LABEL: @foreign_region
// CHECK-NEXT: mhlo.constant
// CHECK-NEXT: scf.execute_region
// CHECK-NEXT: scf.yield
func.func @foreign_region() -> !i {
  %one = mhlo.constant dense<1> : !i
  %0 = scf.execute_region -> !i { scf.yield %one : !i }
  return %0 : !i
}
