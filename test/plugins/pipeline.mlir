// RUN: disc-opt %s --load-pass-plugin=%test-plugins/toy.so --disc-toy-pipeline | FileCheck %s
// RUN: disc-opt %s --load-pass-plugin=%test-plugins/toy.so --pass-pipeline='builtin.module(disc-toy-pipeline{weights=1})' | FileCheck %s --check-prefixes=CHECK,WEIGHTS
// RUN: not disc-opt %s --load-pass-plugin=%test-plugins/toy.so --disc-toy-pipeline=architecture=z80 2>&1 | FileCheck %s --check-prefix=BAD

// CHECK: disc_ral.binary = "toy", disc_ral.kernels = ["toy_0"]
// CHECK: llvm.func @disc_main(%{{.*}}: !llvm.ptr)
// WEIGHTS: llvm.func @disc_init(%{{.*}}: !llvm.ptr)
// BAD: an abacus cannot be 'z80'
func.func @main(%x: tensor<4xf32>, %y: tensor<4xf32>) -> tensor<4xf32> {
  %sum = mhlo.add %x, %y : tensor<4xf32>
  return %sum : tensor<4xf32>
}
