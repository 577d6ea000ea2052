// RUN: mlir-hlo-opt %s --split-input-file --lhlo-legalize-to-hlo | FileCheck %s

!v = memref<?xf32>

// CHECK-LABEL: func @output(
// CHECK-SAME: %[[A:.*]]: tensor<?xf32> {my.name = "a"}, %[[B:.*]]: tensor<?xf32>) -> tensor<?xf32>
// CHECK-NEXT: %[[SUM:.*]] = mhlo.add %[[A]], %[[B]] {my.mark}
// CHECK-NEXT: return %[[SUM]]
func.func @output(%a: !v {my.name = "a"}, %out: !v, %b: !v) {
  lmhlo.add ins(%a, %b : !v, !v) outs(%out : !v) {my.mark}
  return
}

// CHECK-LABEL: func @input_and_output(
// CHECK-SAME: %[[X:.*]]: tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>)
// CHECK-NEXT: %[[Y:.*]] = mhlo.tanh %[[X]]
// CHECK-NEXT: return %[[X]], %[[Y]]
func.func @input_and_output(%x: memref<4xf32>) -> memref<4xf32> {
  %old = memref.alloc() : memref<4xf32>
  memref.copy %x, %old : memref<4xf32> to memref<4xf32>
  lmhlo.tanh ins(%x : memref<4xf32>) outs(%x : memref<4xf32>)
  return %old : memref<4xf32>
}

// CHECK-LABEL: func @extents_from_output(
// CHECK-SAME: %[[OUT:.*]]: tensor<?xf32>) -> tensor<?xf32>
// CHECK: tensor.dim %[[OUT]]
// CHECK: mhlo.dynamic_iota
func.func @extents_from_output(%out: !v) {
  lmhlo.iota ins() outs(%out : !v) {iota_dimension = 0}
  return
}

// CHECK-LABEL: func @fits
// CHECK: %[[Y:.*]] = mhlo.tanh
// CHECK: tensor.dim %[[Y]]
// CHECK: @shape_assertion{{.*}}"dimension 0 of what lmhlo.tanh writes is {0}, but that of its buffer is {1}"
func.func @fits(%x: !v, %n: index) -> !v {
  %y = memref.alloc(%n) : !v
  lmhlo.tanh ins(%x : !v) outs(%y : !v)
  return %y : !v
}

// CHECK-LABEL: func @no_buffers
// CHECK-NEXT: arith.addi
func.func @no_buffers(%n: index) {
  %unused = arith.addi %n, %n : index
  return
}

// -----

!m = memref<?x?xf32>
!any = memref<?x?xf32, strided<[?, ?]>>

// CHECK-LABEL: func @broadcast(
// CHECK-SAME: %[[X:[^:]*]]: tensor<?xf32>
// CHECK-NOT: gather
// CHECK: %[[Y:.*]] = mhlo.dynamic_broadcast_in_dim %[[X]], %{{.*}}, dims = [1]
// CHECK-NEXT: return %[[Y]]
func.func @broadcast(%x: memref<?xf32>, %rows: index, %columns: index) -> !any {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = memref.dim %x, %c0 : memref<?xf32>
  %expands = arith.cmpi slt, %n, %columns : index
  %stride = arith.select %expands, %c0, %c1 : index
  %y = memref.reinterpret_cast %x to offset: [0], sizes: [%rows, %columns],
      strides: [%c0, %stride] : memref<?xf32> to !any
  return %y : !any
}

// CHECK-LABEL: func @broadcast_twice
// CHECK: @shape_assertion{{.*}}"a view broadcasts an extent of {0} to {1}"
// CHECK-NOT: gather
// CHECK: mhlo.dynamic_broadcast_in_dim %{{.*}}, dims = [0]
func.func @broadcast_twice(%x: memref<?xf32>, %middle: index, %last: index) -> !any {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = memref.dim %x, %c0 : memref<?xf32>
  %first = arith.cmpi eq, %n, %c1 : index
  %inner = arith.select %first, %c0, %c1 : index
  %second = arith.cmpi eq, %middle, %c1 : index
  %stride = arith.select %second, %c0, %inner : index
  %y = memref.reinterpret_cast %x to offset: [0], sizes: [%last, %last],
      strides: [%stride, %c0] : memref<?xf32> to !any
  return %y : !any
}

// A stride that is 0 for some other reason is no broadcast.
// CHECK-LABEL: func @any_strides
// CHECK: @shape_assertion{{.*}}"a view reaches from element
// CHECK: mhlo.gather
func.func @any_strides(%x: memref<?xf32>, %n: index, %flag: i1) -> !any {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %stride = arith.select %flag, %c0, %c1 : index
  %y = memref.reinterpret_cast %x to offset: [0], sizes: [%n, %n],
      strides: [%c0, %stride] : memref<?xf32> to !any
  return %y : !any
}

