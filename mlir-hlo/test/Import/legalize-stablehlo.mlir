// RUN: mlir-hlo-opt %s --stablehlo-legalize-to-hlo --split-input-file --verify-diagnostics | FileCheck %s

// CHECK-LABEL: @properties_and_attributes
// CHECK: mhlo.compare GT, %{{.*}}, %{{.*}} :
// CHECK: mhlo.transpose %{{.*}}, dims = [1, 0]
func.func @properties_and_attributes(%x: tensor<2x3xf32>) {
  %0 = "stablehlo.compare"(%x, %x) <{comparison_direction = #stablehlo<comparison_direction GT>}>
      : (tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<2x3xi1>
  %1 = "stablehlo.transpose"(%x) {permutation = array<i64: 1, 0>} : (tensor<2x3xf32>) -> tensor<3x2xf32>
  return
}

// CHECK-LABEL: @region
// CHECK: applies mhlo.add
func.func @region(%x: tensor<2xf32>, %init: tensor<f32>) {
  %0 = "stablehlo.reduce"(%x, %init) <{dimensions = array<i64: 0>}> ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %sum = stablehlo.add %a, %b : tensor<f32>
    "stablehlo.return"(%sum) : (tensor<f32>) -> ()
  }) : (tensor<2xf32>, tensor<f32>) -> tensor<f32>
  return
}

// CHECK-NOT: sdy.mesh
// CHECK-LABEL: @sharding
// CHECK-SAME: (%[[X:.*]]: tensor<2xf32>)
// CHECK-NEXT: return %[[X]]
sdy.mesh @mesh = <[]>
func.func @sharding(%x: tensor<2xf32>) -> tensor<2xf32> {
  %0 = sdy.sharding_constraint %x <@mesh, [{}]> : tensor<2xf32>
  return %0 : tensor<2xf32>
}

// CHECK-NOT: sdy.mesh
// CHECK-LABEL: @named_axes
// CHECK-SAME: (%[[X:.*]]: tensor<2x4xf32>)
// CHECK-NEXT: return %[[X]]
sdy.mesh @one = <["data"=1, "model"=1]> {stablehlo.mesh = {}}
sdy.mesh @four = <["x"=4], device_ids=[3, 2, 1, 0]>
func.func @named_axes(%x: tensor<2x4xf32>) -> tensor<2x4xf32> {
  %0 = sdy.sharding_constraint %x <@one, [{"data", "model"}, {?}]> : tensor<2x4xf32>
  %1 = sdy.reshard %0 <@four, [{"x":(1)2, ?}p0, {}], replicated={"x":(2)2}> : tensor<2x4xf32>
  return %1 : tensor<2x4xf32>
}

// -----

func.func @unknown_op(%x: tensor<2x2xf32>) {
  // expected-error @+1 {{the op 'stablehlo.frobnicate' is not supported}}
  %0 = "stablehlo.frobnicate"(%x) : (tensor<2x2xf32>) -> tensor<2x2xf32>
  return
}

// -----

func.func @wrong_attribute(%x: tensor<2xf32>) {
  // expected-error @+1 {{attribute 'permutation' failed to satisfy constraint}}
  %0 = "stablehlo.transpose"(%x) <{permutation = "0"}> : (tensor<2xf32>) -> tensor<2xf32>
  return
}
