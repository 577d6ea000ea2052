// RUN: mlir-hlo-opt %s --split-input-file --verify-diagnostics

func.func @if_i1(%p: tensor<1xi1>, %x: tensor<f32>) {
  // expected-error @+1 {{an operand of rank 0 (I1)}}
  %0 = "mhlo.if"(%p) ({
    mhlo.return %x : tensor<f32>
  }, {
    mhlo.return %x : tensor<f32>
  }) : (tensor<1xi1>) -> tensor<f32>
  return
}

// -----

func.func @if_c1(%p: tensor<i1>, %i: tensor<i32>, %x: tensor<f32>) {
  // expected-error @+1 {{branches without arguments (C1)}}
  %0 = "mhlo.if"(%p) ({
    mhlo.return %x : tensor<f32>
  }, {
  ^bb0(%a: tensor<f32>):
    mhlo.return %x : tensor<f32>
  }) : (tensor<i1>) -> tensor<f32>
  return
}

// -----

func.func @if_c2(%p: tensor<i1>, %i: tensor<i32>, %x: tensor<f32>) {
  // expected-error @+1 {{branches that return the same types (C2)}}
  %0 = "mhlo.if"(%p) ({
    mhlo.return %x : tensor<f32>
  }, {
    mhlo.return %i : tensor<i32>
  }) : (tensor<i1>) -> tensor<f32>
  return
}

// -----

func.func @if_c3(%p: tensor<i1>, %i: tensor<i32>, %x: tensor<f32>) {
  // expected-error @+1 {{the result types that its branches return (C3)}}
  %0 = "mhlo.if"(%p) ({
    mhlo.return %x : tensor<f32>
  }, {
    mhlo.return %x : tensor<f32>
  }) : (tensor<i1>) -> tensor<i32>
  return
}

// -----

func.func @case_i1(%i: tensor<1xi32>, %x: tensor<f32>) {
  // expected-error @+1 {{an operand of rank 0 (I1)}}
  %0 = "mhlo.case"(%i) ({
    mhlo.return %x : tensor<f32>
  }) : (tensor<1xi32>) -> tensor<f32>
  return
}

// -----

func.func @case_c1(%p: tensor<i1>, %i: tensor<i32>, %x: tensor<f32>) {
  // expected-error @+1 {{at least one branch (C1)}}
  %0 = "mhlo.case"(%i) : (tensor<i32>) -> tensor<f32>
  return
}

// -----

func.func @case_c2(%p: tensor<i1>, %i: tensor<i32>, %x: tensor<f32>) {
  // expected-error @+1 {{branches without arguments (C2)}}
  %0 = "mhlo.case"(%i) ({
  ^bb0(%a: tensor<f32>):
    mhlo.return %x : tensor<f32>
  }) : (tensor<i32>) -> tensor<f32>
  return
}

// -----

func.func @case_c3(%p: tensor<i1>, %i: tensor<i32>, %x: tensor<f32>) {
  // expected-error @+1 {{branches that return the same types (C3)}}
  %0 = "mhlo.case"(%i) ({
    mhlo.return %x : tensor<f32>
  }, {
    mhlo.return %x : tensor<f32>
  }, {
    mhlo.return %i : tensor<i32>
  }) : (tensor<i32>) -> tensor<f32>
  return
}

// -----

func.func @case_c4(%p: tensor<i1>, %i: tensor<i32>, %x: tensor<f32>) {
  // expected-error @+1 {{the result types that its branches return (C4)}}
  %0 = "mhlo.case"(%i) ({
    mhlo.return %x : tensor<f32>
  }) : (tensor<i32>) -> tensor<i32>
  return
}

// -----

func.func @while_c1_arguments(%p: tensor<i1>, %i: tensor<i32>, %x: tensor<f32>) {
  // expected-error @+1 {{a condition that takes its operands (C1)}}
  %0 = "mhlo.while"(%x) ({
    mhlo.return %p : tensor<i1>
  }, {
  ^bb0(%a: tensor<f32>):
    mhlo.return %x : tensor<f32>
  }) : (tensor<f32>) -> tensor<f32>
  return
}

