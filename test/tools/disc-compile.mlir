// DEFINE: %{compile} = disc-compile --load-pass-plugin=%test-plugins/toy.so --weight=1=scale

// RUN: %{compile} %s --target=abacus,abacus:aarch64 -o %t.disc
// RUN: %manifest %t.disc | FileCheck %s --match-full-lines

// CHECK:      version 1
// CHECK-NEXT: input {"name": "rows", "shape": [-1, 2], "type": "f32"}
// CHECK-NEXT: weight {"name": "scale", "shape": [], "type": "bf16"}
// CHECK-NEXT: output {"name": "", "shape": [-1, 2], "type": "f32"}
// CHECK-NEXT: output {"name": "flags", "shape": [3], "type": "i1"}
// CHECK-NEXT: output {"name": "", "shape": [3], "type": "ui8"}
// CHECK-NEXT: output {"name": "", "shape": [], "type": "bf16"}

// The targets share the kernels' blob, as it is the same.
// CHECK-NEXT: target {"architecture": "x86_64", "calls": [], "device": "abacus", {{.*}}"machine": "x86_64"}, "kernels": {"binary": {{\[}}[[BINARY:[0-9]+]], 3], "names": ["toy_0"]}}
// CHECK-NEXT: target {"architecture": "aarch64", "calls": [], "device": "abacus", {{.*}}"machine": "aarch64"}, "kernels": {"binary": {{\[}}[[BINARY]], 3], "names": ["toy_0"]}}

// An i1 takes a byte, and equal bytes are stored once.
// CHECK-NEXT: constant at [[OFFSET:[0-9]+]] 010001
// CHECK-NEXT: constant at [[OFFSET]] 010001
// CHECK-NOT:  {{.}}

// Standard input works, and the same program gives the same bytes.
// RUN: %{compile} --target=abacus --target=abacus:aarch64 -o %t.piped.disc < %s
// RUN: cmp %t.disc %t.piped.disc

// RUN: rm -rf %t.dump
// RUN: %{compile} %s --target=abacus --dump-dir=%t.dump -o %t.disc
// RUN: ls %t.dump | FileCheck %s --check-prefix=DUMP
// DUMP:      00-entry.mlir
// DUMP-NEXT: 01-imported.mlir
// DUMP-NEXT: 02-fused.mlir
// DUMP-NEXT: 03-bufferized.mlir
// DUMP-NEXT: 04-placed.mlir
// DUMP-NEXT: 05-kernels.mlir
// DUMP-NEXT: 06-planned.mlir
// DUMP-NEXT: 07-binary.mlir
// DUMP-NEXT: 08-host.mlir
// DUMP-NEXT: host.ll
// DUMP-NEXT: host.s

// A dump can be read back.
// RUN: disc-opt %t.dump/05-kernels.mlir --disc-ral-plan-memory --disc-ral-host-pipeline | FileCheck %s --check-prefix=RESUMED
// RESUMED: llvm.func @disc_main

// Several targets get a folder each.
// RUN: %{compile} %s --target=abacus,abacus:aarch64 --dump-dir=%t.dump -o %t.disc
// RUN: FileCheck %s --check-prefix=ARM < %t.dump/abacus-aarch64/host.s
// ARM: disc_main:
// ARM: blr

func.func @model(%x: tensor<?x2xf32> loc("rows"), %w: tensor<bf16>)
    -> (tensor<?x2xf32>, tensor<3xi1> {jax.result_info = "flags"}, tensor<3xui8>, tensor<bf16>) {
  %y = stablehlo.tanh %x : tensor<?x2xf32>
  %flags = stablehlo.constant dense<[true, false, true]> : tensor<3xi1>
  %bytes = stablehlo.constant dense<[1, 0, 1]> : tensor<3xui8>
  return %y, %flags, %bytes, %w : tensor<?x2xf32>, tensor<3xi1>, tensor<3xui8>, tensor<bf16>
}
