// RUN: mlir-hlo-opt %s --lhlo-legalize-to-linalg --mlir-print-local-scope > %t
// RUN: FileCheck %s --implicit-check-not=hlo < %t
// RUN: mlir-opt %t --linalg-specialize-generic-ops | FileCheck %s --check-prefix=NAMED

!v = memref<?xf32>
!m = memref<?x?xf32>
!s = memref<f32>

// Extents that the op needs to be equal take no view.
// CHECK-LABEL: func @elementwise
// CHECK-SAME:  (%[[X:.*]]: memref<?xf32>, %[[Y:.*]]: memref<?xf32, strided<[0]>>, %[[Z:.*]]: memref<4xf32>)
// CHECK-NEXT:  linalg.generic
// CHECK-SAME:    ins(%[[X]], %[[Y]] : {{.*}}) outs(%[[Z]] : memref<4xf32>)
// CHECK-NEXT:  ^bb0(%[[A:.*]]: f32, %[[B:.*]]: f32, %{{.*}}: f32):
// CHECK-NEXT:    %[[SUM:.*]] = arith.addf %[[A]], %[[B]]
// CHECK-NEXT:    linalg.yield %[[SUM]]
func.func @elementwise(%x: !v, %y: memref<?xf32, strided<[0]>>, %z: memref<4xf32>) {
  lmhlo.add ins(%x, %y : !v, memref<?xf32, strided<[0]>>) outs(%z : memref<4xf32>)
  return
}

// CHECK-LABEL: func @unsigned
// CHECK-COUNT-2: unrealized_conversion_cast %{{.*}} : ui8 to i8
// CHECK-NEXT:  arith.maxui
// CHECK-NEXT:  unrealized_conversion_cast %{{.*}} : i8 to ui8
func.func @unsigned(%x: memref<?xui8>, %y: memref<?xui8>) {
  lmhlo.maximum ins(%x, %y : memref<?xui8>, memref<?xui8>) outs(%y : memref<?xui8>)
  return
}

// CHECK-LABEL: func @constants
// CHECK-SAME:  (%[[SCALAR:.*]]: memref<f32>, %[[SPLAT:.*]]: memref<2xf32>, %[[LIST:.*]]: memref<2xf32>)
// CHECK-NEXT:  %[[ONE:.*]] = arith.constant 1.0
// CHECK-NEXT:  affine.store %[[ONE]], %[[SCALAR]][]
// CHECK-NEXT:  %[[TWO:.*]] = arith.constant 2.0
// CHECK-NEXT:  linalg.fill ins(%[[TWO]] : f32) outs(%[[SPLAT]] :
// CHECK-NEXT:  %[[GLOBAL:.*]] = memref.get_global
// CHECK-NEXT:  linalg.generic {{.*}} ins(%[[GLOBAL]] : {{.*}}) outs(%[[LIST]] :
func.func @constants(%a: !s, %b: memref<2xf32>, %c: memref<2xf32>) {
  lmhlo.constant ins() outs(%a : !s) {value = dense<1.0> : tensor<f32>}
  lmhlo.constant ins() outs(%b : memref<2xf32>) {value = dense<2.0> : tensor<2xf32>}
  lmhlo.constant ins() outs(%c : memref<2xf32>) {value = dense<[1.0, 2.0]> : tensor<2xf32>}
  return
}

// An element that is only moved is not converted.
// CHECK-LABEL: func @transpose
// CHECK-NEXT:  linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d1, d0)>, affine_map<(d0, d1) -> (d0, d1)>]
// CHECK-NEXT:  ^bb0(%[[IN:.*]]: bf16, %{{.*}}: bf16):
// CHECK-NEXT:    linalg.yield %[[IN]]
// NAMED-LABEL: func @transpose
// NAMED-NEXT:  linalg.transpose
func.func @transpose(%x: memref<?x?xbf16>, %y: memref<?x?xbf16>) {
  lmhlo.transpose ins(%x : memref<?x?xbf16>) outs(%y : memref<?x?xbf16>)
      {permutation = array<i64: 1, 0>}
  return
}

