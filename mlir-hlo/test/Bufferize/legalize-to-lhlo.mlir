// RUN: mlir-hlo-opt %s --split-input-file --verify-diagnostics --hlo-legalize-to-lhlo | FileCheck %s

!rows = tensor<?x4xf32, #mhlo.shape<[s0, 4]>>
!twice = tensor<?x4xf32, #mhlo.shape<[2*s0, 4]>>

// CHECK-LABEL: func @dynamic
// CHECK-SAME: (%[[X:.*]]: memref<?x?xf32>) -> memref<?x4xf32>
// CHECK:      %[[ROWS:.*]] = memref.dim %[[X]]
// CHECK-NEXT: mhlo.symbol s0 = %[[ROWS]]
// CHECK-NEXT: %[[CAST:.*]] = memref.cast %[[X]] : memref<?x?xf32> to memref<?x4xf32>
// CHECK-NEXT: %[[SIZE:.*]] = mhlo.extent 2*s0
// CHECK-NEXT: %[[Y:.*]] = memref.alloc(%[[SIZE]]) : memref<?x4xf32>
// CHECK-NEXT: lmhlo.concatenate ins(%[[CAST]], %[[CAST]] : {{.*}}) outs(%[[Y]] : {{.*}}) {dimension = 0 : i64, tensor_types =
// CHECK-NEXT: return %[[Y]]
func.func @dynamic(%x: tensor<?x?xf32>) -> tensor<?x4xf32> {
  %c0 = arith.constant 0 : index
  %rows = tensor.dim %x, %c0 : tensor<?x?xf32>
  mhlo.symbol s0 = %rows
  %cast = mhlo.shape_cast %x : tensor<?x?xf32> to !rows
  %y = mhlo.concatenate %cast, %cast, dim = 0 : (!rows, !rows) -> !twice
  %result = mhlo.shape_cast %y : !twice to tensor<?x4xf32>
  return %result : tensor<?x4xf32>
}

// -----

!plain = tensor<?x20xf32, #mhlo.shape<[s0, 20]>>
!packed = tensor<?x20xf32, #mhlo.shape<[s0, 20], order = [1, 0], blocks = [1: 16]>>

// A buffer has the storage shape, and the body stays on tensors.
// CHECK-LABEL: func @fusion
// CHECK-SAME: (%[[X:.*]]: memref<?x20xf32>, %[[N:.*]]: index) -> memref<2x?x16xf32>
// CHECK:      %[[Y:.*]] = memref.alloc(%{{.*}}) : memref<2x?x16xf32>
// CHECK-NEXT: lmhlo.fusion loop ins(%[[X]] : {{.*}}) outs(%[[Y]] : {{.*}}) symbols(%[[N]]) {
// CHECK-NEXT: ^bb0(%[[P:.*]]: tensor<?x20xf32,
// CHECK-NEXT: mhlo.copy %[[P]]
func.func @fusion(%x: !plain, %n: index) -> !packed {
  %y = mhlo.fusion loop ins(%x : !plain) symbols(%n) -> (!packed) {
  ^bb0(%p: !plain):
    %q = mhlo.copy %p : (!plain) -> !packed
    mhlo.return %q : !packed
  }
  return %y : !packed
}

// -----

// CHECK-LABEL: func @region
// CHECK:      lmhlo.reduce ins({{.*}}) outs(%{{.*}} : memref<f32>) attributes {dimensions = array<i64: 0>} {
// CHECK-NEXT: ^bb0(%{{.*}}: tensor<f32>, %{{.*}}: tensor<f32>):
// CHECK-NEXT: = mhlo.add
func.func @region(%x: tensor<8xf32>, %init: tensor<f32>) -> tensor<f32> {
  %sum = mhlo.reduce(%x init: %init) applies mhlo.add across dimensions = [0]
      : (tensor<8xf32>, tensor<f32>) -> tensor<f32>
  return %sum : tensor<f32>
}

// -----

// CHECK:      memref.global "private" constant @[[TABLE:.*]] : memref<2xi32> = dense<[5, 7]>
// CHECK-NEXT: func @constants
// CHECK-NEXT: %[[A:.*]] = memref.get_global @[[TABLE]]
// CHECK-NEXT: memref.get_global @[[TABLE]]
// CHECK-NEXT: memref.load %[[A]]
func.func @constants(%i: index) -> (i32, tensor<2xi32>) {
  %a = mhlo.constant dense<[5, 7]> : tensor<2xi32>
  %b = mhlo.constant dense<[5, 7]> : tensor<2xi32>
  %element = tensor.extract %a[%i] : tensor<2xi32>
  return %element, %b : i32, tensor<2xi32>
}

// -----

func.func @unknown_shape(%x: tensor<?xf32>) -> tensor<?xf32> {
  // expected-error @+1 {{has a result of unknown shape; run --mhlo-infer-symbolic-shapes first}}
  %y = mhlo.tanh %x : tensor<?xf32>
  return %y : tensor<?xf32>
}

// -----

// CHECK-LABEL: func @library_call
// CHECK-NEXT: %[[Y:.*]] = memref.alloc() : memref<3xi32>
// CHECK-NEXT: lmhlo.library_call <"some", "call", {}> ins(%arg0 : memref<2xf32>) outs(%[[Y]] :
// CHECK-NEXT: return %[[Y]]
func.func @library_call(%x: tensor<2xf32>) -> tensor<3xi32> {
  %y = mhlo.library_call <"some", "call", {}>(%x) : (tensor<2xf32>) -> tensor<3xi32>
  return %y : tensor<3xi32>
}
