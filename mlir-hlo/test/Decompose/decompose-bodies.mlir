// RUN: mlir-hlo-opt %s --mhlo-decompose-bodies | FileCheck %s

// CHECK-LABEL: @branch
// CHECK: ^bb0(%[[P:.*]]: tensor<i1>, %[[A:.*]]: tensor<f32>):
// CHECK-NEXT: %[[NEGATED:.*]] = mhlo.negate %[[A]]
// CHECK-NEXT: %[[R:.*]] = mhlo.select %[[P]], %[[NEGATED]], %[[A]]
// CHECK-NEXT: mhlo.return %[[R]]
func.func @branch(%mask: tensor<?xi1>, %x: tensor<?xf32>) -> tensor<?xf32> {
  %y = "mhlo.map"(%mask, %x) <{dimensions = array<i64: 0>}> ({
  ^bb0(%p: tensor<i1>, %a: tensor<f32>):
    %r = "mhlo.if"(%p) ({
      %negated = mhlo.negate %a : tensor<f32>
      mhlo.return %negated : tensor<f32>
    }, {
      %same = mhlo.broadcast_in_dim %a, dims = [] : (tensor<f32>) -> tensor<f32>
      mhlo.return %same : tensor<f32>
    }) : (tensor<i1>) -> tensor<f32>
    mhlo.return %r : tensor<f32>
  }) : (tensor<?xi1>, tensor<?xf32>) -> tensor<?xf32>
  return %y : tensor<?xf32>
}

// CHECK-LABEL: @scalar_from_outside
// CHECK-SAME: (%[[X:.*]]: tensor<8xi32>, %[[ZERO:.*]]: tensor<i32>, %[[M:.*]]: tensor<i32>)
// CHECK: %[[MS:.*]] = mhlo.broadcast_in_dim %[[M]]
// CHECK: %[[R:.*]]:2 = mhlo.reduce(%[[X]] init: %[[ZERO]]), (%[[MS]] init: %[[M]])
// CHECK-NEXT: reducer({{.*}}) (%[[INSIDE:.*]]: tensor<i32>, %{{.*}}: tensor<i32>)
// CHECK: mhlo.remainder %{{.*}}, %[[INSIDE]]
// CHECK: return %[[R]]#0
func.func @scalar_from_outside(%x: tensor<8xi32>, %zero: tensor<i32>, %m: tensor<i32>) -> tensor<i32> {
  %y = mhlo.reduce(%x init: %zero) across dimensions = [0] : (tensor<8xi32>, tensor<i32>) -> tensor<i32>
    reducer(%a: tensor<i32>, %b: tensor<i32>) {
    %sum = mhlo.add %a, %b : tensor<i32>
    %rest = mhlo.remainder %sum, %m : tensor<i32>
    mhlo.return %rest : tensor<i32>
  }
  return %y : tensor<i32>
}

// Both bodies get the arguments, but `select` still gives only its choice.
// CHECK-LABEL: @two_bodies
// CHECK: "mhlo.select_and_scatter"
// CHECK-NEXT: ^bb0(%[[HELD:.*]]: tensor<i32>, %[[LIMIT:.*]]: tensor<i32>, %{{.*}}: tensor<i32>, %{{.*}}: tensor<i32>):
// CHECK-NEXT: %[[STAYS:.*]] = mhlo.compare GE, %[[HELD]], %[[LIMIT]]
// CHECK-NEXT: mhlo.return %[[STAYS]] :
// CHECK: ^bb0(%{{.*}}: tensor<i32>, %[[SAME:.*]]: tensor<i32>, %[[B:.*]]: tensor<i32>, %{{.*}}: tensor<i32>):
// CHECK-NEXT: mhlo.return %[[B]], %[[SAME]] :
func.func @two_bodies(%x: tensor<8xi32>, %source: tensor<7xi32>, %limit: tensor<i32>) -> tensor<8xi32> {
  %y = "mhlo.select_and_scatter"(%x, %source, %limit) <{window_dimensions = array<i64: 2>}> ({
  ^bb0(%held: tensor<i32>, %next: tensor<i32>):
    %stays = mhlo.compare GE, %held, %limit : (tensor<i32>, tensor<i32>) -> tensor<i1>
    mhlo.return %stays : tensor<i1>
  }, {
  ^bb0(%a: tensor<i32>, %b: tensor<i32>):
    mhlo.return %b : tensor<i32>
  }) : (tensor<8xi32>, tensor<7xi32>, tensor<i32>) -> tensor<8xi32>
  return %y : tensor<8xi32>
}
