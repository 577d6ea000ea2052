// RUN: disc-opt %s --load-pass-plugin=%plugins/cpu.so --disc-cpu-export-kernels | FileCheck %s

// CHECK-LABEL: func.func @loop_0(
// CHECK-SAME: %[[BUFFERS:[^:]*]]: !llvm.ptr, %[[SCALARS:[^:]*]]: !llvm.ptr,
// CHECK-SAME: %[[BEGIN:[^:]*]]: index, %[[END:[^:]*]]: index, %[[SCRATCH:[^:]*]]: !llvm.ptr)
// CHECK: llvm.getelementptr %[[BUFFERS]][0]
// CHECK: %[[X:.*]] = builtin.unrealized_conversion_cast {{.*}} to memref<?xf32>
// CHECK: llvm.getelementptr %[[BUFFERS]][1]
// CHECK: %[[Y:.*]] = builtin.unrealized_conversion_cast {{.*}} to memref<?xi32>
// CHECK: llvm.insertvalue %[[SCRATCH]],
// CHECK: %[[BYTES:.*]] = builtin.unrealized_conversion_cast {{.*}} to memref<?xi8>
// CHECK: %[[ADDRESS:.*]] = llvm.getelementptr %[[SCALARS]][0]
// CHECK: %[[SCALAR:.*]] = llvm.load %[[ADDRESS]]
// CHECK: %[[N:.*]] = arith.index_cast %[[SCALAR]]
// CHECK: call @loop_0.body(%[[X]], %[[Y]], %[[BYTES]], %[[N]], %[[BEGIN]], %[[END]])

// The body is not exported, and its buffers do not overlap.
// CHECK-LABEL: func.func private @loop_0.body(
// CHECK-SAME: memref<?xf32> {llvm.noalias}, %{{.*}}: memref<?xi32> {llvm.noalias}, %{{.*}}: memref<?xi8> {llvm.noalias}
// CHECK-SAME: #llvm.linkage<internal>
func.func @loop_0(%x: memref<?xf32>, %y: memref<?xi32>, %scratch: memref<?xi8>,
                  %n: index, %begin: index, %end: index) {
  return
}