// CHECK-LABEL: func @broadcast
// CHECK-NEXT:  linalg.generic {indexing_maps = [affine_map<(d0, d1, d2) -> (0, d2)>,
func.func @broadcast(%x: memref<1x3xf32>, %y: memref<4x2x3xf32>) {
  lmhlo.broadcast_in_dim ins(%x : memref<1x3xf32>) outs(%y : memref<4x2x3xf32>)
      {broadcast_dimensions = array<i64: 0, 2>}
  return
}

// The stride is 0 if the extent turns out to be 1.
// CHECK-LABEL: func @dynamic_broadcast
// CHECK:       %[[STRIDE:.*]] = arith.minsi %{{.*}}, %c1
// CHECK-NEXT:  %[[VIEW:.*]] = memref.subview %{{.*}}[0] [%{{.*}}] [%[[STRIDE]]]
// CHECK-NEXT:  linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d1)>, {{.*}} ins(%[[VIEW]] :
func.func @dynamic_broadcast(%x: !v, %shape: memref<2xindex>, %y: !m) {
  lmhlo.dynamic_broadcast_in_dim ins(%x, %shape : !v, memref<2xindex>) outs(%y : !m)
      {broadcast_dimensions = array<i64: 1>}
  return
}

// CHECK-LABEL: func @iota
// CHECK:       linalg.generic {{.*}}]} outs(
// CHECK-NEXT:  ^bb0
// CHECK-NEXT:    linalg.index 1
func.func @iota(%y: memref<?x?xi32>) {
  lmhlo.iota ins() outs(%y : memref<?x?xi32>) {iota_dimension = 1 : i64}
  return
}

// CHECK-LABEL: func @views
// CHECK:       memref.subview %{{.*}}[5] [6] [-1]
// CHECK:       memref.subview %{{.*}}[1] [2] [3]
// CHECK:       memref.reinterpret_cast %{{.*}} to offset: [0], sizes: [2, 3], strides: [3, 1]
// NAMED-LABEL: func @views
// NAMED-COUNT-3: linalg.copy
func.func @views(%x: memref<6xf32>, %a: memref<6xf32>, %b: memref<2xf32>, %c: memref<2x3xf32>) {
  lmhlo.reverse ins(%x : memref<6xf32>) outs(%a : memref<6xf32>) {dimensions = array<i64: 0>}
  lmhlo.slice ins(%x : memref<6xf32>) outs(%b : memref<2xf32>)
      {start_indices = array<i64: 1>, limit_indices = array<i64: 6>, strides = array<i64: 3>}
  lmhlo.reshape ins(%x : memref<6xf32>) outs(%c : memref<2x3xf32>)
  return
}

// CHECK-LABEL: func @reshape_of_strided
// CHECK-NEXT:  linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d0 * 3 + d1)>,
func.func @reshape_of_strided(%x: memref<6xf32, strided<[2]>>, %y: memref<2x3xf32>) {
  lmhlo.reshape ins(%x : memref<6xf32, strided<[2]>>) outs(%y : memref<2x3xf32>)
  return
}

// CHECK-LABEL: func @concatenate
// CHECK-SAME:  (%[[X:.*]]: memref<2xf32>, %[[Y:.*]]: memref<?xf32>, %[[Z:.*]]: memref<?xf32>)
// CHECK:       %[[N:.*]] = memref.dim %[[Y]]
// CHECK:       %[[HEAD:.*]] = memref.subview %[[Z]][0] [2] [1]
// CHECK-NEXT:  linalg.generic {{.*}} ins(%[[X]] : {{.*}}) outs(%[[HEAD]] :
// CHECK:       %[[TAIL:.*]] = memref.subview %[[Z]][2] [%[[N]]] [1]
// CHECK-NEXT:  linalg.generic {{.*}} ins(%[[Y]] : {{.*}}) outs(%[[TAIL]] :
func.func @concatenate(%x: memref<2xf32>, %y: !v, %z: !v) {
  lmhlo.concatenate ins(%x, %y : memref<2xf32>, !v) outs(%z : !v) {dimension = 0 : i64}
  return
}

