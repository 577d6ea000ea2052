// RUN: disc-opt %s --split-input-file --verify-diagnostics --disc-ral-lower-to-llvm --canonicalize | FileCheck %s

// The numbers after `getelementptr` are offsets in the structs of abi/ral.h.

// CHECK-LABEL: module @identity
// CHECK:     func @disc_main(%[[CONTEXT:.*]]: !llvm.ptr)
// CHECK-DAG: %[[ZERO:.*]] = llvm.mlir.constant(0 : i64)
// CHECK-DAG: %[[TWO:.*]] = llvm.mlir.constant(2 : i64)
// CHECK-DAG: %[[ROW_BYTES:.*]] = llvm.mlir.constant(12 : i64)
// CHECK:     %[[DIMS:.*]] = llvm.alloca %{{.*}} x !llvm.array<2 x i64>
// CHECK:     %[[HANDLE:.*]] = llvm.call %{{.*}}(%[[CONTEXT]], %[[TWO]], %[[DIMS]])
// CHECK:     %[[ROWS:.*]] = llvm.load %[[DIMS]]
// CHECK:     llvm.store %[[ROWS]], %[[DIMS]]
// CHECK:     "llvm.intr.smul.with.overflow"(%[[ROW_BYTES]], %[[ROWS]])
// CHECK:     %[[BYTES:.*]] = llvm.select
// CHECK:     llvm.getelementptr %{{.*}}[24]
// CHECK:     llvm.call %{{.*}}(%[[CONTEXT]], %[[ZERO]], %[[HANDLE]], %[[ZERO]], %[[BYTES]], %[[DIMS]])
module @identity {
  func.func @main(%context: !disc_ral.context) attributes {disc_ral.entry} {
    %x = disc_ral.recv_input %context[2] : memref<?x3xf32>
    disc_ral.send_output %context[0], %x : memref<?x3xf32>
    return
  }
}

// -----

// Launches share one area, and kernels are numbered by first use.
// CHECK-LABEL: module @launches
// CHECK-SAME: {disc_ral.binary = "code", disc_ral.kernels = ["b", "a"]}
// CHECK:     func @f(%[[CONTEXT:.*]]: !llvm.ptr, %[[HANDLE:.*]]: !llvm.ptr, %[[OFFSET:.*]]: i64, %[[N:.*]]: i64)
// CHECK-SAME: llvm.linkage = #llvm.linkage<internal>
// CHECK:     %[[AREA:.*]] = llvm.alloca %{{.*}} x !llvm.array<17 x i64>
// CHECK-NOT: llvm.alloca
// CHECK:     %[[SHIFTED:.*]] = llvm.add %[[OFFSET]], %[[N]]
// CHECK:     llvm.store %[[HANDLE]],
// CHECK:     llvm.store %[[SHIFTED]],
// CHECK:     llvm.call %{{.*}}(%[[CONTEXT]], %[[AREA]])
// CHECK-NOT: module @kernels
module @launches {
  func.func @f(%context: !disc_ral.context, %arena: memref<256xi8>, %n: index) {
    disc_ral.launch %context, @kernels::@b grid(%n) block(%n) scratch(%n)
    %x = memref.view %arena[%n][] : memref<256xi8> to memref<4xf32>
    disc_ral.launch %context, @kernels::@a grid(%n) block(%n) scratch(%n) buffers(%x : memref<4xf32>) scalars(%n)
    disc_ral.launch %context, @kernels::@b grid(%n) block(%n) scratch(%n)
    return
  }
  module @kernels attributes {disc_ral.binary = "code"} {}
}

// -----

// A launch that counts its inputs also gives the bytes of each buffer.
// CHECK-LABEL: module @sizes
// CHECK-DAG:  %[[X:.*]] = llvm.mlir.constant(40 : i64)
// CHECK-DAG:  %[[Y:.*]] = llvm.mlir.constant(7 : i64)
// CHECK:      llvm.alloca %{{.*}} x !llvm.array<20 x i64>
// CHECK:      llvm.store %[[X]],
// CHECK:      llvm.store %[[Y]],
// CHECK:      llvm.call
module @sizes {
  func.func @f(%context: !disc_ral.context, %x: memref<2x5xf32>, %y: memref<7xi1>, %n: index) {
    disc_ral.launch %context, @kernels::@k grid(%n) block(%n) scratch(%n) buffers(%x, %y : memref<2x5xf32>, memref<7xi1>) inputs(1)
    return
  }
  module @kernels attributes {disc_ral.binary = "code"} {}
}