// -----

func.func @while_c1_result(%p: tensor<i1>, %i: tensor<i32>, %x: tensor<f32>) {
  // expected-error @+1 {{a condition that returns one boolean (C1)}}
  %0 = "mhlo.while"(%x) ({
  ^bb0(%a: tensor<f32>):
    mhlo.return %x : tensor<f32>
  }, {
  ^bb0(%a: tensor<f32>):
    mhlo.return %x : tensor<f32>
  }) : (tensor<f32>) -> tensor<f32>
  return
}

// -----

func.func @while_c2_arguments(%p: tensor<i1>, %i: tensor<i32>, %x: tensor<f32>) {
  // expected-error @+1 {{a body that takes its operands (C2)}}
  %0 = "mhlo.while"(%x) ({
  ^bb0(%a: tensor<f32>):
    mhlo.return %p : tensor<i1>
  }, {
  ^bb0(%a: tensor<i32>):
    mhlo.return %x : tensor<f32>
  }) : (tensor<f32>) -> tensor<f32>
  return
}

// -----

func.func @while_c2_results(%p: tensor<i1>, %i: tensor<i32>, %x: tensor<f32>) {
  // expected-error @+1 {{a body that returns the types of its operands (C2)}}
  %0 = "mhlo.while"(%x) ({
  ^bb0(%a: tensor<f32>):
    mhlo.return %p : tensor<i1>
  }, {
  ^bb0(%a: tensor<f32>):
    mhlo.return %i : tensor<i32>
  }) : (tensor<f32>) -> tensor<f32>
  return
}

// -----

func.func @while_c3(%p: tensor<i1>, %i: tensor<i32>, %x: tensor<f32>) {
  // expected-error @+1 {{results of the types of its operands (C3)}}
  %0 = "mhlo.while"(%x) ({
  ^bb0(%a: tensor<f32>):
    mhlo.return %p : tensor<i1>
  }, {
  ^bb0(%a: tensor<f32>):
    mhlo.return %x : tensor<f32>
  }) : (tensor<f32>) -> tensor<i32>
  return
}

// -----

func.func @barrier_c1(%p: tensor<i1>, %i: tensor<i32>, %x: tensor<f32>) {
  // expected-error @+1 {{results of the types of its operands (C1)}}
  %0 = "mhlo.optimization_barrier"(%x) : (tensor<f32>) -> tensor<i32>
  return
}

// -----

func.func @tuple_c1(%p: tensor<i1>, %i: tensor<i32>, %x: tensor<f32>) {
  // expected-error @+1 {{a result that holds its operands' types (C1)}}
  %0 = "mhlo.tuple"(%x) : (tensor<f32>) -> tuple<tensor<i32>>
  return
}

// -----

func.func @get_tuple_element_c1(%t: tuple<tensor<f32>>) {
  // expected-error @+1 {{an index within its tuple (C1)}}
  %0 = mhlo.get_tuple_element %t[1] : (tuple<tensor<f32>>) -> tensor<f32>
  return
}

// -----

func.func @get_tuple_element_c2(%t: tuple<tensor<f32>>) {
  // expected-error @+1 {{a result of that element's type (C2)}}
  %0 = mhlo.get_tuple_element %t[0] : (tuple<tensor<f32>>) -> tensor<i32>
  return
}

// -----

func.func @tuple_from_reducer(%x: tensor<4xf32>, %zero: tensor<f32>) {
  // expected-error @+1 {{(C6)}}
  %0 = "mhlo.reduce"(%x, %zero) <{dimensions = array<i64: 0>}> ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %t = mhlo.tuple %a : tuple<tensor<f32>>
    mhlo.return %t : tuple<tensor<f32>>
  }) : (tensor<4xf32>, tensor<f32>) -> tensor<f32>
  return
}
