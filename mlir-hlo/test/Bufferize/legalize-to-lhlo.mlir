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

// CHECK-LABEL: func @library_call
// CHECK-NEXT: %[[Y:.*]] = memref.alloc() : memref<3xi32>
// CHECK-NEXT: lmhlo.library_call <"some", "call", {}> ins(%arg0 : memref<2xf32>) outs(%[[Y]] :
// CHECK-NEXT: return %[[Y]]
func.func @library_call(%x: tensor<2xf32>) -> tensor<3xi32> {
  %y = mhlo.library_call <"some", "call", {}>(%x) : (tensor<2xf32>) -> tensor<3xi32>
  return %y : tensor<3xi32>
}

// -----

// CHECK-LABEL: func @plain
// CHECK-SAME: (%[[X:.*]]: memref<?x4xf32>, %[[Y:.*]]: memref<?x4xf32>) -> memref<?x4xf32>
// CHECK:      %[[A:.*]] = memref.dim %[[Y]]
// CHECK:      %[[B:.*]] = memref.dim %[[X]]
// CHECK:      %[[ROWS:.*]] = arith.addi %[[A]], %[[B]]
// CHECK-NEXT: %[[JOINED:.*]] = memref.alloc(%[[ROWS]])
// CHECK-NEXT: lmhlo.concatenate ins(%[[X]], %[[Y]] : {{.*}}) outs(%[[JOINED]] : {{.*}}) {dimension = 0 : i64, my.note}
// CHECK:      %[[OUT:.*]] = memref.alloc(%[[ROWS]])
// CHECK-NEXT: lmhlo.tanh ins(%[[JOINED]] : {{.*}}) outs(%[[OUT]] :
// CHECK-NEXT: return %[[OUT]]
func.func @plain(%x: tensor<?x4xf32>, %y: tensor<?x4xf32>) -> tensor<?x4xf32> {
  %joined = mhlo.concatenate %x, %y, dim = 0 {my.note} : (tensor<?x4xf32>, tensor<?x4xf32>) -> tensor<?x4xf32>
  %out = mhlo.tanh %joined : tensor<?x4xf32>
  return %out : tensor<?x4xf32>
}

// CHECK-LABEL: func @shape_operand
// CHECK-SAME: (%[[N:.*]]: index)
// CHECK-NOT:  tensor
// CHECK:      memref.store %[[N]], %[[SHAPE:.*]][
// CHECK-NEXT: %[[OUT:.*]] = memref.alloc(%[[N]]) : memref<?xf32>
// CHECK:      lmhlo.dynamic_iota ins(%[[SHAPE]] : memref<1xindex>) outs(%[[OUT]] :
func.func @shape_operand(%n: index) -> tensor<?xf32> {
  %shape = tensor.from_elements %n : tensor<1xindex>
  %y = mhlo.dynamic_iota %shape, dim = 0 : (tensor<1xindex>) -> tensor<?xf32>
  return %y : tensor<?xf32>
}

// Another dialect's op stays on tensors.
// CHECK-LABEL: func @foreign
// CHECK-SAME: (%[[X:.*]]: memref<4xf32>)
// CHECK:      lmhlo.abs ins(%[[X]] : {{.*}}) outs(%[[ABS:.*]] :
// CHECK-NEXT: %[[TENSOR:.*]] = bufferization.to_tensor %[[ABS]] restrict
// CHECK:      %[[SUM:.*]] = arith.addf %[[TENSOR]], %[[TENSOR]]
// CHECK:      %[[BUFFER:.*]] = bufferization.to_buffer %[[SUM]] read_only
// CHECK:      lmhlo.tanh ins(%[[BUFFER]] :
func.func @foreign(%x: tensor<4xf32>) -> tensor<4xf32> {
  %abs = mhlo.abs %x : tensor<4xf32>
  %sum = arith.addf %abs, %abs : tensor<4xf32>
  %y = mhlo.tanh %sum : tensor<4xf32>
  return %y : tensor<4xf32>
}

// CHECK-LABEL: func @unsigned_shape
// CHECK:      lmhlo.convert ins(%arg1 : {{.*}}) outs(%[[SIGNED:.*]] : memref<1xi64>)
// CHECK:      memref.load %[[SIGNED]]
// CHECK:      lmhlo.rng ins(%arg0, %arg0, %arg1 :
func.func @unsigned_shape(%bound: tensor<f32>, %shape: tensor<1xui32>) -> tensor<?xf32> {
  %y = mhlo.rng %bound, %bound, %shape, distribution = UNIFORM : (tensor<f32>, tensor<f32>, tensor<1xui32>) -> tensor<?xf32>
  mhlo.return %y : tensor<?xf32>
}

