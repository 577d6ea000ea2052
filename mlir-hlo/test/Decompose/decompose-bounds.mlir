// RUN: mlir-hlo-opt %s --mhlo-decompose-bounds | FileCheck %s --implicit-check-not=#mhlo.bounds

// CHECK-LABEL: @argument
// CHECK-SAME: (%[[X:.*]]: tensor<?x?xf32>) -> tensor<?x?xf32>
// CHECK: mhlo.get_dimension_size %[[X]], dim = 1
// CHECK: @shape_assertion{{.*}}dimension 1 of a tensor is {0}, but its type bounds it by {1}
// CHECK-NEXT: return %[[X]]
func.func @argument(%x: tensor<?x?xf32, #mhlo.bounds<?, 8>>) -> tensor<?x?xf32, #mhlo.bounds<?, 8>> {
  return %x : tensor<?x?xf32, #mhlo.bounds<?, 8>>
}

// CHECK-LABEL: @shrink
// CHECK: @shape_assertion{{.*}}the negative size {0}
// CHECK: @shape_assertion{{.*}}over the bound {1}
// CHECK: mhlo.real_dynamic_slice
func.func @shrink(%x: tensor<8xf32>, %n: tensor<i32>) -> tensor<?xf32> {
  %y = mhlo.set_dimension_size %x, %n, dim = 0 : (tensor<8xf32>, tensor<i32>) -> tensor<?xf32>
  return %y : tensor<?xf32>
}

// CHECK-LABEL: @grow
// CHECK: mhlo.dynamic_pad
func.func @grow(%x: tensor<?xf32, #mhlo.bounds<8>>, %n: tensor<i32>) -> tensor<?xf32> {
  %y = mhlo.set_dimension_size %x, %n, dim = 0
      : (tensor<?xf32, #mhlo.bounds<8>>, tensor<i32>) -> tensor<?xf32>
  return %y : tensor<?xf32>
}
