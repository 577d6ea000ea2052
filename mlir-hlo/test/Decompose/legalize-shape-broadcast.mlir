// RUN: mlir-hlo-opt %s --chlo-legalize-to-hlo --shape-legalize-to-hlo \
// RUN:   | FileCheck %s --implicit-check-not=shape_assertion

!v = tensor<?xf32>

// A later extent is chosen among the inputs, not among earlier choices. The
// broadcasts check all that the constraints do.
// CHECK-LABEL: @chain
// CHECK-DAG: %[[X32:.*]] = mhlo.get_dimension_size %arg0
// CHECK-DAG: %[[X:.*]] = mhlo.convert %[[X32]]
// CHECK-DAG: %[[Y32:.*]] = mhlo.get_dimension_size %arg1
// CHECK-DAG: %[[Y:.*]] = mhlo.convert %[[Y32]]
// CHECK-DAG: %[[Z32:.*]] = mhlo.get_dimension_size %arg2
// CHECK-DAG: %[[Z:.*]] = mhlo.convert %[[Z32]]
// CHECK: mhlo.reverse
// CHECK: %[[LEAST:.*]] = mhlo.minimum %[[X]], %[[Y]]
// CHECK: mhlo.minimum %[[LEAST]], %[[Z]]
// CHECK: mhlo.subtract {{.*}} : tensor<?xf32>
func.func @chain(%x: !v, %y: !v, %z: !v) -> !v {
  %0 = chlo.broadcast_add %x, %y : (!v, !v) -> !v
  %1 = mhlo.reverse %0, dims = [0] : !v
  %2 = chlo.broadcast_subtract %1, %z : (!v, !v) -> !v
  return %2 : !v
}

// CHECK-LABEL: @only_one_is_broadcast
// CHECK: shape_assertion
func.func @only_one_is_broadcast(%x: !v, %y: !v) -> !v {
  %sx = shape.shape_of %x : !v -> tensor<1xindex>
  %sy = shape.shape_of %y : !v -> tensor<1xindex>
  %witness = shape.cstr_broadcastable %sx, %sy : tensor<1xindex>, tensor<1xindex>
  %s = shape.broadcast %sx, %sy : tensor<1xindex>, tensor<1xindex> -> tensor<1xindex>
  %0 = mhlo.dynamic_broadcast_in_dim %x, %s, dims = [0] : (!v, tensor<1xindex>) -> !v
  return %0 : !v
}

// Import drops these broadcasts, and their checks with them.
// CHECK-LABEL: @only_the_shape_is_used
// CHECK: shape_assertion
func.func @only_the_shape_is_used(%x: tensor<3xf32>, %y: !v) -> tensor<3xf32> {
  %0 = chlo.broadcast_add %x, %y : (tensor<3xf32>, !v) -> tensor<3xf32>
  %1 = "chlo.constant_like"(%0) <{value = 2.0 : f32}> : (tensor<3xf32>) -> tensor<3xf32>
  return %1 : tensor<3xf32>
}
