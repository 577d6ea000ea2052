// RUN: mlir-hlo-opt %s --resolve-ranked-shaped-type-result-dims --canonicalize | FileCheck %s

// CHECK-LABEL: func @through_several_ops
// CHECK-SAME: (%[[X:.*]]: tensor<?x?xf32>,
// CHECK-DAG:  %[[ONE:.*]] = arith.constant 1 : index
// CHECK-DAG:  %[[THREE:.*]] = arith.constant 3 : index
// CHECK:      %[[COLUMNS:.*]] = tensor.dim %[[X]], %[[ONE]]
// CHECK-NEXT: %[[PADDED:.*]] = arith.addi %[[COLUMNS]], %[[THREE]]
// CHECK-NEXT: return %[[PADDED]]
func.func @through_several_ops(%x: tensor<?x?xf32>, %zero: tensor<f32>) -> index {
  %t = mhlo.transpose %x, dims = [1, 0] : (tensor<?x?xf32>) -> tensor<?x?xf32>
  %p = mhlo.pad %t, %zero, low = [1, 0], high = [2, 0], interior = [0, 0] : (tensor<?x?xf32>, tensor<f32>) -> tensor<?x?xf32>
  %c0 = arith.constant 0 : index
  %n = tensor.dim %p, %c0 : tensor<?x?xf32>
  return %n : index
}

// CHECK-LABEL: func @shape_of_unknown_length
// CHECK-SAME: %[[SHAPE:[^ ]*]]: tensor<?xindex>)
// CHECK:      %[[N:.*]] = tensor.extract %[[SHAPE]][%c1]
// CHECK-NEXT: return %[[N]]
func.func @shape_of_unknown_length(%x: tensor<*xf32>, %shape: tensor<?xindex>) -> index {
  %y = mhlo.dynamic_reshape %x, %shape : (tensor<*xf32>, tensor<?xindex>) -> tensor<?x?xf32>
  %c1 = arith.constant 1 : index
  %n = tensor.dim %y, %c1 : tensor<?x?xf32>
  return %n : index
}

// CHECK-LABEL: func @symbolic
// CHECK-NEXT: mhlo.extent 2*s0
func.func @symbolic(%x: tensor<?xf32, #mhlo.shape<[s0]>>) -> index {
  %y = mhlo.concatenate %x, %x, dim = 0 : (tensor<?xf32, #mhlo.shape<[s0]>>, tensor<?xf32, #mhlo.shape<[s0]>>) -> tensor<?xf32>
  %c0 = arith.constant 0 : index
  %n = tensor.dim %y, %c0 : tensor<?xf32>
  return %n : index
}

// CHECK-LABEL: func @custom_call
// CHECK:      tensor.extract %arg1[%c0]
func.func @custom_call(%x: tensor<?xf32>, %shape: tensor<1xi32>) -> index {
  %y = mhlo.custom_call @f(%x, %shape) {indices_of_shape_operands = dense<1> : tensor<1xi64>}
      : (tensor<?xf32>, tensor<1xi32>) -> tensor<?xf32>
  %c0 = arith.constant 0 : index
  %n = tensor.dim %y, %c0 : tensor<?xf32>
  return %n : index
}

// CHECK-LABEL: func @unknown
// CHECK:      %[[Y:.*]] = mhlo.custom_call
// CHECK-NEXT: tensor.dim %[[Y]]
func.func @unknown(%x: tensor<?xf32>) -> index {
  %y = mhlo.custom_call @unique(%x) : (tensor<?xf32>) -> tensor<?xf32>
  %c0 = arith.constant 0 : index
  %n = tensor.dim %y, %c0 : tensor<?xf32>
  return %n : index
}
