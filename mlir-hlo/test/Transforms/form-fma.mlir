// RUN: mlir-hlo-opt %s --mhlo-form-fma | FileCheck %s

!t = tensor<4xf32>

// CHECK-LABEL: @sum
// CHECK-SAME: (%[[A:[^:]*]]: {{.*}}, %[[B:[^:]*]]: {{.*}}, %[[C:[^:]*]]:
// CHECK-NEXT: %[[Y:.*]] = mhlo.fma %[[A]], %[[B]], %[[C]]
// CHECK-NEXT: return %[[Y]]
func.func @sum(%a: !t, %b: !t, %c: !t) -> !t {
  %p = mhlo.multiply %a, %b : !t
  %y = mhlo.add %c, %p : !t
  return %y : !t
}

// CHECK-LABEL: @subtracted_from_product
// CHECK-SAME: (%[[A:[^:]*]]: {{.*}}, %[[B:[^:]*]]: {{.*}}, %[[C:[^:]*]]:
// CHECK-NEXT: %[[MINUS_C:.*]] = mhlo.negate %[[C]]
// CHECK-NEXT: mhlo.fma %[[A]], %[[B]], %[[MINUS_C]]
func.func @subtracted_from_product(%a: !t, %b: !t, %c: !t) -> !t {
  %p = mhlo.multiply %a, %b : !t
  %y = mhlo.subtract %p, %c : !t
  return %y : !t
}

// CHECK-LABEL: @product_subtracted
// CHECK-SAME: (%[[A:[^:]*]]: {{.*}}, %[[B:[^:]*]]: {{.*}}, %[[C:[^:]*]]:
// CHECK-NEXT: %[[MINUS_A:.*]] = mhlo.negate %[[A]]
// CHECK-NEXT: mhlo.fma %[[MINUS_A]], %[[B]], %[[C]]
func.func @product_subtracted(%a: !t, %b: !t, %c: !t) -> !t {
  %p = mhlo.multiply %a, %b : !t
  %y = mhlo.subtract %c, %p : !t
  return %y : !t
}

// CHECK-LABEL: @shared_product_stays
// CHECK-NEXT: %[[P:.*]] = mhlo.multiply
// CHECK-NEXT: mhlo.add %[[P]],
func.func @shared_product_stays(%a: !t, %b: !t, %c: !t) -> (!t, !t) {
  %p = mhlo.multiply %a, %b : !t
  %y = mhlo.add %p, %c : !t
  return %y, %p : !t, !t
}

// CHECK-LABEL: @integers_stay
// CHECK-NEXT: %[[P:.*]] = mhlo.multiply
// CHECK-NEXT: mhlo.add %[[P]],
func.func @integers_stay(%a: tensor<4xi32>) -> tensor<4xi32> {
  %p = mhlo.multiply %a, %a : tensor<4xi32>
  %y = mhlo.add %p, %a : tensor<4xi32>
  return %y : tensor<4xi32>
}