// CHECK-LABEL: func @no_computation
// CHECK-NEXT: memref.alloc() : memref<0xi1>
// CHECK-NEXT: %[[Y:.*]] = call @foreign(%arg0)
// CHECK-NEXT: lmhlo.custom_call ins(%[[Y]] : {{.*}}) outs() {backend_config = "x", call_target_name = "print"}
// CHECK-NEXT: return %[[Y]]
func.func @no_computation(%x: tensor<4xf32>) -> tensor<4xf32> {
  %token = mhlo.create_token : !mhlo.token
  %a = mhlo.add_dependency %x, %token : (tensor<4xf32>, !mhlo.token) -> tensor<4xf32>
  %b = mhlo.optimization_barrier %a : tensor<4xf32>
  %y = mhlo.composite "my.op" %b {decomposition = @foreign} : (tensor<4xf32>) -> tensor<4xf32>
  mhlo.custom_call @print(%y) {backend_config = "x"} : (tensor<4xf32>) -> ()
  return %y : tensor<4xf32>
}

// CHECK-LABEL: func @assuming
// CHECK:      %[[N:.*]] = memref.dim %arg0
// CHECK-NEXT: %[[SHAPE:.*]] = tensor.from_elements %[[N]]
// CHECK:      shape.cstr_eq %[[SHAPE]],
// CHECK:      shape.assuming %{{.*}} -> (memref<?xf32>)
// CHECK:        lmhlo.add
// CHECK-NEXT:   shape.assuming_yield %{{.*}} : memref<?xf32>
func.func @assuming(%x: tensor<?xf32>, %y: tensor<?xf32>) -> tensor<?xf32> {
  %a = shape.shape_of %x : tensor<?xf32> -> tensor<1xindex>
  %b = shape.shape_of %y : tensor<?xf32> -> tensor<1xindex>
  %equal = shape.cstr_eq %a, %b : tensor<1xindex>, tensor<1xindex>
  %z = shape.assuming %equal -> tensor<?xf32> {
    %sum = mhlo.add %x, %y : tensor<?xf32>
    shape.assuming_yield %sum : tensor<?xf32>
  }
  return %z : tensor<?xf32>
}

// CHECK-LABEL: func @unranked
// CHECK-SAME: (%[[X:.*]]: memref<*xf32>, %[[SHAPE:.*]]: memref<1xi64>)
// CHECK-NEXT: memref.reshape %[[X]](%[[SHAPE]])
func.func @unranked(%x: tensor<*xf32>, %shape: tensor<1xi64>) -> tensor<?xf32> {
  %y = mhlo.dynamic_reshape %x, %shape : (tensor<*xf32>, tensor<1xi64>) -> tensor<?xf32>
  return %y : tensor<?xf32>
}

// -----

// CHECK-LABEL: func @broadcast
// CHECK-SAME: (%[[X:.*]]: memref<?x1x3xf32>, %[[Y:.*]]: memref<?x?x?x3xf32>, %[[N:.*]]: index)
// CHECK:      %[[BASE:.*]], %[[OFFSET:.*]], %[[SIZES:.*]]:3, %[[STRIDES:.*]]:3 = memref.extract_strided_metadata %[[X]]
// CHECK:      %[[IS_ONE:.*]] = arith.cmpi eq, %[[SIZES]]#0, %c1
// CHECK:      %[[STEP:.*]] = arith.select %[[IS_ONE]], %c0{{.*}}, %[[STRIDES]]#0
// CHECK-NEXT: %[[VIEW:.*]] = memref.reinterpret_cast %[[BASE]] to offset: [%[[OFFSET]]],
// CHECK-SAME:   sizes: [%[[N]], %[[N]], %[[N]], 3], strides: [0, %[[STEP]], 0, %[[STRIDES]]#2]
// CHECK-NOT:  copy
// CHECK:      lmhlo.add ins(%[[Y]], %[[VIEW]] :
func.func @broadcast(%x: tensor<?x1x3xf32>, %y: tensor<?x?x?x3xf32>, %n: index) -> tensor<?x?x?x3xf32> {
  %c3 = arith.constant 3 : index
  %shape = tensor.from_elements %n, %n, %n, %c3 : tensor<4xindex>
  %wide = mhlo.dynamic_broadcast_in_dim %x, %shape, dims = [1, 2, 3]
      : (tensor<?x1x3xf32>, tensor<4xindex>) -> tensor<?x?x?x3xf32>
  %sum = mhlo.add %y, %wide : tensor<?x?x?x3xf32>
  return %sum : tensor<?x?x?x3xf32>
}

