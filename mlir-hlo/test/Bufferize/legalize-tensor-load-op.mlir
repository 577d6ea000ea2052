// RUN: mlir-hlo-opt %s --lhlo-legalize-tensor-load-op | FileCheck %s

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
