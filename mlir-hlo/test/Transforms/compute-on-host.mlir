// RUN: mlir-hlo-opt %s --mhlo-compute-on-host | FileCheck %s

!i = tensor<i32>

// CHECK-LABEL: @from_symbols
// CHECK:     mhlo.extent s0
// CHECK:     %[[N:.*]] = arith.trunci
// CHECK:     %[[SQUARE:.*]] = arith.muli %[[N]], %[[N]] : i32
// CHECK:     %[[LARGE:.*]] = arith.cmpi slt, %c100_i32, %[[SQUARE]]
// CHECK-NOT: tensor.extract
// CHECK:     return %[[LARGE]]
func.func @from_symbols(%length: index) -> i1 {
  mhlo.symbol s0 = %length
  %n = mhlo.sizes [s0] : !i
  %most = mhlo.constant dense<100> : !i
  %square = mhlo.multiply %n, %n : !i
  %large = mhlo.compare GT, %square, %most : (!i, !i) -> tensor<i1>
  %read = tensor.extract %large[] : tensor<i1>
  return %read : i1
}

// CHECK-LABEL: @from_data
// CHECK-NOT: arith
// CHECK:     tensor.extract
func.func @from_data(%x: !i) -> i32 {
  %one = mhlo.constant dense<1> : !i
  %sum = mhlo.add %x, %one : !i
  %read = tensor.extract %sum[] : !i
  return %read : i32
}

// CHECK-LABEL: @through_unsigned
// CHECK:     arith.remui
// CHECK-NOT: tensor.extract
func.func @through_unsigned(%length: index) -> i32 {
  mhlo.symbol s0 = %length
  %n = mhlo.sizes [s0] : !i
  %bits = mhlo.convert %n : (!i) -> tensor<ui32>
  %three = mhlo.constant dense<3> : tensor<ui32>
  %rest = mhlo.remainder %bits, %three : tensor<ui32>
  %signless = mhlo.convert %rest : (tensor<ui32>) -> !i
  %read = tensor.extract %signless[] : !i
  return %read : i32
}

// CHECK-LABEL: @converted_data
// CHECK:      %[[READ:.*]] = tensor.extract %{{.*}}[] : tensor<i32>
// CHECK-NEXT: %[[WIDE:.*]] = arith.extsi %[[READ]] : i32 to i64
// CHECK-NEXT: return %[[WIDE]]
func.func @converted_data(%x: !i) -> i64 {
  %wide = mhlo.convert %x : (!i) -> tensor<i64>
  %read = tensor.extract %wide[] : tensor<i64>
  return %read : i64
}
