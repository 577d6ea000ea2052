// RUN: mlir-hlo-opt %s --mhlo-infer-symbolic-shapes --split-input-file --verify-diagnostics

func.func @wrong_at_every_size(%x: tensor<?xf32>, %y: tensor<1xf32>) {
  %0 = mhlo.concatenate %x, %y, dim = 0 : (tensor<?xf32>, tensor<1xf32>) -> tensor<?xf32>
  // expected-error @+1 {{needs operands of one shape (C1), but got s0 and s0 + 1}}
  %1 = mhlo.add %x, %0 : tensor<?xf32>
  return
}

// -----

func.func @contradicts_a_bound(%x: tensor<?xf32>, %y: tensor<2xf32>) {
  %0 = mhlo.slice %x [0:3] : (tensor<?xf32>) -> tensor<3xf32>
  // expected-error @+1 {{needs operands of one shape}}
  %1 = mhlo.add %x, %y : (tensor<?xf32>, tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @false_assertion() {
  %false = mhlo.constant dense<false> : tensor<i1>
  %n = mhlo.constant dense<7> : tensor<i32>
  // expected-error @+2 {{a shape assertion fails at every size: {0} is odd}}
  // expected-note @+1 {{{0} is 7}}
  mhlo.custom_call @shape_assertion(%false, %n) {error_message = "{0} is odd"} : (tensor<i1>, tensor<i32>) -> ()
  return
}

// -----

func.func @malformed_assertion() {
  // expected-error @+1 {{a shape assertion needs a scalar predicate}}
  mhlo.custom_call @shape_assertion() : () -> ()
  return
}

// -----

// expected-error @+1 {{the type 'tensor<*xf32>' is not supported}}
func.func @unranked(%x: tensor<*xf32>) {
  return
}

// -----

func.func @foreign_op() {
  // expected-error @+1 {{'tensor.empty' op is not supported}}
  %0 = tensor.empty() : tensor<2xf32>
  return
}

// -----

// expected-error @+1 {{a symbol is used but not defined}}
func.func @undefined_symbol() {
  %0 = mhlo.sizes [s0] : tensor<i32>
  return
}

// -----

func.func @partly_symbolic(%x: tensor<?xf32>) {
  mhlo.require 0 == 0, "" []
  // expected-error @+1 {{has a shape that is not known here}}
  %0 = mhlo.tanh %x : tensor<?xf32>
  return
}
