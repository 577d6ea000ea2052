// RUN: mlir-hlo-opt %s --mhlo-decompose-top-k --split-input-file --verify-diagnostics | FileCheck %s

// CHECK-LABEL: @smallest
// CHECK-SAME: (%[[X:.*]]: tensor<?x9xf32>)
// CHECK: %[[IOTA:.*]] = mhlo.dynamic_iota %{{.*}}, dim = 1
// CHECK-COUNT-2: mhlo.custom_call @shape_assertion
// CHECK: %[[SORTED:.*]]:2 = "mhlo.sort"(%[[X]], %[[IOTA]])
// CHECK: mhlo.compare LT, %{{.*}}, TOTALORDER
// CHECK: mhlo.real_dynamic_slice %[[SORTED]]#0, {{.*}} -> tensor<?x3xf32>
// CHECK: mhlo.real_dynamic_slice %[[SORTED]]#1, {{.*}} -> tensor<?x3xi32>
func.func @smallest(%x: tensor<?x9xf32>) {
  %0:2 = mhlo.topk(%x, k = 3, largest = false) : tensor<?x9xf32> -> (tensor<?x3xf32>, tensor<?x3xi32>)
  return
}

// CHECK-LABEL: @by_name
// CHECK: mhlo.compare GT, %{{[^,]*}}, %{{[^,]*}} : (tensor<i8>
// CHECK: mhlo.real_dynamic_slice {{.*}} -> tensor<3xi8>
func.func @by_name(%x: tensor<9xi8>) {
  %0:2 = mhlo.custom_call @mhlo.topk(%x) {mhlo.attributes = {k = 3, largest = true}}
      : (tensor<9xi8>) -> (tensor<3xi8>, tensor<3xi32>)
  return
}

func.func private @first(tensor<f32>, tensor<f32>) -> tensor<i1>

// The shape of the result wins over k.
// CHECK-LABEL: @approximate
// CHECK-SAME: %[[SHAPE:[^:]*]]: tensor<1xi64>)
// CHECK: mhlo.slice %[[SHAPE]] [0:1]
// CHECK: "mhlo.sort"
// CHECK-NEXT: ^bb0(%[[A:.*]]: tensor<f32>, %[[B:.*]]: tensor<f32>)
// CHECK-NEXT: call @first(%[[A]], %[[B]])
func.func @approximate(%x: tensor<?xf32>, %init: tensor<f32>, %k: tensor<i32>, %shape: tensor<1xi64>) {
  %0 = mhlo.custom_call @stablehlo.dynamic_approx_top_k(%x, %init, %k, %shape)
      {called_computations = [@first], mhlo.backend_config = {reduction_dim = 0}}
      : (tensor<?xf32>, tensor<f32>, tensor<i32>, tensor<1xi64>) -> tensor<?xf32>
  return
}

// -----

func.func @no_k(%x: tensor<9xf32>) {
  // expected-error @+1 {{a k that is not negative}}
  %0:2 = mhlo.custom_call @mhlo.topk(%x) {mhlo.attributes = {k = -3}}
      : (tensor<9xf32>) -> (tensor<3xf32>, tensor<3xi32>)
  return
}

// -----

func.func @scalar(%x: tensor<f32>) {
  // expected-error @+1 {{a real operand of rank 1 or more}}
  %0:2 = mhlo.custom_call @mhlo.topk(%x) {mhlo.attributes = {k = 3}}
      : (tensor<f32>) -> (tensor<3xf32>, tensor<3xi32>)
  return
}

// -----

func.func @wrong_results(%x: tensor<9xf32>) {
  // expected-error @+1 {{the results that its operands imply}}
  %0:2 = mhlo.custom_call @mhlo.topk(%x) {mhlo.attributes = {k = 2}}
      : (tensor<9xf32>) -> (tensor<3xf32>, tensor<3xi32>)
  return
}

// -----

func.func @no_init(%x: tensor<9xf32>) {
  // expected-error @+1 {{an input and an initial value for each result}}
  %0:2 = mhlo.custom_call @ApproxTopK(%x) {}
      : (tensor<9xf32>) -> (tensor<3xf32>, tensor<3xi32>)
  return
}

// -----

func.func @wrong_dimension(%x: tensor<9xf32>, %init: tensor<f32>) {
  // expected-error @+1 {{a reduction_dim that its inputs and results have}}
  %0 = mhlo.custom_call @ApproxTopK(%x, %init) {mhlo.backend_config = {reduction_dim = 1}}
      : (tensor<9xf32>, tensor<f32>) -> (tensor<3xf32>)
  return
}

// -----

func.func @no_comparator(%x: tensor<9xf32>, %init: tensor<f32>) {
  // expected-error @+1 {{a comparator in its called_computations}}
  %0 = mhlo.custom_call @ApproxTopK(%x, %init) {mhlo.backend_config = {reduction_dim = 0}}
      : (tensor<9xf32>, tensor<f32>) -> (tensor<3xf32>)
  return
}

// -----

func.func private @first(tensor<f32>, tensor<f32>) -> tensor<i1>
func.func @no_count(%x: tensor<9xf32>, %init: tensor<f32>) {
  // expected-error @+1 {{a top_k that is not negative}}
  %0 = mhlo.custom_call @ApproxTopK(%x, %init)
      {called_computations = [@first], mhlo.backend_config = {reduction_dim = 0}}
      : (tensor<9xf32>, tensor<f32>) -> (tensor<?xf32>)
  return
}

// -----

func.func @tuple(%x: tuple<tensor<9xf32>>) {
  // expected-error @+1 {{tensors as its operands and results}}
  %0:2 = mhlo.custom_call @mhlo.topk(%x) {mhlo.attributes = {k = 3}}
      : (tuple<tensor<9xf32>>) -> (tensor<3xf32>, tensor<3xi32>)
  return
}
