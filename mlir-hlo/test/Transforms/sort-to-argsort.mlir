// RUN: mlir-hlo-opt %s --mhlo-sort-to-argsort --split-input-file --verify-diagnostics \
// RUN:   | FileCheck %s --implicit-check-not=mhlo.sort

!i = tensor<i32>
!b = tensor<i1>
!row = tensor<100xi32>
!any = tensor<?xi32, #mhlo.shape<[s0]>>

// Both sides take the absolute value, so that is the key.
// CHECK-LABEL: @key
// CHECK-SAME: (%[[X:.*]]: tensor<100xi32>)
// CHECK-NEXT: %[[ABS:.*]] = mhlo.abs %[[X]]
// CHECK-NEXT: %[[KEY:.*]] = mhlo.not %[[ABS]]
// CHECK-NEXT: %[[POSITIONS:.*]] = "mhlo.argsort"(%[[KEY]])
// CHECK:        mhlo.compare LT
// CHECK:      %[[SORTED:.*]] = "mhlo.gather"(%[[X]], %[[POSITIONS]])
// CHECK-NEXT: return %[[SORTED]], %[[POSITIONS]]
func.func @key(%x: !row) -> (!row, !row) {
  %iota = mhlo.iota dim = 0 : !row
  %0:2 = "mhlo.sort"(%x, %iota) ({
  ^bb0(%a: !i, %b: !i, %c: !i, %d: !i):
    %1 = mhlo.abs %a : !i
    %2 = mhlo.abs %b : !i
    %3 = mhlo.compare GT, %1, %2 : (!i, !i) -> !b
    mhlo.return %3 : !b
  }) : (!row, !row) -> (!row, !row)
  return %0#0, %0#1 : !row, !row
}

// The keys are what the comparator reads, a value from outside included.
// CHECK-LABEL: @no_key
// CHECK-SAME: (%[[X:[^:]*]]: tensor<100xi32>, %[[Y:[^:]*]]: tensor<100xi32>, %[[GAP:[^:]*]]:
// CHECK-NEXT: %[[GAPS:.*]] = mhlo.broadcast_in_dim %[[GAP]]
// CHECK-NEXT: %[[POSITIONS:.*]] = "mhlo.argsort"(%[[GAPS]], %[[Y]])
// CHECK:        mhlo.add
// CHECK:      "mhlo.gather"(%[[X]], %[[POSITIONS]])
func.func @no_key(%x: !row, %y: !row, %gap: !i) -> !row {
  %0:2 = "mhlo.sort"(%x, %y) ({
  ^bb0(%a: !i, %b: !i, %c: !i, %d: !i):
    %1 = mhlo.add %c, %gap : !i
    %2 = mhlo.compare LT, %1, %d : (!i, !i) -> !b
    mhlo.return %2 : !b
  }) : (!row, !row) -> (!row, !row)
  return %0#0 : !row
}

// CHECK-LABEL: @first_dimension
// CHECK-NEXT: mhlo.transpose %{{.*}}, dims = [1, 0]
// CHECK-NEXT: "mhlo.argsort"
// CHECK:      (tensor<3x5xi32>) -> tensor<3x5xi32>
// CHECK-NEXT: mhlo.transpose %{{.*}}, dims = [1, 0]
// CHECK-NEXT: "mhlo.gather"{{.*}}collapsed_slice_dims = [0], operand_batching_dims = [1]
func.func @first_dimension(%x: tensor<5x3xi32>) -> tensor<5x3xi32> {
  %0 = "mhlo.sort"(%x) <{dimension = -2 : i64}> ({
  ^bb0(%a: !i, %b: !i):
    %1 = mhlo.compare LT, %a, %b : (!i, !i) -> !b
    mhlo.return %1 : !b
  }) : (tensor<5x3xi32>) -> tensor<5x3xi32>
  return %0 : tensor<5x3xi32>
}

// CHECK-LABEL: @from_the_front
// CHECK: (tensor<100xi32>) -> tensor<7xi32>
// CHECK: mhlo.slice %{{.*}} [0:3]
// CHECK: mhlo.slice %{{.*}} [5:7]
func.func @from_the_front(%x: !row) -> (tensor<3xi32>, tensor<2xi32>) {
  %0 = "mhlo.sort"(%x) ({
  ^bb0(%a: !i, %b: !i):
    %1 = mhlo.compare LT, %a, %b : (!i, !i) -> !b
    mhlo.return %1 : !b
  }) : (!row) -> !row
  %2 = mhlo.slice %0 [0:3] : (!row) -> tensor<3xi32>
  %3 = mhlo.slice %0 [5:7] : (!row) -> tensor<2xi32>
  return %2, %3 : tensor<3xi32>, tensor<2xi32>
}

