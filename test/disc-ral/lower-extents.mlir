// RUN: disc-opt %s --split-input-file --verify-diagnostics --disc-ral-lower-extents | FileCheck %s

// An overflow at any step gives the largest integer.
// CHECK-LABEL: func @extent
// CHECK:      %[[S0:.*]] = arith.index_cast
// CHECK:      %[[PRODUCT:.*]] = "llvm.intr.smul.with.overflow"(%[[S0]], %[[S0]])
// CHECK:      %[[FIRST:.*]] = llvm.extractvalue %[[PRODUCT]][1]
// CHECK:      %[[SUM:.*]] = "llvm.intr.sadd.with.overflow"
// CHECK-NEXT: %[[VALUE:.*]] = llvm.extractvalue %[[SUM]][0]
// CHECK-NEXT: %[[SECOND:.*]] = llvm.extractvalue %[[SUM]][1]
// CHECK-NEXT: %[[EITHER:.*]] = arith.ori %[[FIRST]], %[[SECOND]]
// CHECK-NEXT: %[[LARGEST:.*]] = llvm.mlir.constant(9223372036854775807 : i64)
// CHECK-NEXT: llvm.select %[[EITHER]], %[[LARGEST]], %[[VALUE]]
// CHECK-NOT:  mhlo
func.func @extent(%rows: index) -> index {
  mhlo.symbol s0 = %rows
  %n = mhlo.extent s0*s0 - 5
  return %n : index
}

// -----

// A requirement whose arithmetic overflows does not hold.
// CHECK-LABEL: func @require
// CHECK:      %[[SUM:.*]] = "llvm.intr.sadd.with.overflow"
// CHECK:      %[[OVERFLOWED:.*]] = llvm.extractvalue %[[SUM]][1]
// CHECK:      %[[EQUAL:.*]] = arith.cmpi eq
// CHECK:      %[[HOLDS:.*]] = arith.select %[[OVERFLOWED]], %false, %[[EQUAL]]
// CHECK:      disc_ral.check %{{.*}}, %[[HOLDS]], "has {0} rows" [%{{.*}}]
func.func @require(%context: !disc_ral.context, %rows: index) {
  mhlo.symbol s0 = %rows
  mhlo.require s0 - 4 == 0, "has {0} rows" [s0]
  return
}

// -----

// A division is unsigned only after its dividend is known not to be negative.
// CHECK-LABEL: func @facts
// CHECK:     arith.xori
// CHECK:     disc_ral.check
// CHECK-NOT: arith.xori
// CHECK:     arith.divui
func.func @facts(%context: !disc_ral.context, %value: index) {
  mhlo.symbol signed s0 = %value
  %before = mhlo.extent floordiv(s0, 2)
  mhlo.require s0 >= 0, "negative" []
  %after = mhlo.extent floordiv(s0, 2)
  return
}

// -----

func.func @undefined() {
  // expected-error @+1 {{no mhlo.symbol defines s3}}
  %n = mhlo.extent s3
  return
}
