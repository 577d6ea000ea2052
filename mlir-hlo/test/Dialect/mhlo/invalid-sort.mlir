// RUN: mlir-hlo-opt %s --split-input-file --verify-diagnostics

!f = tensor<f32>
!b = tensor<i1>
func.func @sort_nothing(%t: !b) {
  // expected-error @+1 {{(C1)}}
  "mhlo.sort"() ({
  ^bb0(%p: !f):
    mhlo.return %t : !b
  }) : () -> ()
  return
}

// -----

!f = tensor<f32>
!b = tensor<i1>
func.func @sort_result_type(%a: tensor<4xf32>, %t: !b) {
  // expected-error @+1 {{(C2)}}
  %0 = "mhlo.sort"(%a) ({
  ^bb0(%p: !f, %q: !f):
    mhlo.return %t : !b
  }) : (tensor<4xf32>) -> (tensor<4xi32>)
  return
}

// -----

!f = tensor<f32>
!b = tensor<i1>
func.func @sort_result_count(%a: tensor<4xf32>, %t: !b) {
  // expected-error @+1 {{(C2)}}
  %0:2 = "mhlo.sort"(%a) ({
  ^bb0(%p: !f, %q: !f):
    mhlo.return %t : !b
  }) : (tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>)
  return
}

// -----

!f = tensor<f32>
!b = tensor<i1>
func.func @sort_result_shape(%a: tensor<4xf32>, %t: !b) {
  // expected-error @+1 {{(C2, C3), but got 4 and 5}}
  %0 = "mhlo.sort"(%a) ({
  ^bb0(%p: !f, %q: !f):
    mhlo.return %t : !b
  }) : (tensor<4xf32>) -> (tensor<5xf32>)
  return
}

// -----

!f = tensor<f32>
!b = tensor<i1>
func.func @sort_input_shapes(%a: tensor<4xf32>, %c: tensor<5xf32>, %t: !b) {
  // expected-error @+1 {{(C3), but got 4 and 5}}
  %0:2 = "mhlo.sort"(%a, %c) ({
  ^bb0(%p: !f, %q: !f, %r: !f, %s: !f):
    mhlo.return %t : !b
  }) : (tensor<4xf32>, tensor<5xf32>) -> (tensor<4xf32>, tensor<4xf32>)
  return
}

// -----

!f = tensor<f32>
!b = tensor<i1>
func.func @sort_dimension(%a: tensor<4xf32>, %t: !b) {
  // expected-error @+1 {{(C4)}}
  %0 = "mhlo.sort"(%a) <{dimension = 1 : i64}> ({
  ^bb0(%p: !f, %q: !f):
    mhlo.return %t : !b
  }) : (tensor<4xf32>) -> (tensor<4xf32>)
  return
}

// -----

!f = tensor<f32>
!b = tensor<i1>
func.func @sort_negative_dimension(%a: tensor<4xf32>, %t: !b) {
  // expected-error @+1 {{(C4)}}
  %0 = "mhlo.sort"(%a) <{dimension = -2 : i64}> ({
  ^bb0(%p: !f, %q: !f):
    mhlo.return %t : !b
  }) : (tensor<4xf32>) -> (tensor<4xf32>)
  return
}

// -----

!f = tensor<f32>
!b = tensor<i1>
func.func @sort_scalar(%a: !f, %t: !b) {
  // expected-error @+1 {{(C4)}}
  %0 = "mhlo.sort"(%a) ({
  ^bb0(%p: !f, %q: !f):
    mhlo.return %t : !b
  }) : (!f) -> (!f)
  return
}

// -----

!f = tensor<f32>
!b = tensor<i1>
func.func @sort_comparator_arguments(%a: tensor<4xf32>, %t: !b) {
  // expected-error @+1 {{(C5)}}
  %0 = "mhlo.sort"(%a) ({
  ^bb0(%p: !f):
    mhlo.return %t : !b
  }) : (tensor<4xf32>) -> (tensor<4xf32>)
  return
}

// -----

!f = tensor<f32>
!b = tensor<i1>
func.func @sort_comparator_result(%a: tensor<4xf32>, %t: !b) {
  // expected-error @+1 {{(C5)}}
  %0 = "mhlo.sort"(%a) ({
  ^bb0(%p: !f, %q: !f):
    mhlo.return %p : !f
  }) : (tensor<4xf32>) -> (tensor<4xf32>)
  return
}

// -----

!f = tensor<f32>
!b = tensor<i1>
func.func @sort_length(%a: tensor<2147483648xf32>, %t: !b) {
  // expected-error @+1 {{fewer than 2^31 elements along its dimension}}
  %0 = "mhlo.sort"(%a) ({
  ^bb0(%p: !f, %q: !f):
    mhlo.return %t : !b
  }) : (tensor<2147483648xf32>) -> (tensor<?xf32>)
  return
}

// -----

!f = tensor<f32>
!b = tensor<i1>
func.func @argsort_count(%a: tensor<4xf32>, %t: !b) {
  // expected-error @+1 {{no more results than elements in a row}}
  %0 = "mhlo.argsort"(%a) ({
  ^bb0(%p: !f, %q: !f):
    mhlo.return %t : !b
  }) : (tensor<4xf32>) -> (tensor<5xi32>)
  return
}

// -----

!f = tensor<f32>
!b = tensor<i1>
func.func @argsort_unknown_count(%a: tensor<4xf32>, %t: !b) {
  // expected-error @+1 {{a result type that says how many}}
  %0 = "mhlo.argsort"(%a) ({
  ^bb0(%p: !f, %q: !f):
    mhlo.return %t : !b
  }) : (tensor<4xf32>) -> (tensor<?xi32>)
  return
}

// -----

func.func @topk_rank(%a: tensor<f32>) {
  // expected-error @+1 {{rank 1 or more}}
  %0:2 = mhlo.topk(%a, k = 0) : tensor<f32> -> (tensor<f32>, tensor<i32>)
  return
}

// -----

func.func @topk_negative(%a: tensor<?xf32>) {
  // expected-error @+1 {{a k from 0 to the last extent, but got -1}}
  %0:2 = mhlo.topk(%a, k = -1) : tensor<?xf32> -> (tensor<?xf32>, tensor<?xi32>)
  return
}

// -----

func.func @topk_too_many(%a: tensor<4xf32>) {
  // expected-error @+1 {{a k from 0 to the last extent, but got 5}}
  %0:2 = chlo.top_k(%a, k = 5) : tensor<4xf32> -> (tensor<5xf32>, tensor<5xi32>)
  return
}

// -----

func.func @topk_values(%a: tensor<4xf32>) {
  // expected-error @+1 {{values of its operand's element type}}
  %0:2 = mhlo.topk(%a, k = 2) : tensor<4xf32> -> (tensor<2xf16>, tensor<2xi32>)
  return
}

// -----

func.func @topk_shape(%a: tensor<4xf32>) {
  // expected-error @+1 {{the result shape that its operands imply}}
  %0:2 = mhlo.topk(%a, k = 2) : tensor<4xf32> -> (tensor<2xf32>, tensor<3xi32>)
  return
}
