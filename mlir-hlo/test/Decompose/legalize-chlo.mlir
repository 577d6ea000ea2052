// RUN: mlir-hlo-opt %s --chlo-legalize-to-hlo | FileCheck %s --implicit-check-not=chlo.

!v = tensor<?xf32>
!m = tensor<?x?xf32>
!any = tensor<*xf32>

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
// CHECK-NEXT: %[[SX:.*]] = shape.shape_of %arg0
// CHECK-NEXT: %[[SY:.*]] = shape.shape_of %arg1
// CHECK-NEXT: %[[WITNESS:.*]] = shape.cstr_broadcastable %[[SX]], %[[SY]]
// CHECK-NEXT: shape.assuming %[[WITNESS]]
// CHECK-NEXT: %[[SHAPE:.*]] = shape.broadcast %[[SX]], %[[SY]]
// CHECK-NEXT: %[[A:.*]] = mhlo.dynamic_broadcast_in_dim %arg0, %[[SHAPE]], dims = [1]
// CHECK-NEXT: %[[B:.*]] = mhlo.dynamic_broadcast_in_dim %arg1, %[[SHAPE]], dims = [0, 1]
// CHECK-NEXT: %[[SUM:.*]] = mhlo.add %[[A]], %[[B]] {user.note}
// CHECK-NEXT: shape.assuming_yield %[[SUM]]
func.func @either_may_be_one(%x: !v, %y: !m) {
  %0 = chlo.broadcast_add %x, %y {user.note} : (!v, !m) -> !m
  return
}

// CHECK-LABEL: @broadcast_dimensions
// CHECK: %[[ONE:.*]] = arith.constant 1 : index
// CHECK: %[[ROWS:.*]] = tensor.dim %arg1
// CHECK-NEXT: %[[COLUMN:.*]] = tensor.from_elements %[[ROWS]], %[[ONE]]
// CHECK-NEXT: shape.cstr_broadcastable %{{.*}}, %[[COLUMN]]
// CHECK: mhlo.dynamic_broadcast_in_dim %arg1, %{{.*}}, dims = [0] :
func.func @broadcast_dimensions(%x: !m, %y: !v) {
  %0 = chlo.broadcast_add %x, %y {broadcast_dimensions = array<i64: 0>} : (!m, !v) -> !m
  return
}

// CHECK-LABEL: @select
// CHECK: shape.cstr_broadcastable %{{[0-9]+}}, %{{[0-9]+}}, %{{[0-9]+}} :
// CHECK-COUNT-3: mhlo.dynamic_broadcast_in_dim
// CHECK-NEXT: mhlo.select
func.func @select(%p: tensor<?xi1>, %x: !m, %y: !v) {
  %0 = chlo.broadcast_select %p, %x, %y : (tensor<?xi1>, !m, !v) -> !m
  return
}

// CHECK-LABEL: @scalar_and_same_value
// CHECK-NEXT: %[[SHAPE:.*]] = shape.shape_of %arg0
// CHECK-NEXT: %[[WIDE:.*]] = mhlo.dynamic_broadcast_in_dim %arg1, %[[SHAPE]], dims = []
// CHECK-NEXT: %[[SUM:.*]] = mhlo.add %arg0, %[[WIDE]]
// CHECK-NEXT: mhlo.multiply %[[SUM]], %arg0
func.func @scalar_and_same_value(%x: !m, %y: tensor<f32>) {
  %0 = chlo.broadcast_add %x, %y : (!m, tensor<f32>) -> !m
  %1 = chlo.broadcast_multiply %0, %x : (!m, !m) -> !m
  return
}

// CHECK-LABEL: @column_and_row
// CHECK-NOT: shape.cstr_broadcastable
// CHECK: shape.broadcast
// CHECK-COUNT-2: mhlo.dynamic_broadcast_in_dim
func.func @column_and_row(%x: tensor<?x1xf32>, %y: !v) {
  %0 = chlo.broadcast_add %x, %y : (tensor<?x1xf32>, !v) -> !m
  return
}

// CHECK-LABEL: @broadcast_from_it_before
// CHECK: %[[REVERSED:.*]] = mhlo.reverse
// CHECK-NEXT: %[[SHAPE:.*]] = shape.shape_of %[[REVERSED]]
// CHECK-NEXT: %[[WIDE:.*]] = mhlo.dynamic_broadcast_in_dim %arg0, %[[SHAPE]]
// CHECK-NEXT: mhlo.subtract %[[REVERSED]], %[[WIDE]]
func.func @broadcast_from_it_before(%x: !v, %y: !v) {
  %0 = chlo.broadcast_add %x, %y : (!v, !v) -> !v
  %1 = mhlo.reverse %0, dims = [0] : !v
  %2 = chlo.broadcast_subtract %1, %x : (!v, !v) -> !v
  return
}

!row = tensor<?xf32, #mhlo.shape<[s1]>>
!rows = tensor<?x?xf32, #mhlo.shape<[s0, s1]>>

// CHECK-LABEL: @symbolic
// CHECK-NEXT: %[[WIDE:.*]] = mhlo.broadcast_in_dim %arg1, dims = [1] {{.*}} #mhlo.shape<[s0, s1]>>
// CHECK-NEXT: mhlo.add %arg0, %[[WIDE]]
func.func @symbolic(%x: !rows, %y: !row) {
  %0 = chlo.broadcast_add %x, %y : (!rows, !row) -> !rows
  return
}

// CHECK-LABEL: @constant_like
// CHECK-NEXT: %[[NUMBER:.*]] = mhlo.constant dense<2.000000e+00>
// CHECK-NEXT: %[[SHAPE:.*]] = shape.shape_of %arg0
// CHECK-NEXT: mhlo.dynamic_broadcast_in_dim %[[NUMBER]], %[[SHAPE]], dims = []
func.func @constant_like(%x: !m) {
  %0 = "chlo.constant_like"(%x) <{value = 2.0 : f32}> : (!m) -> !m
  return
}

// CHECK-LABEL: @unranked
// CHECK-NEXT: mhlo.tan %arg0 : tensor<*xf32>
// CHECK-NEXT: chlo.broadcast_add
// CHECK-NEXT: chlo.rank_specialization_cluster
// CHECK: chlo.tan
// CHECK-NEXT: chlo.rank_specialization_cluster_yield
// CHECK: chlo.minimum_broadcast_shapes
func.func @unranked(%x: !any, %shape: tensor<?xindex>) {
  %0 = chlo.tan %x : !any -> !any
  %1 = chlo.broadcast_add %0, %x : (!any, !any) -> !any
  %2 = "chlo.rank_specialization_cluster"(%1) ({
  ^bb0(%y: !any):
    %3 = chlo.tan %y : !any -> !any
    "chlo.rank_specialization_cluster_yield"(%3) : (!any) -> ()
  }) : (!any) -> !any
  %4:2 = chlo.minimum_broadcast_shapes %shape, %shape
      : tensor<?xindex>, tensor<?xindex> -> tensor<?xindex>, tensor<?xindex>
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
