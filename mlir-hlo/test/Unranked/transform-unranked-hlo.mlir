// RUN: mlir-hlo-opt %s --mhlo-transform-unranked-hlo | FileCheck %s

!any = tensor<*xf32>

// CHECK-LABEL: @unary
// CHECK-SAME: (%[[X:.*]]: tensor<*xf32>)
// CHECK-NEXT: %[[SHAPE:.*]] = shape.shape_of %[[X]]
// CHECK-NEXT: %[[COUNT:.*]] = shape.num_elements %[[SHAPE]]
// CHECK-NEXT: %[[LENGTH:.*]] = tensor.from_elements %[[COUNT]]
// CHECK-NEXT: %[[FLAT:.*]] = mhlo.dynamic_reshape %[[X]], %[[LENGTH]]
// CHECK-NEXT: %[[ROOT:.*]] = mhlo.sqrt %[[FLAT]] : tensor<?xf32>
// CHECK-NEXT: %[[RESULT:.*]] = mhlo.dynamic_reshape %[[ROOT]], %[[SHAPE]]
// CHECK-NEXT: return %[[RESULT]]
func.func @unary(%x: !any) -> !any {
  %root = mhlo.sqrt %x : !any
  return %root : !any
}

// CHECK-LABEL: @binary
// CHECK: %[[WITNESS:.*]] = shape.cstr_eq
// CHECK-NEXT: shape.assuming %[[WITNESS]]
// CHECK: mhlo.compare LT, {{.*}} : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xi1>
func.func @binary(%a: !any, %b: !any) -> tensor<*xi1> {
  %less = mhlo.compare LT, %a, %b : (!any, !any) -> tensor<*xi1>
  return %less : tensor<*xi1>
}

// CHECK-LABEL: @may_broadcast
// CHECK-NEXT: chlo.broadcast_add {{.*}} -> tensor<*xf32>
func.func @may_broadcast(%a: !any, %b: !any) -> !any {
  %sum = chlo.broadcast_add %a, %b : (!any, !any) -> !any
  return %sum : !any
}
