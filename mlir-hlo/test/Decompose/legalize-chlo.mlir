// RUN: mlir-hlo-opt %s --chlo-legalize-to-hlo | FileCheck %s --implicit-check-not=chlo.

// CHECK-LABEL: @static_broadcast
// CHECK-SAME: (%[[X:.*]]: tensor<3x2xf32>, %[[Y:.*]]: tensor<3xf32>)
// CHECK-NEXT: %[[WIDE:.*]] = mhlo.broadcast_in_dim %[[Y]], dims = [0]
// CHECK-NEXT: mhlo.compare LT, %[[X]], %[[WIDE]], TOTALORDER
func.func @static_broadcast(%x: tensor<3x2xf32>, %y: tensor<3xf32>) {
  %0 = chlo.broadcast_compare %x, %y {broadcast_dimensions = array<i64: 0>,
      comparison_direction = #chlo<comparison_direction LT>,
      compare_type = #chlo<comparison_type TOTALORDER>}
      : (tensor<3x2xf32>, tensor<3xf32>) -> tensor<3x2xi1>
  return
}

// CHECK-LABEL: @either_may_be_one
// CHECK: mhlo.maximum {{.*}} : tensor<i64>
// CHECK: %[[A:.*]] = mhlo.dynamic_broadcast_in_dim %arg0
// CHECK: %[[B:.*]] = mhlo.dynamic_broadcast_in_dim %arg1
// CHECK: mhlo.add %[[A]], %[[B]]
func.func @either_may_be_one(%x: tensor<?xf32>, %y: tensor<?xf32>) {
  %0 = chlo.broadcast_add %x, %y : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
  return
}

// A later extent is chosen among the inputs too, not among earlier choices.
// CHECK-LABEL: @chain
// CHECK: mhlo.reverse
// CHECK-NEXT: mhlo.get_dimension_size %arg0
// CHECK: mhlo.get_dimension_size %arg1
// CHECK-NOT: mhlo.get_dimension_size
// CHECK: mhlo.subtract {{.*}} : tensor<?xf32>
func.func @chain(%x: tensor<?xf32>, %y: tensor<?xf32>) {
  %0 = chlo.broadcast_add %x, %y : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
  %1 = mhlo.reverse %0, dims = [0] : tensor<?xf32>
  %2 = chlo.broadcast_subtract %1, %x : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
  return
}

// CHECK-LABEL: @functions
// CHECK-NEXT: mhlo.lgamma %arg0
// CHECK-NEXT: mhlo.zeta %arg0, %arg0
// CHECK-NEXT: mhlo.multiply %arg0, %arg0
func.func @functions(%x: tensor<?xf32>) {
  %0 = chlo.lgamma %x : tensor<?xf32> -> tensor<?xf32>
  %1 = chlo.zeta %x, %x : tensor<?xf32>, tensor<?xf32> -> tensor<?xf32>
  %2 = chlo.square %x : tensor<?xf32> -> tensor<?xf32>
  return
}

// CHECK-LABEL: @constants
// CHECK-NEXT: mhlo.constant dense<[1, 2]>
// CHECK-NEXT: %[[NUMBER:.*]] = mhlo.constant dense<(1.000000e+00,2.000000e+00)>
// CHECK-NEXT: mhlo.broadcast_in_dim %[[NUMBER]], dims = []
func.func @constants() {
  %0 = chlo.constant dense<[1, 2]> : tensor<2xi32>
  %1 = "chlo.constant_like"(%0) <{value = #complex.number<:f32 1.0, 2.0>}>
      : (tensor<2xi32>) -> tensor<2xcomplex<f32>>
  return
}

// CHECK-LABEL: @top_k
// CHECK: "mhlo.sort"
// CHECK: mhlo.compare GT, %{{.*}}, TOTALORDER
// CHECK: mhlo.real_dynamic_slice {{.*}} -> tensor<3xf32>
func.func @top_k(%x: tensor<?xf32>) -> tensor<3xf32> {
  %0:2 = chlo.top_k(%x, k = 3) : tensor<?xf32> -> (tensor<3xf32>, tensor<3xi32>)
  return %0#0 : tensor<3xf32>
}
