// RUN: mlir-hlo-opt %s --lhlo-copy-removal | FileCheck %s
// RUN: mlir-hlo-opt %s --pass-pipeline='builtin.module(func.func(lhlo-copy-removal))' \
// RUN:   | FileCheck %s --check-prefix=NESTED

!m = memref<4xf32>

// CHECK-LABEL: func @into_an_argument
// CHECK-NEXT: lmhlo.tanh ins(%arg0 : {{.*}}) outs(%arg1 :
// CHECK-NEXT: return
func.func @into_an_argument(%x: !m, %out: memref<4xf32, strided<[2]>>) {
  %t = memref.alloc() : !m
  lmhlo.tanh ins(%x : !m) outs(%t : !m)
  lmhlo.copy ins(%t : !m) outs(%out : memref<4xf32, strided<[2]>>)
  memref.dealloc %t : !m
  return
}

// CHECK-LABEL: func @out_of_an_argument
// CHECK-NEXT: lmhlo.tanh ins(%arg0 : {{.*}}) outs(%arg1 :
// CHECK-NEXT: return
func.func @out_of_an_argument(%x: !m, %out: !m) {
  %t = memref.alloc() : !m
  memref.copy %x, %t : !m to !m
  lmhlo.tanh ins(%t : !m) outs(%out : !m)
  memref.dealloc %t : !m
  return
}

// CHECK-LABEL: func @into_a_result
// CHECK-NEXT: %[[T:.*]] = memref.alloc()
// CHECK-NEXT: lmhlo.tanh
// CHECK-NEXT: return %[[T]]
func.func @into_a_result(%x: !m) -> !m {
  %t = memref.alloc() : !m
  lmhlo.tanh ins(%x : !m) outs(%t : !m)
  %result = memref.alloc() : !m
  memref.copy %t, %result : !m to !m
  memref.dealloc %t : !m
  return %result : !m
}

// CHECK-LABEL: func @target_is_read_through_a_view
// CHECK: memref.copy
func.func @target_is_read_through_a_view(%x: !m) {
  %view = memref.cast %x : !m to memref<?xf32>
  %t = memref.alloc() : !m
  lmhlo.reverse ins(%view : memref<?xf32>) outs(%t : !m) {dimensions = array<i64: 0>}
  memref.copy %t, %x : !m to !m
  return
}

// CHECK-LABEL: func @source_changes
// CHECK: memref.copy
func.func @source_changes(%x: !m, %y: !m, %out: !m, %which: i1) {
  %t = memref.alloc() : !m
  memref.copy %x, %t : !m to !m
  %either = scf.if %which -> !m {
    scf.yield %x : !m
  } else {
    scf.yield %y : !m
  }
  lmhlo.negate ins(%either : !m) outs(%either : !m)
  lmhlo.tanh ins(%t : !m) outs(%out : !m)
  return
}

// CHECK-LABEL: func @temporary_changes
// CHECK: memref.copy
func.func @temporary_changes(%x: !m, %out: !m) {
  %t = memref.alloc() : !m
  memref.copy %x, %t : !m to !m
  lmhlo.negate ins(%t : !m) outs(%t : !m)
  lmhlo.add ins(%t, %x : !m, !m) outs(%out : !m)
  return
}

// CHECK-LABEL: func @result_would_be_an_argument
// CHECK: memref.copy
func.func @result_would_be_an_argument(%x: !m) -> !m {
  %t = memref.alloc() : !m
  memref.copy %x, %t : !m to !m
  return %t : !m
}

// CHECK-LABEL: func @arguments_overlap
// CHECK: memref.copy
// NESTED-LABEL: func @arguments_overlap
// NESTED: memref.copy
func.func @arguments_overlap(%x: !m, %out: !m) {
  %t = memref.alloc() : !m
  lmhlo.reverse ins(%x : !m) outs(%t : !m) {dimensions = array<i64: 0>}
  memref.copy %t, %out : !m to !m
  return
}

// CHECK-LABEL: func private @passes_on
func.func private @passes_on(%x: !m, %out: !m) {
  call @arguments_overlap(%x, %out) : (!m, !m) -> ()
  return
}

func.func @passes_twice(%x: !m) {
  call @passes_on(%x, %x) : (!m, !m) -> ()
  return
}
