// With no pass given, the tool reads what a framework prints.
// RUN: mlir-hlo-opt %s --split-input-file --verify-diagnostics | FileCheck %s

// CHECK-LABEL: @byte_for_each_boolean
// CHECK: mhlo.constant dense<[true, false, false, true]>
func.func @byte_for_each_boolean() {
  %0 = stablehlo.constant dense<"0x01000001"> : tensor<4xi1>
  return
}

// CHECK-LABEL: @generic_syntax
// CHECK: mhlo.negate
func.func @generic_syntax(%x: tensor<2xf32>) {
  %0 = "stablehlo.negate"(%x) : (tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @generic_syntax_is_verified(%x: tensor<2xf32>, %y: tensor<3xf32>) {
  // expected-error @+1 {{needs operands of one shape (C1), but got 2 and 3}}
  %0 = "stablehlo.add"(%x, %y) : (tensor<2xf32>, tensor<3xf32>) -> tensor<2xf32>
  return
}