// -----

// Any symbol table can hold the kernels, and it may have none.
// CHECK-LABEL: module @no_kernels
// CHECK-SAME: {disc_ral.binary = "", disc_ral.kernels = [], gpu.container_module}
// CHECK-NOT: gpu.module
module @no_kernels attributes {gpu.container_module} {
  gpu.module @kernels attributes {disc_ral.binary = ""} {}
}

// -----

// CHECK-LABEL: module @check
// CHECK:      llvm.mlir.global private constant @[[MESSAGE:.*]]("has {0}\00")
// CHECK:      llvm.mlir.addressof @[[MESSAGE]]
// CHECK:      cf.cond_br %{{.*}}, ^[[GO_ON:.*]], ^[[FAIL:.*]]
// CHECK:    ^[[FAIL]]:
// CHECK:      llvm.getelementptr %{{.*}}[64]
// CHECK:      llvm.call
// CHECK-NEXT: return
module @check {
  func.func @f(%context: !disc_ral.context, %ok: i1, %n: index) -> index {
    disc_ral.check %context, %ok, "has {0}" [%n]
    return %n : index
  }
}

// -----

// Nothing is read once the call has failed, and an i1 is read as a byte.
// CHECK-LABEL: func @load
// CHECK-SAME: (%[[CONTEXT:[^:]*]]: !llvm.ptr,
// CHECK:      %[[FIELD:.*]] = llvm.getelementptr %[[CONTEXT]][8]
// CHECK-NEXT: llvm.load %[[FIELD]]
// CHECK:      cf.cond_br
// CHECK:      %[[BYTE:.*]] = llvm.load %{{.*}} -> i8
// CHECK-NEXT: llvm.trunc %[[BYTE]] : i8 to i1
func.func @load(%context: !disc_ral.context, %x: memref<?xi1, #disc_ral.host>, %i: index) -> i1 {
  %flag = memref.load %x[%i] : memref<?xi1, #disc_ral.host>
  return %flag : i1
}

// -----

// A buffer passes through calls and branches as several values.
// CHECK-LABEL: func @recursive
// CHECK-SAME: -> (!llvm.ptr, i64, i64)
// CHECK: call @recursive({{.*}}) : (!llvm.ptr, !llvm.ptr, i64, i64) -> (!llvm.ptr, i64, i64)
func.func @recursive(%context: !disc_ral.context, %x: memref<?xf32>) -> memref<?xf32> {
  %y = call @recursive(%context, %x) : (!disc_ral.context, memref<?xf32>) -> memref<?xf32>
  cf.br ^exit(%y : memref<?xf32>)
^exit(%z: memref<?xf32>):
  return %z : memref<?xf32>
}

// -----

func.func @device_load(%context: !disc_ral.context, %x: memref<i32>) -> i32 {
  // expected-error @+1 {{failed to legalize operation 'memref.load'}}
  %n = memref.load %x[] : memref<i32>
  return %n : i32
}

// -----

// expected-error @+1 {{kernels are launched, but @kernels has no disc_ral.binary}}
module {
  func.func @f(%context: !disc_ral.context, %n: index) {
    disc_ral.launch %context, @kernels::@k grid(%n) block(%n) scratch(%n)
    return
  }
}

// -----

func.func @unfused(%context: !disc_ral.context, %x: memref<4xf32>, %y: memref<4xf32>) {
  // expected-error @+1 {{has no kernel; a backend makes one for each fusion}}
  lmhlo.negate ins(%x : memref<4xf32>) outs(%y : memref<4xf32>)
  return
}

// -----

// Equal calls share an entry, in which interleaved parts are complex again.
// CHECK-LABEL: module @calls
// CHECK-SAME{LITERAL}: disc_ral.calls = [[#mhlo.callee<"some", "call", {}>, () -> tensor<?xcomplex<f32>>]]
// CHECK-COUNT-2: llvm.getelementptr %{{.*}}[72]
module @calls {
  func.func @main(%context: !disc_ral.context, %y: memref<?x2xf32, #disc_ral.host>) {
    disc_ral.call %context, <"some", "call", {}> ins() outs(%y : memref<?x2xf32, #disc_ral.host>)
        {interleaved = array<i64: 0>}
    disc_ral.call %context, <"some", "call", {}> ins() outs(%y : memref<?x2xf32, #disc_ral.host>)
        {interleaved = array<i64: 0>}
    return
  }
}
