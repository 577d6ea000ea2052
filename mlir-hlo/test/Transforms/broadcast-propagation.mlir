// RUN: mlir-hlo-opt %s --chlo-legalize-to-hlo --mhlo-broadcast-propagation \
// RUN:   | FileCheck %s --implicit-check-not=shape.cstr --implicit-check-not="shape.assuming %"

!v = tensor<?xf32>
!m = tensor<?x?xf32>
!s = tensor<2xindex>

// CHECK-LABEL: @chain
// CHECK-DAG: %[[SA:.*]] = shape.shape_of %arg0
// CHECK-DAG: %[[SB:.*]] = shape.shape_of %arg1
// CHECK-DAG: %[[SC:.*]] = shape.shape_of %arg2
// CHECK: %[[WITNESS:.*]] = shape.cstr_broadcastable %[[SA]], %[[SB]], %[[SC]]
// CHECK-NEXT: shape.assuming %[[WITNESS]]
// CHECK-NEXT: %[[SHAPE:.*]] = shape.broadcast %[[SA]], %[[SB]], %[[SC]]
// CHECK-NEXT: %[[A:.*]] = mhlo.dynamic_broadcast_in_dim %arg0, %[[SHAPE]], dims = [1]
// CHECK-NEXT: %[[B:.*]] = mhlo.dynamic_broadcast_in_dim %arg1, %[[SHAPE]], dims = [1]
// CHECK-NEXT: %[[C:.*]] = mhlo.dynamic_broadcast_in_dim %arg2, %[[SHAPE]], dims = [0, 1]
// CHECK-NEXT: %[[TAN:.*]] = mhlo.tan %[[A]] : tensor<?x?xf32>
// CHECK-NEXT: %[[SUM:.*]] = mhlo.add %[[TAN]], %[[B]]
// CHECK-NEXT: %[[TANH:.*]] = mhlo.tanh %[[SUM]] {user.note}
// CHECK-NEXT: %[[PRODUCT:.*]] = mhlo.multiply %[[TANH]], %[[C]]
// CHECK-NEXT: %[[RESULT:.*]] = mhlo.subtract %[[PRODUCT]], %[[SUM]]
// CHECK-NEXT: shape.assuming_yield %[[RESULT]] :
func.func @chain(%a: !v, %b: !v, %c: !m) -> !m {
  %0 = chlo.tan %a : !v -> !v
  %1 = chlo.broadcast_add %0, %b : (!v, !v) -> !v
  %2 = mhlo.tanh %1 {user.note} : !v
  %3 = chlo.broadcast_multiply %2, %c : (!v, !m) -> !m
  %4 = chlo.broadcast_subtract %3, %1 : (!m, !v) -> !m
  return %4 : !m
}

// CHECK-LABEL: @scalar_predicate
// CHECK-NEXT: %[[WIDE:.*]] = mhlo.dynamic_broadcast_in_dim %arg1, %arg2, dims = [0]
// CHECK-NEXT: %[[MINUS:.*]] = mhlo.negate %[[WIDE]]
// CHECK-NEXT: mhlo.select %arg0, %[[WIDE]], %[[MINUS]]
func.func @scalar_predicate(%p: tensor<i1>, %x: !v, %shape: !s) -> !m {
  %0 = mhlo.negate %x : !v
  %1 = mhlo.select %p, %x, %0 : tensor<i1>, !v
  %2 = mhlo.dynamic_broadcast_in_dim %1, %shape, dims = [0] : (!v, !s) -> !m
  return %2 : !m
}

// The inputs could be broadcast to the last shape even where the program fails.
// CHECK-LABEL: @keeps_checks
// CHECK-DAG: %[[SX:.*]] = shape.shape_of %arg0
// CHECK-DAG: %[[SY:.*]] = shape.shape_of %arg1
// CHECK: shape.cstr_eq %[[SY]], %[[SX]]
// CHECK-NEXT: shape.cstr_broadcastable %[[SX]], %arg2
// CHECK-NEXT: %[[WIDER:.*]] = shape.broadcast %[[SX]], %arg2
// CHECK-NEXT: shape.cstr_eq %[[WIDER]], %arg2
// CHECK-NEXT: %[[X:.*]] = mhlo.dynamic_broadcast_in_dim %arg0, %arg3, dims = [1]
// CHECK-NEXT: %[[Y:.*]] = mhlo.dynamic_broadcast_in_dim %arg1, %arg3, dims = [1]
// CHECK-NEXT: mhlo.add %[[X]], %[[Y]]
// CHECK-NEXT: shape.cstr_broadcastable %arg2, %arg3
// CHECK: shape.cstr_eq
func.func @keeps_checks(%x: !v, %y: !v, %middle: tensor<1xindex>, %last: !s) -> !m {
  %0 = mhlo.add %x, %y : !v
  %1 = mhlo.dynamic_broadcast_in_dim %0, %middle, dims = [0] : (!v, tensor<1xindex>) -> !v
  %2 = mhlo.dynamic_broadcast_in_dim %1, %last, dims = [1] : (!v, !s) -> !m
  return %2 : !m
}

