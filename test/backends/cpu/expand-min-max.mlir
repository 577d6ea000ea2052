// RUN: disc-opt %s --load-pass-plugin=%plugins/cpu.so --disc-cpu-expand-min-max | FileCheck %s

// CHECK-LABEL: @maximum
// CHECK-SAME: (%[[X:[^:]*]]: f32, %[[Y:[^:]*]]: f32)
// CHECK-DAG: %[[X_WINS:.*]] = arith.cmpf olt, %[[Y]], %[[X]]
// CHECK-DAG: %[[Y_WINS:.*]] = arith.cmpf olt, %[[X]], %[[Y]]
// CHECK-DAG: arith.select %[[X_WINS]], %[[X]], %[[Y]]
// CHECK-DAG: arith.select %[[Y_WINS]], %[[Y]], %[[X]]
// CHECK: %[[JOINED:.*]] = arith.andi
// CHECK: %[[IS_NAN:.*]] = arith.cmpf uno, %[[X]], %[[Y]]
// CHECK: %[[BITS:.*]] = arith.select %[[IS_NAN]], %{{.*}}, %[[JOINED]]
// CHECK: %[[RESULT:.*]] = arith.bitcast %[[BITS]] : i32 to f32
// CHECK-NEXT: return %[[RESULT]]
func.func @maximum(%x: f32, %y: f32) -> f32 {
  %m = arith.maximumf %x, %y : f32
  return %m : f32
}

// CHECK-LABEL: @minimum_of_vectors
// CHECK-COUNT-2: arith.cmpf olt
// CHECK: arith.ori {{.*}} : vector<4xi64>
// CHECK: arith.cmpf uno
// CHECK-NOT: arith.minimumf
func.func @minimum_of_vectors(%x: vector<4xf64>, %y: vector<4xf64>) -> vector<4xf64> {
  %m = arith.minimumf %x, %y : vector<4xf64>
  return %m : vector<4xf64>
}

// CHECK-LABEL: @constant_operand_stays
// CHECK: arith.maximumf
// CHECK: arith.minimumf
func.func @constant_operand_stays(%x: f32, %y: vector<8xf32>) -> (f32, vector<8xf32>) {
  %zero = arith.constant 0.0 : f32
  %zeros = vector.broadcast %zero : f32 to vector<8xf32>
  %a = arith.maximumf %x, %zero : f32
  %b = arith.minimumf %zeros, %y : vector<8xf32>
  return %a, %b : f32, vector<8xf32>
}
