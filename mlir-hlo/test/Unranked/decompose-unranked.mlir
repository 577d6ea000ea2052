// RUN: mlir-hlo-opt %s --mhlo-decompose-unranked --split-input-file --verify-diagnostics | FileCheck %s
// RUN: mlir-hlo-opt %s --mhlo-decompose-unranked --canonicalize --split-input-file --verify-diagnostics | FileCheck %s --check-prefix=FOLDED

// CHECK-LABEL: @signature
// CHECK-SAME: (%[[X:.*]]: tuple<tensor<?xf32>, tensor<0x?x?x?x?x?x?x?x?x?xi1>>) -> index
// CHECK-DAG: %[[CARRIER:.*]] = mhlo.get_tuple_element %[[X]][1]
// CHECK-DAG: %[[ONE:.*]] = arith.constant 1 : index
// CHECK: %[[RANK:.*]] = tensor.dim %[[CARRIER]], %[[ONE]]
// CHECK-NEXT: return %[[RANK]]
func.func @signature(%x: tensor<*xf32>) -> index {
  %rank = tensor.rank %x : tensor<*xf32>
  return %rank : index
}

// CHECK-LABEL: @cast
// CHECK: mhlo.custom_call @shape_assertion{{.*}} needs rank 2 here
// CHECK: mhlo.dynamic_reshape {{.*}} : (tensor<?xf32>, tensor<2xindex>) -> tensor<?x3xf32>
func.func @cast(%x: tensor<*xf32>) -> tensor<?x3xf32> {
  %rows = tensor.cast %x : tensor<*xf32> to tensor<?x3xf32>
  return %rows : tensor<?x3xf32>
}

// -----

// FOLDED-LABEL: @merge
// FOLDED-DAG: %[[LEFT:.*]] = arith.constant dense<[6, 4, 1]>
// FOLDED-DAG: %[[RIGHT:.*]] = arith.constant dense<[4, 5]>
// FOLDED: return %[[LEFT]], %[[RIGHT]]
func.func @merge() -> (tensor<3xindex>, tensor<2xindex>) {
  %a = shape.const_shape [2, 1, 3, 4, 1] : tensor<5xindex>
  %b = shape.const_shape [1, 4, 5] : tensor<3xindex>
  %r:2 = chlo.minimum_broadcast_shapes %a, %b
      : tensor<5xindex>, tensor<3xindex> -> tensor<3xindex>, tensor<2xindex>
  return %r#0, %r#1 : tensor<3xindex>, tensor<2xindex>
}

// -----

func.func @not_specialized(%x: tensor<*xf32>) -> tensor<*xf32> {
  // expected-error @+1 {{'mhlo.sqrt' op does not work on unranked tensors}}
  %root = mhlo.sqrt %x : tensor<*xf32>
  return %root : tensor<*xf32>
}