// CHECK-LABEL: func @pad
// CHECK-SAME:  (%[[X:.*]]: memref<3xf32>, %{{.*}}: memref<f32>, %[[Y:.*]]: memref<5xf32>)
// CHECK:       linalg.fill {{.*}} outs(%[[Y]] :
// CHECK-NEXT:  memref.subview %[[Y]][1] [2] [2]
// CHECK-NEXT:  memref.subview %[[X]][1] [2] [1]
func.func @pad(%x: memref<3xf32>, %zero: !s, %y: memref<5xf32>) {
  lmhlo.pad ins(%x, %zero : memref<3xf32>, !s) outs(%y : memref<5xf32>)
      {edge_padding_low = array<i64: -1>, edge_padding_high = array<i64: 1>,
       interior_padding = array<i64: 1>}
  return
}

// CHECK-LABEL: func @dynamic_slice
// CHECK:       %[[START:.*]] = arith.maxsi
// CHECK-NEXT:  memref.subview %{{.*}}[%[[START]]] [2] [1]
func.func @dynamic_slice(%x: !v, %at: memref<i32>, %y: memref<2xf32>) {
  lmhlo.dynamic_slice ins(%x, %at : !v, memref<i32>) outs(%y : memref<2xf32>)
      {slice_sizes = array<i64: 2>}
  return
}

// CHECK-LABEL: func @gather
// CHECK-SAME:  (%[[TABLE:.*]]: memref<?x?xf32>, %[[IDS:.*]]: memref<?xi32>,
// CHECK:       linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d0)>, {{.*}} ins(%[[IDS]] :
// CHECK:         memref.load %[[TABLE]]
func.func @gather(%table: !m, %ids: memref<?xi32>, %rows: memref<?x8xf32>) {
  lmhlo.gather ins(%table, %ids : !m, memref<?xi32>) outs(%rows : memref<?x8xf32>) {
    dimension_numbers = #mhlo.gather<offset_dims = [1], collapsed_slice_dims = [0],
                                     start_index_map = [0], index_vector_dim = 1>,
    slice_sizes = array<i64: 1, 8>}
  return
}

// CHECK-LABEL: func @narrow_sum
// CHECK:       %[[SUMS:.*]] = memref.alloc(%{{.*}}) : memref<?xf32>
// CHECK:       linalg.fill {{.*}} outs(%[[SUMS]] :
// CHECK-NEXT:  linalg.generic {{.*}} iterator_types = ["parallel", "reduction"]} {{.*}} outs(%[[SUMS]] :
// CHECK:       linalg.generic {{.*}} ins(%[[SUMS]] :
// CHECK:         arith.truncf
// CHECK:       memref.dealloc %[[SUMS]]
func.func @narrow_sum(%x: memref<?x?xf16>, %init: memref<f16>, %y: memref<?xf16>) {
  lmhlo.reduce ins(%x, %init : memref<?x?xf16>, memref<f16>) outs(%y : memref<?xf16>)
      attributes {dimensions = array<i64: 1>} {
  ^bb0(%a: tensor<f16>, %b: tensor<f16>):
    %c = mhlo.add %a, %b : tensor<f16>
    mhlo.return %c : tensor<f16>
  }
  return
}

// CHECK-LABEL: func @body_on_buffers
// CHECK:       affine.store
// CHECK-NEXT:  linalg.generic {{.*}} iterator_types = ["reduction"]
// CHECK-NEXT:  ^bb0(%[[NEXT:.*]]: f32, %[[PRODUCT:.*]]: f32):
// CHECK-NEXT:    arith.mulf %[[PRODUCT]], %[[NEXT]]
func.func @body_on_buffers(%x: !v, %init: !s, %y: !s) {
  "lmhlo.reduce"(%x, %init, %y) <{dimensions = array<i64: 0>}> ({
  ^bb0(%a: !s, %b: !s, %c: !s):
    "lmhlo.multiply"(%a, %b, %c) : (!s, !s, !s) -> ()
    "lmhlo.terminator"() : () -> ()
  }) : (!v, !s, !s) -> ()
  return
}

