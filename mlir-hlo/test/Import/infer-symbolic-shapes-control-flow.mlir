// RUN: mlir-hlo-opt %s --mhlo-infer-symbolic-shapes --split-input-file --verify-diagnostics | FileCheck %s

!v = tensor<?xf32>
!m = tensor<?x?xf32>

// The check stays in its branch, and there it proves that both give s1.
// CHECK-LABEL: @check_in_branch
// CHECK-NOT:  mhlo.require
// CHECK:      "mhlo.if"
// CHECK:      }, {
// CHECK-NEXT:   mhlo.require -s0 + s1 == 0
// CHECK:      }) : (tensor<i1>) -> tensor<?xf32, #mhlo.shape<[s1]>>
// CHECK-NEXT: mhlo.concatenate {{.*}} -> tensor<?xf32, #mhlo.shape<[s0 + s1]>>
func.func @check_in_branch(%p: tensor<i1>, %x: !v, %y: !v) -> !v {
  %0 = "mhlo.if"(%p) ({
    mhlo.return %y : !v
  }, {
    %sum = mhlo.add %x, %y : !v
    mhlo.return %sum : !v
  }) : (tensor<i1>) -> !v
  %1 = mhlo.concatenate %0, %x, dim = 0 : (!v, !v) -> !v
  return %1 : !v
}

// CHECK-LABEL: @branches_differ
// CHECK:      %[[IF:.*]] = "mhlo.if"
// CHECK:      }) : (tensor<i1>) -> tensor<?xf32>
// CHECK:      %[[LENGTH:.*]] = tensor.dim %[[IF]]
// CHECK-NEXT: mhlo.symbol s2 = %[[LENGTH]]
// CHECK-NEXT: mhlo.shape_cast %[[IF]] : tensor<?xf32> to tensor<?xf32, #mhlo.shape<[s2]>>
func.func @branches_differ(%p: tensor<i1>, %x: !v, %y: !v) -> !v {
  %0 = "mhlo.if"(%p) ({
    mhlo.return %x : !v
  }, {
    mhlo.return %y : !v
  }) : (tensor<i1>) -> !v
  return %0 : !v
}

// CHECK-LABEL: @loop_keeps
// CHECK:     mhlo.while({{.*}}) : tensor<?xf32, #mhlo.shape<[s0]>>
// CHECK-NOT: mhlo.symbol
// CHECK-NOT: mhlo.require
// CHECK:     {{^ *}}return
func.func @loop_keeps(%p: tensor<i1>, %x: !v) -> !v {
  %0 = mhlo.while(%a = %x) : !v
  cond {
    mhlo.return %p : tensor<i1>
  } do {
    %sum = mhlo.add %a, %x : !v
    mhlo.return %sum : !v
  }
  return %0 : !v
}

// CHECK-LABEL: @loop_adds_rows
// CHECK:     } do {
// CHECK:       mhlo.symbol [[ROWS:s[0-9]+]]
// CHECK-NOT:   mhlo.require
// CHECK:       mhlo.concatenate {{.*}} -> tensor<?x?xf32, #mhlo.shape<[s0 + [[ROWS]], s1]>>
// CHECK:     mhlo.symbol [[LAST:s[0-9]+]]
// CHECK-NEXT: mhlo.shape_cast {{.*}} to tensor<?x?xf32, #mhlo.shape<{{.}}[[LAST]], s1]>>
func.func @loop_adds_rows(%p: tensor<i1>, %x: !m) -> !m {
  %0 = mhlo.while(%a = %x) : !m
  cond {
    mhlo.return %p : tensor<i1>
  } do {
    %more = mhlo.concatenate %a, %x, dim = 0 : (!m, !m) -> !m
    mhlo.return %more : !m
  }
  return %0 : !m
}

// -----

// CHECK-LABEL: @wrong_in_a_loop
// CHECK: } do {
// CHECK-NEXT: mhlo.require -1 >= 0, "'mhlo.add' op needs operands of one shape (C1), but got 2 and 3"
// CHECK-NEXT: mhlo.return
func.func @wrong_in_a_loop(%p: tensor<i1>, %x: tensor<2xf32>, %y: tensor<3xf32>) {
  %long = mhlo.convert %y : (tensor<3xf32>) -> tensor<?xf32>
  %0 = mhlo.while(%a = %x) : tensor<2xf32>
  cond {
    mhlo.return %p : tensor<i1>
  } do {
    // expected-warning @+1 {{but got 2 and 3; a call fails if it gets here}}
    %sum = mhlo.add %a, %long : (tensor<2xf32>, tensor<?xf32>) -> tensor<2xf32>
    mhlo.return %sum : tensor<2xf32>
  }
  return
}

// -----

func.func @wrong_in_a_condition(%p: tensor<i1>, %x: tensor<2xf32>, %y: tensor<3xf32>) {
  %long = mhlo.convert %y : (tensor<3xf32>) -> tensor<?xf32>
  %0 = mhlo.while(%a = %x) : tensor<2xf32>
  cond {
    // expected-error @+1 {{but got 2 and 3}}
    %sum = mhlo.add %a, %long : (tensor<2xf32>, tensor<?xf32>) -> tensor<2xf32>
    mhlo.return %p : tensor<i1>
  } do {
    mhlo.return %a : tensor<2xf32>
  }
  return
}

// -----

func.func @in_a_reducer(%x: tensor<4xi32>, %zero: tensor<i32>) -> tensor<i32> {
  %0 = "mhlo.reduce"(%x, %zero) <{dimensions = array<i64: 0>}> ({
  ^bb0(%a: tensor<i32>, %b: tensor<i32>):
    // expected-error @+1 {{is not supported in the body of mhlo.reduce}}
    %c = "mhlo.case"(%a) ({
      mhlo.return %b : tensor<i32>
    }) : (tensor<i32>) -> tensor<i32>
    mhlo.return %c : tensor<i32>
  }) : (tensor<4xi32>, tensor<i32>) -> tensor<i32>
  return %0 : tensor<i32>
}
