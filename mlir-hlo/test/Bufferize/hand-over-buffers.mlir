// RUN: mlir-hlo-opt %s --mhlo-control-flow-to-scf=imported --mhlo-scatter-slice-updates --mhlo-fusion \
// RUN:   --hlo-legalize-to-lhlo --lhlo-hand-over-buffers | FileCheck %s

!i = tensor<i32>
!v = tensor<64xf32>

// The caller keeps its input, and each iteration frees the state before it.
// CHECK-LABEL: @new_state
// CHECK-SAME: %[[X:[^ ]*]]: memref<64xf32>
// CHECK:      memref.copy %[[X]], %[[COPY:[^ ]*]]
// CHECK-NEXT: %[[FOR:.*]] = scf.for {{.*}} iter_args(%[[STATE:.*]] = %[[COPY]])
// CHECK:        lmhlo.fusion loop ins(%[[STATE]] : {{.*}}) outs(%[[NEXT:[^ ]*]]
// CHECK:        memref.dealloc %[[STATE]]
// CHECK-NEXT:   scf.yield %[[NEXT]]
// CHECK:      lmhlo.fusion loop ins(%[[FOR]]
// CHECK:      memref.dealloc %[[FOR]]
func.func @new_state(%n: index, %x: !v) -> !v {
  %0 = scf.for %k = %n to %n step %n iter_args(%a = %x) -> !v {
    %b = mhlo.reverse %a, dims = [0] : !v
    scf.yield %b : !v
  }
  %1 = mhlo.abs %0 : !v
  return %1 : !v
}

// The slice is read before the update, though its user comes after.
// CHECK-LABEL: @in_place
// CHECK-NOT: memref.copy
// CHECK:     iter_args(%[[STATE:[^ ]*]] =
// CHECK:     lmhlo.fusion scatter {{.*}} outs(%[[STATE]] : {{.*}} in_place
// CHECK-NOT: memref.copy
// CHECK:     scf.yield %[[STATE]],
func.func @in_place(%n: index, %x: !v, %i: !i) -> (!v, tensor<1xf32>) {
  %first = mhlo.negate %x : !v
  %ones = mhlo.constant dense<1.0> : tensor<1xf32>
  %0:2 = scf.for %k = %n to %n step %n iter_args(%a = %first, %u = %ones) -> (!v, tensor<1xf32>) {
    %old = mhlo.dynamic_slice %a, %i, sizes = [1] : (!v, !i) -> tensor<1xf32>
    %b = mhlo.dynamic_update_slice %a, %u, %i : (!v, tensor<1xf32>, !i) -> !v
    %next = mhlo.add %old, %u : tensor<1xf32>
    scf.yield %b, %next : !v, tensor<1xf32>
  }
  return %0#0, %0#1 : !v, tensor<1xf32>
}

// CHECK-LABEL: @read_again
// CHECK:     lmhlo.fusion scatter
// CHECK-NOT: in_place
// CHECK:     scf.yield
func.func @read_again(%n: index, %x: !v, %u: tensor<1xf32>, %i: !i) -> !v {
  %0:2 = scf.for %k = %n to %n step %n iter_args(%a = %x, %before = %x) -> (!v, !v) {
    %b = mhlo.dynamic_update_slice %a, %u, %i : (!v, tensor<1xf32>, !i) -> !v
    scf.yield %b, %a : !v, !v
  }
  return %0#1 : !v
}

// CHECK-LABEL: @branches
// CHECK-SAME: %[[X:[^ ]*]]: memref<64xf32>
// CHECK:      outs(%[[OWNED:[^ ]*]]
// CHECK:      scf.if
// CHECK-NEXT:   scf.yield %[[OWNED]]
// CHECK-NEXT: } else {
// CHECK-NEXT:   memref.dealloc %[[OWNED]]
// CHECK-NEXT:   %[[COPY:.*]] = memref.alloc
// CHECK-NEXT:   memref.copy %[[X]], %[[COPY]]
// CHECK-NEXT:   scf.yield %[[COPY]]
func.func @branches(%p: i1, %x: !v) -> !v {
  %y = mhlo.negate %x : !v
  %0 = scf.if %p -> !v {
    scf.yield %y : !v
  } else {
    scf.yield %x : !v
  }
  return %0 : !v
}

