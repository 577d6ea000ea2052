// RUN: disc-opt %s --split-input-file --verify-diagnostics --disc-ral-place-buffers | FileCheck %s --check-prefixes=CHECK,APART
// RUN: disc-opt %s --split-input-file --verify-diagnostics --disc-ral-place-buffers=shared-memory | FileCheck %s --check-prefixes=CHECK,SHARED

// Loads share a copy, until a launch may have changed the buffer.
// CHECK-LABEL: func @loads
// CHECK-SAME: (%[[CONTEXT:.*]]: !disc_ral.context, %[[X:.*]]: memref<?xi32>,
// APART:       %[[N:.*]] = memref.dim %[[X]]
// APART-NEXT:  %[[HOST:.*]] = memref.alloc(%[[N]]) : memref<?xi32, #disc_ral.host>
// APART-NEXT:  disc_ral.copy %[[CONTEXT]], %[[X]], %[[HOST]]
// SHARED-NEXT: %[[HOST:.*]] = memref.memory_space_cast %[[X]]
// CHECK-NEXT:  memref.load %[[HOST]]
// CHECK-NEXT:  memref.load %[[HOST]]
// CHECK-NEXT:  disc_ral.launch {{.*}} buffers(%[[X]] :
// APART:       disc_ral.copy %[[CONTEXT]], %[[X]], %[[AGAIN:.*]] :
// APART-NEXT:  memref.load %[[AGAIN]]
// SHARED-NOT:  disc_ral.copy
func.func @loads(%context: !disc_ral.context, %x: memref<?xi32>, %i: index) {
  %a = memref.load %x[%i] : memref<?xi32>
  %b = memref.load %x[%i] : memref<?xi32>
  disc_ral.launch %context, @kernels::@k grid(%i) block(%i) scratch(%i) buffers(%x : memref<?xi32>)
  %c = memref.load %x[%i] : memref<?xi32>
  return
}

// -----

// The table keeps what it has, and holds a value once.
// CHECK-LABEL: module @constants
// CHECK-SAME: disc_ral.constants = [dense<[1, 2]> : tensor<2xi32>, dense<[3, 4]> : tensor<2xi32>]
// CHECK-NOT: memref.global
// CHECK:      disc_ral.recv_constant %{{.*}}[1] : memref<2xi32>
// CHECK-NEXT: disc_ral.recv_constant %{{.*}}[0] : memref<2xi32>
module @constants attributes {disc_ral.constants = [dense<[1, 2]> : tensor<2xi32>]} {
  memref.global "private" constant @new : memref<2xi32> = dense<[3, 4]>
  memref.global "private" constant @known : memref<2xi32> = dense<[1, 2]>
  func.func @main(%context: !disc_ral.context) {
    %new = memref.get_global @new : memref<2xi32>
    %known = memref.get_global @known : memref<2xi32>
    return
  }
}

// -----

memref.global "private" @state : memref<2xi32>
func.func @variable(%context: !disc_ral.context) {
  // expected-error @+1 {{only constant globals are supported}}
  %state = memref.get_global @state : memref<2xi32>
  return
}

// -----

func.func @no_context(%x: memref<i32>) {
  // expected-error @+1 {{needs an execution context}}
  %a = memref.load %x[] : memref<i32>
  return
}

// -----

// CHECK-LABEL: func @copy
// CHECK-SAME: (%[[CONTEXT:.*]]: !disc_ral.context, %[[X:.*]]: memref<?xi32>, %[[Y:.*]]: memref<?xi32>)
// CHECK-NEXT: disc_ral.copy %[[CONTEXT]], %[[X]], %[[Y]]
func.func @copy(%context: !disc_ral.context, %x: memref<?xi32>, %y: memref<?xi32>) {
  memref.copy %x, %y : memref<?xi32> to memref<?xi32>
  return
}

// -----

// Only an output that something reads is copied back.
// CHECK-LABEL: func @call
// CHECK-SAME: (%[[CONTEXT:.*]]: !disc_ral.context, %[[X:.*]]: memref<2xf32>, %[[Y:.*]]: memref<3xf32>)
// APART:       %[[IN:.*]] = memref.alloc() : memref<2xf32, #disc_ral.host>
// APART-NEXT:  disc_ral.copy %[[CONTEXT]], %[[X]], %[[IN]]
// APART-NEXT:  %[[OUT:.*]] = memref.alloc() : memref<3xf32, #disc_ral.host>
// SHARED:      %[[IN:.*]] = memref.memory_space_cast %[[X]]
// SHARED-NEXT: %[[OUT:.*]] = memref.memory_space_cast %[[Y]]
// CHECK:       disc_ral.call %[[CONTEXT]], <"some", "call", {}> ins(%[[IN]] : {{.*}}) outs(%[[OUT]],
// APART-NEXT:  disc_ral.copy %[[CONTEXT]], %[[OUT]], %[[Y]]
// CHECK-NEXT:  return
func.func @call(%context: !disc_ral.context, %x: memref<2xf32>, %y: memref<3xf32>) {
  %unread = memref.alloc() : memref<4xf32>
  lmhlo.library_call <"some", "call", {}> ins(%x : memref<2xf32>)
      outs(%y, %unread : memref<3xf32>, memref<4xf32>)
  return
}
