// RUN: mlir-hlo-opt %s --lhlo-legalize-tensor-load-op | FileCheck %s
// RUN: mlir-hlo-opt %s --lhlo-legalize-tensor-load-op --canonicalize \
// RUN:   | FileCheck %s --check-prefix=FOLDED
// RUN: mlir-hlo-opt %s --pass-pipeline='builtin.module(func.func(lhlo-legalize-tensor-load-op))' \
// RUN:   | FileCheck %s --check-prefix=NESTED

// CHECK-LABEL: func @reads
// CHECK-SAME: (%[[M:.*]]: memref<?xf32>, %[[I:.*]]: index)
// CHECK-NEXT: memref.load %[[M]][%[[I]]]
// CHECK-NEXT: memref.dim %[[M]], %[[I]]
// CHECK-NEXT: memref.rank %[[M]]
// CHECK-NEXT: shape.shape_of %[[M]]
func.func @reads(%m: memref<?xf32>, %i: index) -> (f32, index, index, tensor<1xindex>) {
  %t = bufferization.to_tensor %m : memref<?xf32> to tensor<?xf32>
  %element = tensor.extract %t[%i] : tensor<?xf32>
  %extent = tensor.dim %t, %i : tensor<?xf32>
  %rank = tensor.rank %t : tensor<?xf32>
  %shape = shape.shape_of %t : tensor<?xf32> -> tensor<1xindex>
  return %element, %extent, %rank, %shape : f32, index, index, tensor<1xindex>
}

// CHECK-LABEL: func @element_of_the_shape
// CHECK-NEXT: %[[N:.*]] = memref.dim %arg0, %arg1
// CHECK-NEXT: return %[[N]]
func.func @element_of_the_shape(%m: memref<*xf32>, %i: index) -> index {
  %t = bufferization.to_tensor %m : memref<*xf32> to tensor<*xf32>
  %shape = shape.shape_of %t : tensor<*xf32> -> tensor<?xindex>
  %extent = tensor.extract %shape[%i] : tensor<?xindex>
  return %extent : index
}

// CHECK-LABEL: func @written_through_a_view
// CHECK:      memref.store
// CHECK:      %[[OLD:.*]] = memref.load
// CHECK-NEXT: lmhlo.negate
// CHECK-NEXT: return %[[OLD]]
func.func @written_through_a_view(%m: memref<4xf32>, %other: memref<f32>, %x: f32) -> f32 {
  %t = bufferization.to_tensor %m : memref<4xf32> to tensor<4xf32>
  memref.store %x, %other[] : memref<f32>
  %view = memref.cast %m : memref<4xf32> to memref<?xf32>
  lmhlo.negate ins(%view : memref<?xf32>) outs(%view : memref<?xf32>)
  %c1 = arith.constant 1 : index
  %element = tensor.extract %t[%c1] : tensor<4xf32>
  return %element : f32
}

// An earlier iteration has written the buffer. No write changes an extent.
// CHECK-LABEL: func @written_in_a_loop
// CHECK:      memref.dim
// CHECK:      scf.for
// CHECK-NEXT:   tensor.extract
func.func @written_in_a_loop(%m: memref<?xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %t = bufferization.to_tensor %m : memref<?xf32> to tensor<?xf32>
  %n = tensor.dim %t, %c0 : tensor<?xf32>
  scf.for %i = %c1 to %n step %c1 {
    %element = tensor.extract %t[%i] : tensor<?xf32>
    %mirror = arith.subi %n, %i : index
    memref.store %element, %m[%mirror] : memref<?xf32>
  }
  return
}

func.func private @clobber(memref<4xf32>) -> index

// CHECK-LABEL: func @index_comes_too_late
// CHECK:      call @clobber
// CHECK-NEXT: tensor.extract
func.func @index_comes_too_late(%m: memref<4xf32>) -> f32 {
  %t = bufferization.to_tensor %m : memref<4xf32> to tensor<4xf32>
  %i = call @clobber(%m) : (memref<4xf32>) -> index
  %element = tensor.extract %t[%i] : tensor<4xf32>
  return %element : f32
}

// CHECK-LABEL: func @guarded
// CHECK:      cf.assert
// CHECK-NEXT: tensor.extract
func.func @guarded(%m: memref<4xf32>, %i: index, %is_inside: i1) -> f32 {
  %t = bufferization.to_tensor %m : memref<4xf32> to tensor<4xf32>
  lmhlo.negate ins(%m : memref<4xf32>) outs(%m : memref<4xf32>)
  cf.assert %is_inside, "out of range"
  %element = tensor.extract %t[%i] : tensor<4xf32>
  return %element : f32
}

// NESTED-LABEL: func @callers_are_unknown
// NESTED:      memref.load
// NESTED-NEXT: memref.store
func.func @callers_are_unknown(%m: memref<f32>, %other: memref<f32>, %x: f32) -> f32 {
  %t = bufferization.to_tensor %m : memref<f32> to tensor<f32>
  memref.store %x, %other[] : memref<f32>
  %element = tensor.extract %t[] : tensor<f32>
  return %element : f32
}

// FOLDED-LABEL: func @shapes_that_are_looked_into
// FOLDED-DAG: %[[A:.*]] = memref.dim %arg0
// FOLDED-DAG: %[[B:.*]] = memref.dim %arg1
// FOLDED:     return %[[A]], %[[B]]
func.func @shapes_that_are_looked_into(%m: memref<?xf32>, %u: memref<*xf32>) -> (index, index) {
  %c0 = arith.constant 0 : index
  %t = bufferization.to_tensor %m : memref<?xf32> to tensor<?xf32>
  %shape = shape.shape_of %t : tensor<?xf32> -> tensor<1xindex>
  %list = tensor.cast %shape : tensor<1xindex> to tensor<?xindex>
  %a = tensor.extract %list[%c0] : tensor<?xindex>
  %v = bufferization.to_tensor %u : memref<*xf32> to tensor<*xf32>
  %open = shape.shape_of %v : tensor<*xf32> -> tensor<?xindex>
  %same = shape.broadcast %open : tensor<?xindex> -> tensor<?xindex>
  %b = tensor.extract %same[%c0] : tensor<?xindex>
  return %a, %b : index, index
}
