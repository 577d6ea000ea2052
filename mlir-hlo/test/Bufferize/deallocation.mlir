// Upstream's passes free the buffers of lmhlo ops.
// RUN: mlir-hlo-opt %s --hlo-legalize-to-lhlo=results-escape-function=false --lhlo-copy-removal \
// RUN:   --buffer-deallocation-pipeline | FileCheck %s
// RUN: mlir-hlo-opt %s --mhlo-fusion --hlo-legalize-to-lhlo --buffer-deallocation-pipeline \
// RUN:   | FileCheck %s --check-prefix=FUSED

// CHECK-LABEL: func @chain
// CHECK:      %[[T:.*]] = memref.alloc
// CHECK-NEXT: lmhlo.tanh ins(%arg0 : {{.*}}) outs(%[[T]] :
// CHECK-NEXT: lmhlo.add ins(%[[T]], %arg1 : {{.*}}) outs(%arg2 :
// CHECK-NEXT: memref.dealloc %[[T]]
// CHECK-NEXT: return
// FUSED-LABEL: func @chain
// FUSED:      mhlo.require
// FUSED:      lmhlo.fusion loop
// FUSED-NOT:  memref.dealloc
// FUSED:      {{^ *}}return
func.func @chain(%x: tensor<?xf32>, %y: tensor<?xf32>) -> tensor<?xf32> {
  %t = mhlo.tanh %x : tensor<?xf32>
  %sum = mhlo.add %t, %y : tensor<?xf32>
  return %sum : tensor<?xf32>
}

// CHECK-LABEL: func @open_fusion
// CHECK:      lmhlo.fusion {
// CHECK-NEXT:   %[[T:.*]] = memref.alloc
// CHECK:        lmhlo.abs ins(%[[T]] : {{.*}}) outs(%arg1 :
// CHECK-NEXT:   memref.dealloc %[[T]]
// CHECK-NEXT: }
func.func @open_fusion(%x: memref<4xf32>, %out: memref<4xf32>) {
  lmhlo.fusion {
    %t = bufferization.to_tensor %x : memref<4xf32> to tensor<4xf32>
    %a = mhlo.tanh %t : tensor<4xf32>
    %b = mhlo.abs %a : tensor<4xf32>
    bufferization.materialize_in_destination %b in writable %out : (tensor<4xf32>, memref<4xf32>) -> ()
  }
  return
}

// CHECK-LABEL: func @two_regions
// CHECK:      %[[T:.*]] = memref.alloc
// CHECK:      lmhlo.select_and_scatter ins(%[[T]],
// CHECK:        mhlo.compare
// CHECK:        mhlo.add
// CHECK:      memref.dealloc %[[T]]
func.func @two_regions(%x: tensor<4xf32>, %source: tensor<2xf32>, %init: tensor<f32>) -> tensor<4xf32> {
  %t = mhlo.tanh %x : tensor<4xf32>
  %y = "mhlo.select_and_scatter"(%t, %source, %init) ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %keeps = mhlo.compare GE, %a, %b : (tensor<f32>, tensor<f32>) -> tensor<i1>
    mhlo.return %keeps : tensor<i1>
  }, {
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %sum = mhlo.add %a, %b : tensor<f32>
    mhlo.return %sum : tensor<f32>
  }) {window_dimensions = array<i64: 2>, window_strides = array<i64: 2>}
      : (tensor<4xf32>, tensor<2xf32>, tensor<f32>) -> tensor<4xf32>
  return %y : tensor<4xf32>
}