// CHECK-LABEL: @other_user
// CHECK-NEXT: %[[EXP:.*]] = mhlo.exponential %arg0
// CHECK-NEXT: mhlo.dynamic_broadcast_in_dim %[[EXP]], {{.*}} {known_nonexpanding_dimensions = array<i64: 0>}
func.func @other_user(%x: !v, %shape: !s) -> (!v, !m) {
  %0 = mhlo.exponential %x : !v
  %1 = mhlo.dynamic_broadcast_in_dim %0, %shape, dims = [0]
      {known_nonexpanding_dimensions = array<i64: 0>} : (!v, !s) -> !m
  return %0, %1 : !v, !m
}

// CHECK-LABEL: @not_into_a_branch
// CHECK-NEXT: %[[EXP:.*]] = mhlo.exponential %arg1
// CHECK-NEXT: scf.if
// CHECK-NEXT: %[[WIDE:.*]] = mhlo.dynamic_broadcast_in_dim %[[EXP]]
// CHECK-NEXT: mhlo.negate %[[WIDE]]
func.func @not_into_a_branch(%p: i1, %x: !v, %other: !m, %shape: !s) -> !m {
  %0 = mhlo.exponential %x : !v
  %1 = scf.if %p -> !m {
    %2 = mhlo.negate %0 : !v
    %3 = mhlo.dynamic_broadcast_in_dim %2, %shape, dims = [0] : (!v, !s) -> !m
    scf.yield %3 : !m
  } else {
    scf.yield %other : !m
  }
  return %1 : !m
}

// CHECK-LABEL: @reify
// CHECK-DAG: %[[X:.*]] = tensor.dim %arg0
// CHECK-DAG: %[[Y:.*]] = tensor.dim %arg1
// CHECK: %[[SUM:.*]] = arith.addi
// CHECK-NEXT: %[[SHAPE:.*]] = tensor.from_elements %[[SUM]]
// CHECK: return %{{.*}}, %[[SHAPE]]
func.func @reify(%x: !v, %y: !v) -> (!v, tensor<1xindex>) {
  %0 = mhlo.concatenate %x, %y, dim = 0 : (!v, !v) -> !v
  %1 = mhlo.tanh %0 : !v
  %2 = shape.shape_of %1 : !v -> tensor<1xindex>
  return %1, %2 : !v, tensor<1xindex>
}

func.func private @opaque(!v) -> !v

// CHECK-LABEL: @constraint_on_a_call
// CHECK: shape.cstr_broadcastable
// CHECK-NEXT: shape.assuming %
// CHECK: shape.assuming_yield
// CHECK: call @opaque
// CHECK: shape.cstr_broadcastable
// CHECK-NEXT: shape.assuming %
func.func @constraint_on_a_call(%x: !v, %y: !v) -> !v {
  %0 = chlo.broadcast_add %x, %y : (!v, !v) -> !v
  %1 = call @opaque(%0) : (!v) -> !v
  %2 = chlo.broadcast_add %1, %y : (!v, !v) -> !v
  return %2 : !v
}

// CHECK-LABEL: @nested_regions
// CHECK-NEXT: %[[BOTH:.*]] = shape.assuming_all %arg0, %arg1
// CHECK-NEXT: shape.assuming %[[BOTH]]
// CHECK-NEXT: mhlo.negate
// CHECK-NEXT: mhlo.tanh
// CHECK-NEXT: shape.assuming_yield
func.func @nested_regions(%outer: !shape.witness, %inner: !shape.witness, %x: !v) -> !v {
  %0 = shape.assuming %outer -> !v {
    %1 = shape.assuming %inner -> !v {
      %2 = mhlo.negate %x : !v
      shape.assuming_yield %2 : !v
    }
    %3 = mhlo.tanh %1 : !v
    shape.assuming_yield %3 : !v
  }
  return %0 : !v
}

// CHECK-LABEL: @unranked
// CHECK-NEXT: %[[TANH:.*]] = mhlo.tanh
// CHECK-NEXT: shape.shape_of %[[TANH]]
func.func @unranked(%x: tensor<*xf32>) -> tensor<?xindex> {
  %0 = mhlo.tanh %x : tensor<*xf32>
  %1 = shape.shape_of %0 : tensor<*xf32> -> tensor<?xindex>
  return %1 : tensor<?xindex>
}

// CHECK-LABEL: @shapes_of_unstated_length
// CHECK: shape.cstr_broadcastable
// CHECK-NEXT: shape.assuming %
// CHECK-COUNT-3: mhlo.dynamic_broadcast_in_dim %arg
// CHECK-NEXT: mhlo.add
// CHECK-NEXT: mhlo.multiply
func.func @shapes_of_unstated_length(%x: !v, %y: !v, %z: !m) -> !m {
  %sx = shape.shape_of %x : !v -> tensor<?xindex>
  %sy = shape.shape_of %y : !v -> tensor<?xindex>
  %witness = shape.cstr_broadcastable %sx, %sy : tensor<?xindex>, tensor<?xindex>
  %0 = shape.assuming %witness -> !v {
    %s = shape.broadcast %sx, %sy : tensor<?xindex>, tensor<?xindex> -> tensor<?xindex>
    %a = mhlo.dynamic_broadcast_in_dim %x, %s, dims = [0] : (!v, tensor<?xindex>) -> !v
    %b = mhlo.dynamic_broadcast_in_dim %y, %s, dims = [0] : (!v, tensor<?xindex>) -> !v
    %sum = mhlo.add %a, %b : !v
    shape.assuming_yield %sum : !v
  }
  %1 = chlo.broadcast_multiply %0, %z : (!v, !m) -> !m
  return %1 : !m
}
