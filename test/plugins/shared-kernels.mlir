// RUN: disc-opt %s --load-pass-plugin=%test-plugins/toy.so --disc-toy-kernels | FileCheck %s

// Fusions share a kernel if their kinds and bodies are the same.
// CHECK-LABEL: func @main
// CHECK: @kernels::@toy_0
// CHECK: @kernels::@toy_1
// CHECK: @kernels::@toy_0
// CHECK: @kernels::@toy_2
func.func @main(%context: !disc_ral.context, %x: memref<4xf32>, %y: memref<4xf32>) {
  lmhlo.fusion loop ins(%x : memref<4xf32>) outs(%y : memref<4xf32>) symbols() {
  ^bb0(%p: tensor<4xf32>):
    %q = mhlo.tanh %p : tensor<4xf32>
    mhlo.return %q : tensor<4xf32>
  }
  lmhlo.fusion loop ins(%x : memref<4xf32>) outs(%y : memref<4xf32>) symbols() {
  ^bb0(%p: tensor<4xf32>):
    %q = mhlo.sqrt %p : tensor<4xf32>
    mhlo.return %q : tensor<4xf32>
  }
  lmhlo.fusion loop ins(%y : memref<4xf32>) outs(%x : memref<4xf32>) symbols() {
  ^bb0(%p: tensor<4xf32>):
    %q = mhlo.tanh %p : tensor<4xf32>
    mhlo.return %q : tensor<4xf32>
  }
  lmhlo.fusion row ins(%x : memref<4xf32>) outs(%y : memref<4xf32>) symbols() {
  ^bb0(%p: tensor<4xf32>):
    %q = mhlo.tanh %p : tensor<4xf32>
    mhlo.return %q : tensor<4xf32>
  }
  return
}
