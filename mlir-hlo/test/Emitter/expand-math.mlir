// RUN: mlir-hlo-opt --mhlo-expand-math %s | FileCheck %s \
// RUN:   --implicit-check-not=scf. --implicit-check-not=fastmath \
// RUN:   --implicit-check-not='math.{{exp|log|tan|erf|pow|cbrt|rsqrt|sin|cos|atan|round }}'

// The values of the functions are tested by the numeric corpus.

// CHECK-LABEL: @most_functions_have_no_branch
func.func @most_functions_have_no_branch(%x: vector<4xf64>) -> vector<4xf64> {
  %0 = math.expm1 %x : vector<4xf64>
  %1 = math.log %0 : vector<4xf64>
  %2 = math.log1p %1 : vector<4xf64>
  %3 = math.tanh %2 : vector<4xf64>
  %4 = math.cbrt %3 : vector<4xf64>
  %5 = math.powf %4, %x : vector<4xf64>
  %6 = math.atan2 %5, %x : vector<4xf64>
  %7 = math.round %6 : vector<4xf64>
  return %7 : vector<4xf64>
}

// CHECK-LABEL: @softmax_and_gelu_need_no_division
// CHECK-NOT: arith.divf
// CHECK: return
func.func @softmax_and_gelu_need_no_division(%x: vector<8xf32>) -> vector<8xf32> {
  %0 = math.exp %x : vector<8xf32>
  %1 = math.erf %0 : vector<8xf32>
  return %1 : vector<8xf32>
}

// CHECK-LABEL: @reciprocal_root
// CHECK-SAME: %[[X:.*]]: f32
// CHECK: %[[ROOT:.*]] = math.sqrt %[[X]]
// CHECK: %[[ONE:.*]] = arith.constant 1.0
// CHECK: %[[Y:.*]] = arith.divf %[[ONE]], %[[ROOT]]
// CHECK: return %[[Y]]
func.func @reciprocal_root(%x: f32) -> f32 {
  %y = math.rsqrt %x : f32
  return %y : f32
}

// CHECK-LABEL: @square_is_a_product
// CHECK-SAME: %[[X:.*]]: vector<8xf32>
// CHECK: %[[Y:.*]] = arith.mulf %[[X]], %[[X]]
// CHECK-NEXT: return %[[Y]]
func.func @square_is_a_product(%x: vector<8xf32>) -> vector<8xf32> {
  %two = arith.constant dense<2.0> : vector<8xf32>
  %y = math.powf %x, %two : vector<8xf32>
  return %y : vector<8xf32>
}

// CHECK-LABEL: @huge_angles_take_a_branch
// CHECK: %[[ANY:.*]] = vector.reduction <or>
// CHECK: scf.if %[[ANY]]
// CHECK: scf.while
// CHECK: scf.condition
// CHECK-COUNT-3: scf.yield
func.func @huge_angles_take_a_branch(%x: vector<8xf32>) -> vector<8xf32> {
  %y = math.sin %x : vector<8xf32>
  return %y : vector<8xf32>
}

// CHECK-LABEL: @remainder_is_a_loop
// CHECK: scf.while
// CHECK: scf.condition
// CHECK: scf.yield
// CHECK-NOT: arith.remf
func.func @remainder_is_a_loop(%x: f64, %y: f64) -> f64 {
  %z = arith.remf %x, %y : f64
  return %z : f64
}

// CHECK-LABEL: @other_types_stay
// CHECK: math.exp %{{.*}} : f16
func.func @other_types_stay(%x: f16) -> f16 {
  %y = math.exp %x : f16
  return %y : f16
}
