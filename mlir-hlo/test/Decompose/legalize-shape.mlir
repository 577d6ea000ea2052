// RUN: mlir-hlo-opt %s --shape-legalize-to-hlo --cse --split-input-file --allow-unregistered-dialect --verify-diagnostics | FileCheck %s

// CHECK-LABEL: @arithmetic
// CHECK-SAME: (%[[X:.*]]: tensor<?x4xf32>, %[[K:.*]]: tensor<i64> {my.name = "k"}) -> tensor<1xi64>
// CHECK-NEXT: %[[ROWS:.*]] = mhlo.get_dimension_size %[[X]], dim = 0
// CHECK-NEXT: %[[N:.*]] = mhlo.convert %[[ROWS]] : (tensor<i32>) -> tensor<i64>
// CHECK-NEXT: %[[COUNT:.*]] = mhlo.multiply %[[N]], %[[K]]
// CHECK-NEXT: %[[SHAPE:.*]] = mhlo.reshape %[[COUNT]]
// CHECK-NEXT: return %[[SHAPE]]
func.func @arithmetic(%x: tensor<?x4xf32>, %k: index {my.name = "k"}) -> tensor<1xindex> {
  %c0 = arith.constant 0 : index
  %n = tensor.dim %x, %c0 : tensor<?x4xf32>
  %count = arith.muli %n, %k : index
  %shape = tensor.from_elements %count : tensor<1xindex>
  return %shape : tensor<1xindex>
}

// -----

// A length follows from the ops, whatever the types say.
// CHECK-LABEL: @length
// CHECK: %[[SHAPE:.*]] = mhlo.constant dense<[3, 2]> : tensor<2xi64>
// CHECK: mhlo.dynamic_reshape %{{.*}}, %[[SHAPE]] {my.mark}
func.func @length(%x: tensor<2x3xf32>) -> tensor<?x?xf32> {
  %back = arith.constant -1 : index
  %shape = shape.shape_of %x : tensor<2x3xf32> -> !shape.shape
  %head, %tail = "shape.split_at"(%shape, %back) : (!shape.shape, index) -> (!shape.shape, !shape.shape)
  %turned = shape.concat %tail, %head : !shape.shape, !shape.shape -> !shape.shape
  %extents = shape.to_extent_tensor %turned : !shape.shape -> tensor<?xindex>
  %y = mhlo.dynamic_reshape %x, %extents {my.mark} : (tensor<2x3xf32>, tensor<?xindex>) -> tensor<?x?xf32>
  return %y : tensor<?x?xf32>
}

// -----

// CHECK-LABEL: @witness
// CHECK: mhlo.custom_call @shape_assertion
// CHECK-SAME: "the shapes [{0}, 4] and [{1}] do not broadcast"
// CHECK-NEXT: %[[Y:.*]] = mhlo.tanh
// CHECK-NEXT: return %[[Y]]
func.func @witness(%x: tensor<?x4xf32>, %y: tensor<?xf32>) -> tensor<?xf32> {
  %sx = shape.shape_of %x : tensor<?x4xf32> -> tensor<2xindex>
  %sy = shape.shape_of %y : tensor<?xf32> -> tensor<1xindex>
  %w = shape.cstr_broadcastable %sx, %sy : tensor<2xindex>, tensor<1xindex>
  %z = shape.assuming %w -> tensor<?xf32> {
    %t = mhlo.tanh %y : tensor<?xf32>
    shape.assuming_yield %t : tensor<?xf32>
  }
  return %z : tensor<?xf32>
}

// -----

