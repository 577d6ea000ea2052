// RUN: mlir-hlo-opt %s --mhlo-refine-ranks | FileCheck %s

// CHECK-LABEL: @chain
// CHECK-SAME: (%[[A:.*]]: tensor<?x4xf32>, %[[B:.*]]: tensor<4xf32>)
// CHECK: %[[SUM:.*]] = chlo.broadcast_add %[[A]], %[[B]] : ({{.*}}) -> tensor<?x?xf32>
// CHECK: %[[TANH:.*]] = mhlo.tanh %[[SUM]] : tensor<?x?xf32>
// CHECK-NEXT: %[[RESULT:.*]] = tensor.cast %[[TANH]] : tensor<?x?xf32> to tensor<*xf32>
// CHECK-NEXT: return %[[RESULT]]
func.func @chain(%a: tensor<?x4xf32>, %b: tensor<4xf32>) -> tensor<*xf32> {
  %any = tensor.cast %a : tensor<?x4xf32> to tensor<*xf32>
  %sum = chlo.broadcast_add %any, %b : (tensor<*xf32>, tensor<4xf32>) -> tensor<*xf32>
  %tanh = mhlo.tanh %sum : tensor<*xf32>
  return %tanh : tensor<*xf32>
}

// CHECK-LABEL: @one_shape
// CHECK-SAME: (%[[A:.*]]: tensor<*xf32>, %[[B:.*]]: tensor<4xf32>)
// CHECK-NEXT: %[[VECTOR:.*]] = tensor.cast %[[A]] : tensor<*xf32> to tensor<?xf32>
// CHECK-NEXT: mhlo.add %[[VECTOR]], %[[B]] : ({{.*}}) -> tensor<?xf32>
func.func @one_shape(%a: tensor<*xf32>, %b: tensor<4xf32>) -> tensor<*xf32> {
  %sum = mhlo.add %a, %b : (tensor<*xf32>, tensor<4xf32>) -> tensor<*xf32>
  return %sum : tensor<*xf32>
}

// CHECK-LABEL: @reshape
// CHECK-NEXT: mhlo.dynamic_reshape {{.*}} -> tensor<?x?xf32>
func.func @reshape(%a: tensor<*xf32>, %shape: tensor<2xindex>) -> tensor<*xf32> {
  %r = mhlo.dynamic_reshape %a, %shape : (tensor<*xf32>, tensor<2xindex>) -> tensor<*xf32>
  return %r : tensor<*xf32>
}

// CHECK-LABEL: @no_rank_follows
// CHECK-NEXT: chlo.broadcast_add {{.*}} -> tensor<*xf32>
func.func @no_rank_follows(%a: tensor<*xf32>, %b: tensor<4xf32>) -> tensor<*xf32> {
  %sum = chlo.broadcast_add %a, %b : (tensor<*xf32>, tensor<4xf32>) -> tensor<*xf32>
  return %sum : tensor<*xf32>
}