// CHECK-LABEL: @elementwise_state
// CHECK:      iter_args(%[[A:[^ ]*]] = %{{[^ ]*}}, %[[B:[^ ]*]] =
// CHECK:      lmhlo.fusion loop ins(%[[A]] : {{.*}} outs(%[[A]] : {{.*}} in_place
// CHECK:      lmhlo.fusion loop ins(%[[B]] :
// CHECK-NOT:  in_place
// CHECK:      memref.dealloc %[[B]]
func.func @elementwise_state(%n: index, %x: !v) -> (!v, !v) {
  %0:2 = scf.for %k = %n to %n step %n iter_args(%a = %x, %b = %x) -> (!v, !v) {
    %negated = mhlo.negate %a : !v
    %reversed = mhlo.reverse %b, dims = [0] : !v
    %sum = mhlo.add %b, %reversed : !v
    scf.yield %negated, %sum : !v, !v
  }
  return %0#0, %0#1 : !v, !v
}

// CHECK-LABEL: @several_results
// CHECK:      iter_args(%[[A:[^ ]*]] = %{{[^ ]*}}, %[[B:[^ ]*]] =
// CHECK:      lmhlo.fusion scatter {{.*}} outs(%[[B]], %[[A]] : {{.*}} in_place
// CHECK:      scf.yield %[[A]], %[[B]]
func.func @several_results(%n: index, %x: !v, %u: tensor<f32>, %i: tensor<1xi32>) -> (!v, !v) {
  %0:2 = scf.for %k = %n to %n step %n iter_args(%a = %x, %b = %x) -> (!v, !v) {
    %new:2 = "mhlo.scatter"(%b, %a, %i, %u, %u) <{scatter_dimension_numbers =
        #mhlo.scatter<inserted_window_dims = [0], scatter_dims_to_operand_dims = [0]>}> ({
    ^bb0(%p: tensor<f32>, %q: tensor<f32>, %r: tensor<f32>, %s: tensor<f32>):
      mhlo.return %q, %r : tensor<f32>, tensor<f32>
    }) : (!v, !v, tensor<1xi32>, tensor<f32>, tensor<f32>) -> (!v, !v)
    scf.yield %new#1, %new#0 : !v, !v
  }
  return %0#0, %0#1 : !v, !v
}

// CHECK-LABEL: @between_reshapes
// CHECK:      iter_args(%[[STATE:[^ ]*]] =
// CHECK-NEXT: %[[FLAT:.*]] = memref.reinterpret_cast %[[STATE]]
// CHECK-NEXT: lmhlo.fusion scatter {{.*}} outs(%[[FLAT]] : {{.*}} in_place
// CHECK:      %[[NEXT:.*]] = memref.reinterpret_cast %[[FLAT]]
// CHECK-NEXT: scf.yield %[[NEXT]]
func.func @between_reshapes(%n: index, %x: tensor<8x80xf32>, %u: tensor<1xf32>, %i: !i) -> tensor<8x80xf32> {
  %0 = scf.for %k = %n to %n step %n iter_args(%a = %x) -> tensor<8x80xf32> {
    %flat = mhlo.reshape %a : (tensor<8x80xf32>) -> tensor<640xf32>
    %b = mhlo.dynamic_update_slice %flat, %u, %i : (tensor<640xf32>, tensor<1xf32>, !i) -> tensor<640xf32>
    %next = mhlo.reshape %b : (tensor<640xf32>) -> tensor<8x80xf32>
    scf.yield %next : tensor<8x80xf32>
  }
  return %0 : tensor<8x80xf32>
}

// CHECK-LABEL: @read_after_the_update
// CHECK:      iter_args(%[[STATE:[^ ]*]] =
// CHECK:      mhlo.dynamic_slice
// CHECK:      lmhlo.fusion scatter {{.*}} outs(%[[STATE]] : {{.*}} in_place
func.func @read_after_the_update(%n: index, %x: !v, %first: tensor<1xf32>, %i: !i) -> !v {
  %0:2 = scf.for %k = %n to %n step %n iter_args(%a = %x, %u = %first) -> (!v, tensor<1xf32>) {
    %b = mhlo.dynamic_update_slice %a, %u, %i : (!v, tensor<1xf32>, !i) -> !v
    %old = mhlo.dynamic_slice %a, %i, sizes = [1] : (!v, !i) -> tensor<1xf32>
    scf.yield %b, %old : !v, tensor<1xf32>
  }
  return %0#0 : !v
}
