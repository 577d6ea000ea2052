// The pass loads the dialects that it needs, whatever the module has.
// RUN: mlir-hlo-opt %s --lhlo-legalize-to-linalg | FileCheck %s

// CHECK:     linalg.generic
// CHECK:     arith.negf
// CHECK-NOT: func
%x = memref.alloc() : memref<2xf32>
lmhlo.negate ins(%x : memref<2xf32>) outs(%x : memref<2xf32>)