// NAMED-LABEL: func @dot
// NAMED:       linalg.fill
// NAMED-NEXT:  linalg.matmul
func.func @dot(%a: !m, %b: !m, %c: !m) {
  lmhlo.dot ins(%a, %b : !m, !m) outs(%c : !m)
  return
}

// CHECK-LABEL: func @grouped_convolution
// CHECK-COUNT-3: memref.expand_shape
// CHECK-NEXT:  linalg.generic {indexing_maps = [
// CHECK-SAME:    (d0, d1 * 2 + d4 * 3, d2, d5)>,
// CHECK-SAME:    (d4, d5, d2, d3)>,
// CHECK-SAME:    (d0, d1, d2, d3)>]
func.func @grouped_convolution(%x: memref<?x?x4xf32>, %w: memref<3x2x6xf32>,
                               %y: memref<?x?x6xf32>) {
  lmhlo.convolution ins(%x, %w : memref<?x?x4xf32>, memref<3x2x6xf32>)
      outs(%y : memref<?x?x6xf32>) {
    dimension_numbers = #mhlo.conv<[b, 0, f]x[0, i, o]->[b, 0, f]>,
    window_strides = array<i64: 2>, rhs_dilation = array<i64: 3>,
    batch_group_count = 1 : i64, feature_group_count = 2 : i64}
  return
}

// CHECK-LABEL: func @isolated_fusion
// CHECK-NEXT:  linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d1, d0)>,
// CHECK-NEXT:  ^bb0
// CHECK-NEXT:    %[[EXP:.*]] = math.exp
// CHECK-NEXT:    %[[TANH:.*]] = math.tanh %[[EXP]]
// CHECK-NEXT:    linalg.yield %[[EXP]], %[[TANH]]
func.func @isolated_fusion(%x: !m, %y: !m, %z: !m) {
  lmhlo.fusion loop ins(%x : !m) outs(%y, %z : !m, !m) symbols() {
  ^bb0(%p: tensor<?x?xf32>):
    %q = mhlo.exponential %p : tensor<?x?xf32>
    %r = mhlo.transpose %q, dims = [1, 0] : (tensor<?x?xf32>) -> tensor<?x?xf32>
    %s = mhlo.tanh %r : tensor<?x?xf32>
    mhlo.return %r, %s : tensor<?x?xf32>, tensor<?x?xf32>
  }
  return
}

// CHECK-LABEL: func @open_fusion
// CHECK-NEXT:  scf.if
// CHECK-NEXT:    linalg.generic
// CHECK:         call @dot
func.func @open_fusion(%runs: i1, %x: !m, %y: !m) {
  scf.if %runs {
    lmhlo.fusion {
      lmhlo.negate ins(%x : !m) outs(%x : !m)
      func.call @dot(%x, %x, %y) : (!m, !m, !m) -> ()
    }
  }
  return
}

// CHECK-LABEL: func @extents
// CHECK-SAME:  (%[[N:.*]]: index {other.kept}) -> index attributes {other.kept}
// CHECK:       %[[HOLDS:.*]] = arith.cmpi sge
// CHECK-NEXT:  cf.assert %[[HOLDS]], "needs 2 rows, but has ?"
// CHECK-NEXT:  %[[SQUARE:.*]] = arith.muli %[[N]], %[[N]] : index
// CHECK-NEXT:  return %[[SQUARE]]
func.func @extents(%n: index {mhlo.sharding = "", other.kept}) -> index
    attributes {other.kept, other.dropped = [#mhlo.expr<s0>]} {
  mhlo.symbol s0 = %n
  mhlo.require s0 - 2 >= 0, "needs {0} rows, but has {1}" [2, s0]
  %square = mhlo.extent s0*s0
  return %square : index
}