// CHECK-LABEL: func @write_transposed(
// CHECK-SAME: %[[X:.*]]: tensor<2x3xf32>) -> tensor<3x2xf32>
// CHECK-NEXT: %[[Y:.*]] = mhlo.transpose %[[X]], dims = [1, 0]
// CHECK-NEXT: return %[[Y]]
func.func @write_transposed(%x: memref<2x3xf32>, %out: memref<3x2xf32>) {
  %view = memref.reinterpret_cast %out to offset: [0], sizes: [2, 3], strides: [1, 2]
      : memref<3x2xf32> to memref<2x3xf32, strided<[1, 2]>>
  memref.copy %x, %view : memref<2x3xf32> to memref<2x3xf32, strided<[1, 2]>>
  return
}

// -----

!v = memref<4xf32>

// Only the state goes round the loop, and the temporary does not.
// CHECK-LABEL: func @loop(
// CHECK-SAME: %[[X:[^:]*]]: tensor<4xf32>
// CHECK:      %[[R:.*]] = scf.for {{.*}} iter_args(%[[S:.*]] = %[[X]]) -> (tensor<4xf32>)
// CHECK-NEXT:   %[[T:.*]] = mhlo.negate %[[S]]
// CHECK-NEXT:   %[[NEXT:.*]] = mhlo.tanh %[[T]]
// CHECK-NEXT:   scf.yield %[[NEXT]]
// CHECK:      return %[[R]]
// CHECK-NOT:  @step
func.func @loop(%state: !v, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %temporary = memref.alloc() : !v
  scf.for %i = %c0 to %n step %c1 {
    func.call @step(%state, %temporary) : (!v, !v) -> ()
  }
  return
}

func.func private @step(%state: !v, %temporary: !v) {
  lmhlo.fusion {
    lmhlo.negate ins(%state : !v) outs(%temporary : !v)
    lmhlo.tanh ins(%temporary : !v) outs(%state : !v)
  }
  return
}

// -----

// CHECK-LABEL: func @shape
// CHECK-NOT: shape_assertion
// CHECK: tensor.from_elements %{{.*}}, %{{.*}} : tensor<2xi64>
// CHECK-NOT: shape_assertion
// CHECK: return
func.func @shape(%a: index, %b: index) -> memref<2xindex> {
  %shape = memref.alloca() : memref<2xindex>
  affine.store %b, %shape[1] : memref<2xindex>
  affine.store %a, %shape[0] : memref<2xindex>
  return %shape : memref<2xindex>
}

// -----

// CHECK-LABEL: func @two_halves
// CHECK-NOT: nothing has written
// CHECK: return
func.func @two_halves(%x: memref<2xf32>) -> memref<4xf32> {
  %y = memref.alloc() : memref<4xf32>
  %low = memref.subview %y[0] [2] [1] : memref<4xf32> to memref<2xf32, strided<[1]>>
  %high = memref.subview %y[2] [2] [1] : memref<4xf32> to memref<2xf32, strided<[1], offset: 2>>
  memref.copy %x, %low : memref<2xf32> to memref<2xf32, strided<[1]>>
  memref.copy %x, %high : memref<2xf32> to memref<2xf32, strided<[1], offset: 2>>
  return %y : memref<4xf32>
}

// CHECK-LABEL: func @one_half_twice
// CHECK: @shape_assertion{{.*}}"func.return reads an element that nothing has written"
func.func @one_half_twice(%x: memref<2xf32>) -> memref<4xf32> {
  %y = memref.alloc() : memref<4xf32>
  %low = memref.subview %y[0] [2] [1] : memref<4xf32> to memref<2xf32, strided<[1]>>
  memref.copy %x, %low : memref<2xf32> to memref<2xf32, strided<[1]>>
  memref.copy %x, %low : memref<2xf32> to memref<2xf32, strided<[1]>>
  return %y : memref<4xf32>
}

// CHECK-LABEL: func @each_element
// CHECK: scf.for {{.*}} -> (tensor<?xf32>) {
// CHECK-NOT: nothing has written
// CHECK: return
func.func @each_element(%value: f32, %n: index) -> memref<?xf32> {
  %y = memref.alloc(%n) : memref<?xf32>
  affine.for %i = 0 to %n {
    affine.store %value, %y[%i] : memref<?xf32>
  }
  return %y : memref<?xf32>
}

// CHECK-LABEL: func @some_elements
// CHECK: scf.for {{.*}} -> (tensor<?xf32>, tensor<?xi1>) {
// CHECK: scf.index_switch
// CHECK: nothing has written
func.func @some_elements(%value: f32, %n: index) -> memref<?xf32> {
  %y = memref.alloc(%n) : memref<?xf32>
  affine.for %i = 0 to %n {
    scf.index_switch %i
    case 3 {
      scf.yield
    }
    default {
      memref.store %value, %y[%i] : memref<?xf32>
    }
  }
  return %y : memref<?xf32>
}