// A result is contiguous, so only the last view is copied.
// CHECK-LABEL: func @broadcast_of_view
// CHECK-SAME: (%[[X:.*]]: memref<?xf32, strided<[5], offset: 2>>,
// CHECK:      memref.extract_strided_metadata %[[X]]
// CHECK:      %[[FIRST:.*]] = memref.reinterpret_cast
// CHECK:      memref.extract_strided_metadata %[[FIRST]]
// CHECK:      %[[SECOND:.*]] = memref.reinterpret_cast
// CHECK-NEXT: lmhlo.copy ins(%[[SECOND]] : {{.*}}) outs(%[[OUT:.*]] : memref<?x?x?xf32>)
// CHECK-NEXT: return %[[OUT]]
func.func @broadcast_of_view(%x: memref<?xf32, strided<[5], offset: 2>>, %a: tensor<2xi32>, %b: tensor<3xi32>) -> tensor<?x?x?xf32> {
  %t = bufferization.to_tensor %x : memref<?xf32, strided<[5], offset: 2>> to tensor<?xf32>
  %first = mhlo.dynamic_broadcast_in_dim %t, %a, dims = [0] : (tensor<?xf32>, tensor<2xi32>) -> tensor<?x?xf32>
  %second = mhlo.dynamic_broadcast_in_dim %first, %b, dims = [2, 0] : (tensor<?x?xf32>, tensor<3xi32>) -> tensor<?x?x?xf32>
  return %second : tensor<?x?x?xf32>
}

// -----

// CHECK-LABEL: func @open_fusion
// CHECK-SAME: (%[[X:.*]]: memref<4xf32>, %[[OUT:.*]]: memref<4xf32>)
// CHECK-NEXT: lmhlo.fusion {
// CHECK-NEXT:   %[[Y:.*]] = memref.alloc()
// CHECK-NEXT:   lmhlo.tanh ins(%[[X]] : {{.*}}) outs(%[[Y]] :
// CHECK-NEXT:   lmhlo.copy ins(%[[Y]] : {{.*}}) outs(%[[OUT]] :
// CHECK-NEXT: }
func.func @open_fusion(%x: memref<4xf32>, %out: memref<4xf32>) {
  "lmhlo.fusion"() ({
    %t = bufferization.to_tensor %x : memref<4xf32> to tensor<4xf32>
    %y = mhlo.tanh %t : tensor<4xf32>
    bufferization.materialize_in_destination %y in writable %out : (tensor<4xf32>, memref<4xf32>) -> ()
    "lmhlo.terminator"() : () -> ()
  }) : () -> ()
  return
}

// The tensor is used after its buffer has changed.
// CHECK-LABEL: func @overwritten
// CHECK-SAME: (%[[X:.*]]: memref<4xf32>, %[[Y:.*]]: memref<4xf32>)
// CHECK-NEXT: %[[OLD:.*]] = memref.alloc()
// CHECK-NEXT: lmhlo.copy ins(%[[X]] : {{.*}}) outs(%[[OLD]] :
// CHECK-NEXT: lmhlo.copy ins(%[[Y]] : {{.*}}) outs(%[[X]] :
// CHECK-NEXT: lmhlo.copy ins(%[[OLD]] : {{.*}}) outs(%[[Y]] :
func.func @overwritten(%x: memref<4xf32>, %y: memref<4xf32>) {
  %a = bufferization.to_tensor %x : memref<4xf32> to tensor<4xf32>
  %b = bufferization.to_tensor %y : memref<4xf32> to tensor<4xf32>
  bufferization.materialize_in_destination %b in writable %x : (tensor<4xf32>, memref<4xf32>) -> ()
  bufferization.materialize_in_destination %a in writable %y : (tensor<4xf32>, memref<4xf32>) -> ()
  return
}

// -----

func.func @unknown_extents(%x: tensor<?xf32>) -> tensor<?xf32> {
  // expected-error @+1 {{has a result whose extents cannot be computed from its operands}}
  %y = mhlo.custom_call @unique(%x) : (tensor<?xf32>) -> tensor<?xf32>
  return %y : tensor<?xf32>
}

// -----

func.func @unranked_arithmetic(%x: tensor<*xf32>) -> tensor<*xf32> {
  // expected-error @+1 {{needs ranked tensors}}
  %y = mhlo.tanh %x : tensor<*xf32>
  return %y : tensor<*xf32>
}

// -----

func.func @tuple(%x: tensor<f32>) -> tuple<tensor<f32>> {
  // expected-error @+1 {{needs --mhlo-flatten-tuples first}}
  %y = mhlo.tuple %x : tuple<tensor<f32>>
  return %y : tuple<tensor<f32>>
}

// -----

func.func private @callee(tensor<f32>)
func.func @indirect(%x: tensor<f32>) {
  // expected-error @+1 {{is not supported for a function on tensors; call it directly}}
  %f = constant @callee : (tensor<f32>) -> ()
  call_indirect %f(%x) : (tensor<f32>) -> ()
  return
}
