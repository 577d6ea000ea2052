// RUN: mlir-hlo-opt %s --mhlo-rank-specialization-cluster --mhlo-rank-specialization-cluster | FileCheck %s

!any = tensor<*xf32>

// CHECK-LABEL: @chain
// CHECK-SAME: (%[[A:.*]]: tensor<*xf32>, %[[B:.*]]: tensor<*xf32>)
// CHECK-NEXT: %[[RESULT:.*]] = "chlo.rank_specialization_cluster"(%[[A]], %[[B]])
// CHECK-NEXT: ^bb0(%[[X:.*]]: tensor<*xf32>, %[[Y:.*]]: tensor<*xf32>):
// CHECK-NEXT: %[[SUM:.*]] = chlo.broadcast_add %[[X]], %[[Y]]
// CHECK-NEXT: %[[TAN:.*]] = chlo.tan %[[SUM]]
// CHECK-NEXT: %[[PRODUCT:.*]] = mhlo.multiply %[[TAN]], %[[SUM]]
// CHECK-NEXT: "chlo.rank_specialization_cluster_yield"(%[[PRODUCT]])
// CHECK: return %[[RESULT]]
func.func @chain(%a: !any, %b: !any) -> !any {
  %sum = chlo.broadcast_add %a, %b : (!any, !any) -> !any
  %tan = chlo.tan %sum : !any -> !any
  %product = mhlo.multiply %tan, %sum : !any
  return %product : !any
}

// CHECK-LABEL: @used_outside
// CHECK-NEXT: %[[ROOT:.*]] = "chlo.rank_specialization_cluster"
// CHECK: %[[LOG:.*]] = "chlo.rank_specialization_cluster"(%[[ROOT]])
// CHECK: return %[[ROOT]], %[[LOG]]
func.func @used_outside(%a: !any) -> (!any, !any) {
  %root = mhlo.sqrt %a : !any
  %log = mhlo.log %root : !any
  return %root, %log : !any, !any
}

// CHECK-LABEL: @regions
// CHECK-NEXT: %[[ROOT:.*]] = "chlo.rank_specialization_cluster"
// CHECK: scf.if
// CHECK-NEXT: "chlo.rank_specialization_cluster"(%[[ROOT]])
func.func @regions(%a: !any, %condition: i1) -> !any {
  %root = mhlo.sqrt %a : !any
  %r = scf.if %condition -> !any {
    %log = mhlo.log %root : !any
    scf.yield %log : !any
  } else {
    scf.yield %a : !any
  }
  return %r : !any
}

// CHECK-LABEL: @ranked
// CHECK-NEXT: mhlo.sqrt
func.func @ranked(%a: tensor<?xf32>) -> tensor<?xf32> {
  %root = mhlo.sqrt %a : tensor<?xf32>
  return %root : tensor<?xf32>
}