// CHECK-LABEL: @branches
// CHECK-SAME: (%[[P:.*]]: tensor<i1>, %[[N:.*]]: tensor<i64>, %{{.*}}: tensor<?xf32>)
// CHECK-NEXT: %[[TWICE:.*]] = mhlo.add %[[N]], %[[N]]
// CHECK-NEXT: mhlo.select %[[P]], %[[TWICE]], %[[N]]
// CHECK-NEXT: "mhlo.if"(%[[P]])
// CHECK-NEXT: mhlo.exponential
func.func @branches(%p: i1, %n: index, %x: tensor<?xf32>) -> (index, tensor<?xf32>) {
  %m = scf.if %p -> index {
    %twice = arith.addi %n, %n : index
    scf.yield %twice : index
  } else {
    scf.yield %n : index
  }
  %y = scf.if %p -> tensor<?xf32> {
    %e = math.exp %x : tensor<?xf32>
    scf.yield %e : tensor<?xf32>
  } else {
    scf.yield %x : tensor<?xf32>
  }
  return %m, %y : index, tensor<?xf32>
}

// -----

// CHECK-LABEL: @loop
// CHECK: mhlo.while(%[[I:[a-zA-Z_0-9]*]] =
// CHECK: mhlo.compare LT, %[[I]], %arg0
// CHECK: } do {
// CHECK-NEXT: mhlo.multiply
func.func @loop(%n: index, %x: f32) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %y = scf.for %i = %c0 to %n step %c1 iter_args(%v = %x) -> f32 {
    %square = arith.mulf %v, %v : f32
    scf.yield %square : f32
  }
  return %y : f32
}

// -----

// CHECK-LABEL: @declared(tensor<i64>) -> tensor<f32>
func.func private @declared(index) -> f32

// CHECK-LABEL: @calls
// CHECK-NEXT: call @declared(%{{.*}}) : (tensor<i64>) -> tensor<f32>
// CHECK-NEXT: "my.op"
// CHECK-NEXT: arith.constant 1 : index
func.func @calls(%n: index, %x: tensor<?xf32>) -> f32 {
  %y = call @declared(%n) : (index) -> f32
  "my.op"(%x) ({
    %one = arith.constant 1 : index
    "my.yield"(%one) : (index) -> ()
  }) : (tensor<?xf32>) -> ()
  return %y : f32
}

// -----

// CHECK-LABEL: @has_symbols
// CHECK-NEXT: arith.constant
// CHECK-NEXT: tensor.dim
func.func @has_symbols(%x: tensor<?xf32>) {
  %c0 = arith.constant 0 : index
  %n = tensor.dim %x, %c0 : tensor<?xf32>
  mhlo.symbol s0 = %n
  return
}

// -----

func.func @unknown_op(%x: tensor<4xf32>, %at: tensor<2x1xindex>) {
  // expected-error @+1 {{'tensor.gather' op is not supported}}
  %y = tensor.gather %x[%at] gather_dims([0]) : (tensor<4xf32>, tensor<2x1xindex>) -> tensor<2xf32>
  return
}

// -----

func.func @unknown_length(%shape: tensor<?xindex>) {
  // expected-error @+1 {{'shape.num_elements' op needs shapes whose lengths are known}}
  %n = shape.num_elements %shape : tensor<?xindex> -> index
  return
}

// -----

func.func @unranked(%x: tensor<*xf32>) {
  // expected-error @+1 {{'tensor.rank' op is not supported with a value of type 'tensor<*xf32>'}}
  %n = tensor.rank %x : tensor<*xf32>
  return
}

// -----

func.func @wide() {
  // expected-error @+1 {{'arith.constant' op is not supported with a value of type 'i128'}}
  %n = arith.constant 1 : i128
  return
}

// -----

func.func @foreign_scalar(%n: index) {
  // expected-error @+1 {{'memref.alloc' op is not supported with a value of type 'index'}}
  %buffer = memref.alloc(%n) : memref<?xf32>
  return
}

// -----

// expected-error @+1 {{a function must be a single block}}
func.func @blocks() {
  cf.br ^end
^end:
  return
}

// -----

func.func @split(%shape: tensor<2xindex>, %n: index) {
  // expected-error @+1 {{needs an index that is a constant}}
  %parts:2 = "shape.split_at"(%shape, %n) : (tensor<2xindex>, index) -> (!shape.shape, !shape.shape)
  return
}
