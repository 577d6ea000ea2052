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

// -----

// CHECK-LABEL: func @by_hand
func.func @by_hand(%a: memref<?x4xf32, strided<[?, 2], offset: ?>>, %b: memref<4x2xf32>, %c: memref<?x2xf32>, %s: memref<f32>, %total: memref<f32>) {
  // CHECK-NEXT: lmhlo.constant ins() outs(%{{.*}} : memref<f32>) {value = dense<0.0
  "lmhlo.constant"(%s) {value = dense<0.0> : tensor<f32>} : (memref<f32>) -> ()
  // CHECK-NEXT: lmhlo.dot ins(%arg0, %arg1 : {{.*}}) outs(%arg2 :
  "lmhlo.dot"(%a, %b, %c) : (memref<?x4xf32, strided<[?, 2], offset: ?>>, memref<4x2xf32>, memref<?x2xf32>) -> ()
  // CHECK-NEXT: lmhlo.fusion {
  // CHECK-NEXT:   lmhlo.negate
  // CHECK-NEXT: }
  lmhlo.fusion {
    "lmhlo.negate"(%c, %c) : (memref<?x2xf32>, memref<?x2xf32>) -> ()
  }
  // CHECK-NEXT: lmhlo.reduce ins(%arg2, %arg3 : {{.*}}) outs(%{{.*}} : memref<f32>)
  "lmhlo.reduce"(%c, %s, %total) ({
  ^bb0(%x: memref<f32>, %y: memref<f32>, %sum: memref<f32>):
    "lmhlo.add"(%x, %y, %sum) : (memref<f32>, memref<f32>, memref<f32>) -> ()
    "lmhlo.terminator"() : () -> ()
  }) {dimensions = dense<[0, 1]> : tensor<2xi64>} : (memref<?x2xf32>, memref<f32>, memref<f32>) -> ()
  return
}

// -----

func.func @outputs(%x: memref<4xf32>) {
  // expected-error @+1 {{cannot have 1 ins and 2 outs}}
  lmhlo.add ins(%x : memref<4xf32>) outs(%x, %x : memref<4xf32>, memref<4xf32>)
  return
}

// -----

func.func @body_reads_its_result(%x: memref<4xf32>, %s: memref<f32>, %out: memref<f32>) {
  "lmhlo.reduce"(%x, %s, %out) ({
  ^bb0(%a: memref<f32>, %b: memref<f32>, %sum: memref<f32>):
    // expected-error @+1 {{reads a buffer that its body has not written}}
    "lmhlo.add"(%a, %sum, %sum) : (memref<f32>, memref<f32>, memref<f32>) -> ()
    "lmhlo.terminator"() : () -> ()
  }) {dimensions = array<i64: 0>} : (memref<4xf32>, memref<f32>, memref<f32>) -> ()
  return
}

// -----

func.func @fusion_is_isolated(%x: tensor<4xf32>, %y: memref<4xf32>) {
  lmhlo.fusion loop ins() outs(%y : memref<4xf32>) symbols() {
    // expected-error @+1 {{uses a value from outside a fusion that has operands}}
    mhlo.return %x : tensor<4xf32>
  }
  return
}

// -----

func.func @open_fusion_returns(%x: tensor<4xf32>) {
  // expected-error @+1 {{needs outputs, or a body that ends in 'lmhlo.terminator'}}
  lmhlo.fusion {
    mhlo.return %x : tensor<4xf32>
  }
  return
}

// -----

func.func @in_place(%x: memref<4xf32>) {
  // expected-error @+1 {{writes a buffer that it reads, which only an elementwise op}}
  lmhlo.reverse ins(%x : memref<4xf32>) outs(%x : memref<4xf32>) {dimensions = array<i64: 0>}
  return
}

// -----

func.func @fusion_in_place(%x: memref<4xf32>) {
  // expected-error @+1 {{writes a buffer that it reads}}
  lmhlo.fusion loop ins(%x : memref<4xf32>) outs(%x : memref<4xf32>) symbols() {
  ^bb0(%t: tensor<4xf32>):
    %r = mhlo.reverse %t, dims = [0] : tensor<4xf32>
    mhlo.return %r : tensor<4xf32>
  }
  return
}

// -----

func.func @one_output_twice(%x: memref<4xf32>) {
  // expected-error @+1 {{writes two results to one buffer}}
  lmhlo.custom_call ins() outs(%x, %x : memref<4xf32>, memref<4xf32>) {call_target_name = "f"}
  return
}

// -----

func.func @copy_of_indices(%x: memref<4xindex>, %y: memref<3xindex>) {
  // expected-error @+1 {{'lmhlo.copy' op requires the same shape for all operands}}
  lmhlo.copy ins(%x : memref<4xindex>) outs(%y : memref<3xindex>)
  return
}
