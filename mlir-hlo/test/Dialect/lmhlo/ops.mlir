// RUN: mlir-hlo-opt %s --split-input-file --verify-diagnostics --verify-roundtrip | FileCheck %s

// CHECK-LABEL: func @twins
func.func @twins(%x: memref<?x4xf32>, %y: memref<4x?xf32>) {
  // CHECK: lmhlo.transpose ins(%{{.*}} : memref<?x4xf32>) outs(%{{.*}} : memref<4x?xf32>) {permutation = array<i64: 1, 0>}
  lmhlo.transpose ins(%x : memref<?x4xf32>) outs(%y : memref<4x?xf32>) {permutation = array<i64: 1, 0>}
  return
}

// -----

// The constraints are those of the mhlo op.
func.func @shapes(%x: memref<4xf32>, %y: memref<5xf32>) {
  // expected-error @+1 {{'mhlo.tanh' op}}
  lmhlo.tanh ins(%x : memref<4xf32>) outs(%y : memref<5xf32>)
  return
}

// -----

func.func @arity(%x: memref<4xf32>) {
  // expected-error @+1 {{'mhlo.add' op expected 2 operands, but found 1}}
  lmhlo.add ins(%x : memref<4xf32>) outs(%x : memref<4xf32>)
  return
}

// -----

func.func @tensor_types(%x: memref<4xf32>, %y: memref<4xf32>) {
  // expected-error @+1 {{has buffers that cannot hold the tensors}}
  lmhlo.tanh ins(%x : memref<4xf32>) outs(%y : memref<4xf32>) {tensor_types = (tensor<5xf32>) -> tensor<5xf32>}
  return
}

// -----

func.func @fusion_inputs(%x: memref<4xf32>, %y: memref<5xf32>) {
  // expected-error @+1 {{needs a body whose arguments match its inputs}}
  lmhlo.fusion loop ins(%x : memref<4xf32>) outs(%y : memref<5xf32>) symbols() {
  ^bb0(%p: tensor<5xf32>):
    mhlo.return %p : tensor<5xf32>
  }
  return
}

// -----

func.func @fusion_outputs(%x: memref<4xf32>, %y: memref<4xi32>) {
  // expected-error @+1 {{needs a body that returns what its outputs hold}}
  lmhlo.fusion loop ins(%x : memref<4xf32>) outs(%y : memref<4xi32>) symbols() {
  ^bb0(%p: tensor<4xf32>):
    mhlo.return %p : tensor<4xf32>
  }
  return
}

// -----

func.func @fusion_in_place(%x: memref<4xf32>) {
  // expected-error @+1 {{works in place only as a loop or a scatter into an input}}
  lmhlo.fusion row ins(%x : memref<4xf32>) outs(%x : memref<4xf32>) symbols() in_place {
  ^bb0(%p: tensor<4xf32>):
    mhlo.return %p : tensor<4xf32>
  }
  return
}
