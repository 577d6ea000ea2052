// DEFINE: %{opt} = disc-opt %s --load-pass-plugin=%plugins/rocdl.so
// RUN: %{opt} --disc-rocdl-pipeline=architecture=gfx942 | FileCheck %s
// RUN: %{opt} --pass-pipeline='builtin.module(disc-rocdl-pipeline{architecture=gfx942})' | FileCheck %s
// CHECK: module attributes {{.*}}disc_ral.binary = "__CLANG_OFFLOAD_BUNDLE__
// CHECK-NOT: {{mhlo\.|gpu\.module}}

// RUN: rm -rf %t && disc-compile %s --target=rocm --dump-dir=%t -o %t.disc
// RUN: %manifest %t.disc | FileCheck %s --check-prefix=MANIFEST
// RUN: %python %llvm-gpu-inputs/check_binary.py %t.disc %t | FileCheck %s --check-prefix=BARE --implicit-check-not=gfx
// MANIFEST: "architecture": "gfx90a+gfx942+gfx1100", {{.*}}"device": "rocm"
// BARE: gfx90a.hsaco matches
// BARE: gfx942.hsaco matches
// BARE: gfx1100.hsaco matches

// ABI version 3 is code object version 5. It loads with XNACK and ECC on or off.
// RUN: llvm-readelf --file-header %t/gfx942.hsaco | FileCheck %s --check-prefix=HEADER
// HEADER: OS/ABI: {{.*}}HSA
// HEADER: ABI Version: 3
// HEADER: Type: DYN
// HEADER: Flags: {{.*}}gfx942, xnack, sramecc{{$}}

// The same program gives the same bytes, though threads compile it.
// RUN: disc-compile %s --target=rocm:gfx1100+gfx942+gfx90a -o %t.again
// RUN: cmp %t.disc %t.again

// RUN: not disc-compile %s --target=rocm:gfx803 -o %t.disc 2>&1 | FileCheck %s --check-prefix=OLD
// RUN: not %{opt} --disc-rocdl-pipeline=architecture=gfx803 2>&1 | FileCheck %s --check-prefix=OLD
// OLD: unknown AMD architecture 'gfx803'; the architectures are gfx908, gfx90a,

func.func @main(%x: tensor<?xf32>) -> tensor<?xf32> {
  %y = stablehlo.negate %x : tensor<?xf32>
  return %y : tensor<?xf32>
}