// CHECK-LABEL: @from_the_end
// CHECK-NEXT: %[[REVERSED:.*]] = mhlo.reverse
// CHECK-NEXT: mhlo.not %[[REVERSED]]
// CHECK:      (tensor<100xi32>) -> tensor<4xi32>
// CHECK-NEXT: "mhlo.gather"(%[[REVERSED]],
// CHECK-NEXT: mhlo.reverse
// CHECK-NEXT: mhlo.slice %{{.*}} [0:3]
func.func @from_the_end(%x: !row) -> tensor<3xi32> {
  %0 = "mhlo.sort"(%x) ({
  ^bb0(%a: !i, %b: !i):
    %1 = mhlo.compare LT, %a, %b : (!i, !i) -> !b
    mhlo.return %1 : !b
  }) : (!row) -> !row
  %2 = mhlo.slice %0 [96:99] : (!row) -> tensor<3xi32>
  return %2 : tensor<3xi32>
}

// The slices that JAX writes as gathers have become these.
// CHECK-LABEL: @unfolded
// CHECK: "mhlo.argsort"
// CHECK: -> tensor<3xi32>
// CHECK: mhlo.unfold {{.*}} (tensor<3xi32>) -> tensor<3xi32>
func.func @unfolded(%x: !row) -> tensor<3xi32> {
  %0 = "mhlo.sort"(%x) ({
  ^bb0(%a: !i, %b: !i):
    %1 = mhlo.compare LT, %a, %b : (!i, !i) -> !b
    mhlo.return %1 : !b
  }) : (!row) -> !row
  %2 = mhlo.reverse %0, dims = [0] : !row
  %3 = mhlo.unfold %2, dims = [0], steps = [1] : (!row) -> tensor<3xi32>
  return %3 : tensor<3xi32>
}

// CHECK-LABEL: @from_a_symbolic_end
// CHECK: "mhlo.argsort"
// CHECK: -> tensor<3xi32>
// CHECK: %[[START:.*]] = mhlo.sizes [0] : tensor<i64>
// CHECK: mhlo.dynamic_slice %{{.*}}, %[[START]]
func.func @from_a_symbolic_end(%x: !any, %length: index) -> tensor<3xi32> {
  mhlo.symbol s0 = %length
  mhlo.require s0 - 3 >= 0, "too short" []
  %0 = "mhlo.sort"(%x) ({
  ^bb0(%a: !i, %b: !i):
    %1 = mhlo.compare LT, %a, %b : (!i, !i) -> !b
    mhlo.return %1 : !b
  }) : (!any) -> !any
  %start = mhlo.sizes [s0 - 3] : tensor<i64>
  %2 = mhlo.dynamic_slice %0, %start, sizes = [3] : (!any, tensor<i64>) -> tensor<3xi32>
  return %2 : tensor<3xi32>
}

// CHECK-LABEL: @also_read_whole
// CHECK: (tensor<100xi32>) -> tensor<100xi32>
func.func @also_read_whole(%x: !row) -> (!row, tensor<3xi32>) {
  %0 = "mhlo.sort"(%x) ({
  ^bb0(%a: !i, %b: !i):
    %1 = mhlo.compare LT, %a, %b : (!i, !i) -> !b
    mhlo.return %1 : !b
  }) : (!row) -> !row
  %2 = mhlo.slice %0 [0:3] : (!row) -> tensor<3xi32>
  return %0, %2 : !row, tensor<3xi32>
}

// -----

func.func @not_elementwise(%x: tensor<4xi1>) {
  %0 = "mhlo.sort"(%x) ({
  ^bb0(%a: tensor<i1>, %b: tensor<i1>):
    // expected-error @+1 {{is not supported in the comparator of a sort}}
    %1 = mhlo.reshape %a : (tensor<i1>) -> tensor<1xi1>
    mhlo.return %b : tensor<i1>
  }) : (tensor<4xi1>) -> tensor<4xi1>
  return
}
