// RUN: rm -rf %t && split-file %s %t

// RUN: disc-opt %t/two.mlir --disc-select-entry | FileCheck %s --check-prefix=MAIN
// MAIN: func.func @main(%{{.*}}: i1)
// MAIN: func.func private @other

// RUN: disc-opt %t/two.mlir --disc-select-entry=entry=other | FileCheck %s --check-prefix=NAMED
// NAMED: func.func private @[[OLD:main_[0-9]+]](%{{.*}}: i1)
// NAMED: func.func @main
// NAMED: call @[[OLD]]

// RUN: not disc-opt %t/two.mlir --disc-select-entry=entry=third 2>&1 | FileCheck %s --check-prefix=MISSING
// MISSING: error: there is no function named 'third'

// RUN: not disc-opt %t/ambiguous.mlir --disc-select-entry 2>&1 | FileCheck %s --check-prefix=AMBIGUOUS
// AMBIGUOUS: error: there is no @main, and there are 2 public functions; name the entry with --entry

// RUN: disc-opt %t/dense.mlir --disc-select-entry=weights=0-1,3=bias | FileCheck %s --check-prefix=WEIGHTS
// WEIGHTS: func.func @main(
// WEIGHTS-SAME: {mhlo.weight = "0"},
// WEIGHTS-SAME: {mhlo.weight = "1"}, %{{.*}}: tensor<?xf32>,
// WEIGHTS-SAME: {mhlo.weight = "bias"})

// RUN: not disc-opt %t/dense.mlir --disc-select-entry=weights=2 2>&1 | FileCheck %s --check-prefix=DYNAMIC
// DYNAMIC: error: a weight needs a static shape, but argument 2 has the type 'tensor<?xf32>'

// RUN: not disc-opt %t/dense.mlir --disc-select-entry=weights=3-4 2>&1 | FileCheck %s --check-prefix=RANGE
// RANGE: error: weight '3-4': there is no argument 4, as the entry has 4

// RUN: not disc-opt %t/dense.mlir --disc-select-entry=weights=0=w,1=w 2>&1 | FileCheck %s --check-prefix=NAME
// NAME: error: arguments 0 and 1 are both weights named "w"

// RUN: not disc-opt %t/dense.mlir --disc-select-entry=weights=0-1,1=w 2>&1 | FileCheck %s --check-prefix=TWICE
// TWICE: error: weight '1=w': argument 1 is already a weight

// RUN: not disc-opt %t/dense.mlir --disc-select-entry=weights=bias 2>&1 | FileCheck %s --check-prefix=SYNTAX
// RUN: not disc-opt %t/dense.mlir --disc-select-entry=weights=1-0 2>&1 | FileCheck %s --check-prefix=SYNTAX
// SYNTAX: expected INDEX, INDEX=NAME or FIRST-LAST

// RUN: not disc-opt %t/hoisted.mlir --disc-select-entry 2>&1 | FileCheck %s --check-prefix=PREPARED
// PREPARED: error: argument 0 has the attribute mhlo.prepared, but no initializer has such a result

// RUN: not disc-opt %t/hoisted.mlir --disc-select-entry=entry=prepare 2>&1 | FileCheck %s --check-prefix=INITIALIZER
// INITIALIZER: error: an initializer cannot be the entry

//--- hoisted.mlir
func.func @main(%w: tensor<2xf32> {mhlo.prepared = 0}) {
  return
}
func.func @prepare() attributes {mhlo.initializer} {
  return
}

//--- two.mlir
func.func @main(%flag: i1) {
  return
}
func.func @other(%flag: i1) {
  call @main(%flag) : (i1) -> ()
  return
}

//--- ambiguous.mlir
func.func @first() {
  return
}
func.func @second() {
  return
}

//--- dense.mlir
func.func private @helper()
func.func @dense(%a: tensor<2xf32>, %b: tensor<2xf32>, %x: tensor<?xf32>, %c: tensor<f32>) {
  return
}
