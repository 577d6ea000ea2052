// RUN: mlir-hlo-opt %s --mhlo-rank-specialization-cluster --mhlo-rank-specialization-to-scf=max-target-rank=3 | FileCheck %s
// RUN: not mlir-hlo-opt %s --mhlo-rank-specialization-to-scf=max-target-rank=0 2>&1 | FileCheck %s --check-prefix=OPTION
// RUN: mlir-hlo-opt %s --mhlo-rank-specialization-cluster --mhlo-rank-specialization-to-scf="max-target-rank=4 max-common-rank=2" | FileCheck %s --check-prefix=COMMON

// COMMON: chlo.broadcast_add {{.*}} -> tensor<?x?xf32>
// COMMON-NOT: tensor<?x?x?xf32>
// COMMON: chlo.broadcast_add {{.*}} -> tensor<?x?x?x?xf32>

// OPTION: error: max-target-rank must be from 1 to 64

!any = tensor<*xf32>

// CHECK-LABEL: @broadcast
// CHECK: %[[WITNESS:.*]] = shape.cstr_broadcastable %[[A:.*]], %[[B:.*]] :
// CHECK-NEXT: shape.assuming %[[WITNESS]]
// CHECK-NEXT: %[[SHAPE:.*]] = shape.broadcast %[[A]], %[[B]]
// CHECK: %[[FLAT:.*]] = scf.if
// CHECK: chlo.broadcast_add {{.*}} : (tensor<?xf32>, tensor<?xf32>)
// CHECK: chlo.broadcast_add {{.*}} : (tensor<?xf32>, tensor<1xf32>)
// CHECK: chlo.broadcast_add {{.*}} : (tensor<1xf32>, tensor<?xf32>)
// CHECK: chlo.minimum_broadcast_shapes %[[A]], %[[B]]
// CHECK: chlo.broadcast_add {{.*}} : (tensor<?x?xf32>, tensor<?x?xf32>)
// CHECK: shape.cstr_require {{.*}} a rank above 3
// CHECK: chlo.broadcast_add {{.*}} : (tensor<?x?x?xf32>, tensor<?x?x?xf32>)
// CHECK-NOT: chlo.broadcast_add
// CHECK: mhlo.dynamic_reshape %[[FLAT]], %[[SHAPE]] : ({{.*}}) -> tensor<*xf32>
func.func @broadcast(%a: !any, %b: !any) -> !any {
  %sum = chlo.broadcast_add %a, %b : (!any, !any) -> !any
  return %sum : !any
}

// CHECK-LABEL: @one_shape
// CHECK: shape.cstr_eq
// CHECK-NOT: scf.if
// CHECK: mhlo.add {{.*}} : tensor<?xf32>
// CHECK: chlo.broadcast_multiply {{.*}} : (tensor<?xf32>, tensor<1xf32>)
func.func @one_shape(%a: !any, %b: !any, %scale: tensor<f32>) -> !any {
  %sum = mhlo.add %a, %b : !any
  %scaled = chlo.broadcast_multiply %sum, %scale : (!any, tensor<f32>) -> !any
  return %scaled : !any
}

// All dimensions ahead of the bias merge into one.
// CHECK-LABEL: @bias
// CHECK: chlo.broadcast_add {{.*}} : (tensor<?x?xf32>, tensor<?x?xf32>)
// CHECK-NOT: tensor<?x?x?xf32>
// CHECK: return
func.func @bias(%a: !any, %bias: tensor<?xf32>) -> !any {
  %sum = chlo.broadcast_add %a, %bias : (!any, tensor<?xf32>) -> !any
  return %sum : !any
}

// CHECK-LABEL: @several_results
// CHECK-SAME: (%[[A:.*]]: tensor<*xf32>, %[[B:.*]]: tensor<*xf32>)
// CHECK: shape.shape_of %[[A]]
// CHECK: mhlo.sqrt {{.*}} : tensor<?xf32>
// CHECK-NEXT: %[[ROOT:.*]] = mhlo.dynamic_reshape
// CHECK-NEXT: return %[[ROOT]], %[[B]]
func.func @several_results(%a: !any, %b: !any) -> (!any, !any) {
  %r:2 = "chlo.rank_specialization_cluster"(%a, %b) ({
  ^bb0(%x: !any, %y: !any):
    %root = mhlo.sqrt %x : !any
    "chlo.rank_specialization_cluster_yield"(%root, %y) : (!any, !any) -> ()
  }) : (!any, !any) -> (!any, !any)
  return %r#0, %r#1 : !any, !any
}
