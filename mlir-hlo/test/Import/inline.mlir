// RUN: mlir-hlo-opt %s --mhlo-inline --split-input-file --verify-diagnostics | FileCheck %s

// CHECK-LABEL: @main
// CHECK-SAME: (%[[X:.*]]: tensor<?xf32>)
// CHECK-NEXT: %[[SQUARE:.*]] = mhlo.multiply %[[X]], %[[X]]
// CHECK-NEXT: %[[ERF:.*]] = mhlo.erf %[[SQUARE]]
// CHECK-NEXT: return %[[ERF]]
// CHECK-NOT: func.func
func.func @main(%x: tensor<?xf32>) -> tensor<?xf32> {
  %0 = call @outer(%x) : (tensor<?xf32>) -> tensor<?xf32>
  %1 = mhlo.composite "chlo.erf" %0 {decomposition = @square} : (tensor<?xf32>) -> tensor<?xf32>
  return %1 : tensor<?xf32>
}
func.func private @outer(%x: tensor<?xf32>) -> tensor<?xf32> {
  %0 = mhlo.composite "my.square" %x {decomposition = @square} : (tensor<?xf32>) -> tensor<?xf32>
  return %0 : tensor<?xf32>
}
func.func private @square(%x: tensor<?xf32>) -> tensor<?xf32> {
  %0 = mhlo.multiply %x, %x : tensor<?xf32>
  mhlo.return %0 : tensor<?xf32>
}

// -----

// expected-error @+1 {{the function 'forever' is recursive}}
func.func @forever() {
  call @forever() : () -> ()
  return
}

// -----

func.func private @elsewhere()
func.func @external() {
  // expected-error @+1 {{the function 'elsewhere' has no body}}
  call @elsewhere() : () -> ()
  return
}

// -----

func.func @wrong_results() -> tensor<f32> {
  // expected-error @+1 {{needs the result types of its function}}
  mhlo.return
}
