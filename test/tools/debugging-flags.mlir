// DEFINE: %{compile} = disc-compile --load-pass-plugin=%test-plugins/toy.so --target=abacus %s

// RUN: %{compile} -o %t.disc --mlir-print-ir-after=mhlo-fusion --mlir-print-debuginfo --mlir-print-local-scope 2>&1 | FileCheck %s --check-prefix=PRINT
// PRINT:     IR Dump After {{.*}}(mhlo-fusion)
// PRINT:     mhlo.fusion loop
// PRINT:     mhlo.tanh {{.*}} loc("{{.*}}debugging-flags.mlir":
// PRINT-NOT: IR Dump

// There is one report for all stages.
// RUN: %{compile} -o %t.timed.disc --mlir-timing 2>&1 | FileCheck %s --check-prefix=TIME
// RUN: cmp %t.disc %t.timed.disc
// TIME:     Execution time report
// TIME:     parsing
// TIME:     fused
// TIME:       FusionPass
// TIME:     host object
// TIME-NOT: Execution time report

// RUN: disc-compile --help | FileCheck %s --check-prefix=HELP
// HELP: --compile-to
// HELP: --mlir-pass-pipeline-crash-reproducer

func.func @main(%x: tensor<?xf32>) -> tensor<?xf32> {
  %y = stablehlo.tanh %x : tensor<?xf32>
  return %y : tensor<?xf32>
}
