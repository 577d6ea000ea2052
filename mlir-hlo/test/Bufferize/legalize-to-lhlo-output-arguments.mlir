// RUN: mlir-hlo-opt %s --hlo-legalize-to-lhlo=results-escape-function=false --split-input-file \
// RUN:   --verify-diagnostics | FileCheck %s

// CHECK-LABEL: func @caller
// CHECK-SAME: (%[[X:.*]]: memref<?xf32>, %[[OUT:.*]]: memref<?xf32>) -> index
// CHECK:      %[[N:.*]] = memref.dim %[[X]]
// CHECK:      %[[SIZE:.*]] = arith.addi
// CHECK-NEXT: %[[Y:.*]] = memref.alloc(%[[SIZE]])
// CHECK-NEXT: %[[SUM:.*]] = memref.alloc() : memref<f32>
// CHECK-NEXT: call @nested(%[[X]], %[[Y]], %[[SUM]]) : ({{.*}}) -> ()
// CHECK:      memref.copy %[[Y]], %[[OUT]]
// CHECK-NEXT: return %[[SIZE]]
func.func @caller(%x: tensor<?xf32>) -> (tensor<?xf32>, index) {
  %y:2 = call @nested(%x) : (tensor<?xf32>) -> (tensor<?xf32>, tensor<f32>)
  %c0 = arith.constant 0 : index
  %n = tensor.dim %y#0, %c0 : tensor<?xf32>
  return %y#0, %n : tensor<?xf32>, index
}

// CHECK-LABEL: func private @nested
// CHECK-SAME: (%{{.*}}: memref<?xf32>, %{{.*}}: memref<?xf32>, %{{.*}}: memref<f32>) {
func.func private @nested(%x: tensor<?xf32>) -> (tensor<?xf32>, tensor<f32>) {
  %y = call @twice(%x) : (tensor<?xf32>) -> tensor<?xf32>
  %sum = call @sum(%y) : (tensor<?xf32>) -> tensor<f32>
  %t = mhlo.tanh %y : tensor<?xf32>
  return %t, %sum : tensor<?xf32>, tensor<f32>
}

func.func private @twice(%x: tensor<?xf32>) -> tensor<?xf32> {
  %y = mhlo.concatenate %x, %x, dim = 0 : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
  return %y : tensor<?xf32>
}

func.func private @sum(%x: tensor<?xf32>) -> tensor<f32> {
  %sum = mhlo.dot %x, %x : (tensor<?xf32>, tensor<?xf32>) -> tensor<f32>
  return %sum : tensor<f32>
}

// CHECK-LABEL: func private @computes_its_extent
// CHECK-SAME: -> memref<?xf32>
// expected-warning @+1 {{@computes_its_extent still returns buffers, since a caller cannot tell their extents}}
func.func private @computes_its_extent(%n: tensor<1xi32>) -> tensor<?xf32> {
  %square = mhlo.multiply %n, %n : tensor<1xi32>
  %y = mhlo.dynamic_iota %square, dim = 0 : (tensor<1xi32>) -> tensor<?xf32>
  return %y : tensor<?xf32>
}

// CHECK-LABEL: func @other_caller
// CHECK-NEXT: %[[Y:.*]] = call @computes_its_extent
// CHECK-NEXT: memref.copy %[[Y]], %arg1
func.func @other_caller(%n: tensor<1xi32>) -> tensor<?xf32> {
  %y = call @computes_its_extent(%n) : (tensor<1xi32>) -> tensor<?xf32>
  return %y : tensor<?xf32>
}

// -----

// CHECK-LABEL: func @same_name
// CHECK-SAME: (%{{.*}}: memref<f32>, %{{.*}}: memref<f32>) {
func.func @same_name(%x: tensor<f32>) -> tensor<f32> {
  return %x : tensor<f32>
}

// CHECK-LABEL: module @inner
// CHECK:      %[[Y:.*]] = memref.alloc(
// CHECK-NEXT: call @same_name(%arg0, %[[Y]]) : ({{.*}}) -> ()
module @inner {
  func.func @caller(%x: tensor<?xf32>) -> tensor<?xf32> {
    %y = call @same_name(%x) : (tensor<?xf32>) -> tensor<?xf32>
    return %y : tensor<?xf32>
  }
  func.func @same_name(%x: tensor<?xf32>) -> tensor<?xf32> {
    %y = mhlo.negate %x : tensor<?xf32>
    return %y : tensor<?xf32>
  }
}

// -----

func.func @indirect(%x: memref<f32>) -> memref<f32> {
  // expected-error @+1 {{is not supported for a function whose results become arguments}}
  %f = constant @indirect : (memref<f32>) -> memref<f32>
  %y = call_indirect %f(%x) : (memref<f32>) -> memref<f32>
  return %y : memref<f32>
}
