// DEFINE: %{opt} = disc-opt %s --load-pass-plugin=%plugins/nvvm.so
// RUN: %{opt} --disc-nvvm-pipeline=architecture=sm_80 | FileCheck %s
// RUN: %{opt} --pass-pipeline='builtin.module(disc-nvvm-pipeline{architecture=sm_80})' | FileCheck %s
// CHECK: module attributes {{.*}}disc_ral.binary = "P\EDU\BA
// CHECK-NOT: {{mhlo\.|gpu\.module}}

// RUN: rm -rf %t && disc-compile %s --target=cuda --dump-dir=%t -o %t.disc
// RUN: %manifest %t.disc | FileCheck %s --check-prefix=MANIFEST
// RUN: %python %llvm-gpu-inputs/check_binary.py %t.disc %t | FileCheck %s --check-prefix=BARE --implicit-check-not=sm_
// MANIFEST: "architecture": "sm_80+sm_90+sm_100+sm_120", {{.*}}"device": "cuda"
// BARE: sm_80.cubin matches
// BARE: sm_90.cubin matches
// BARE: sm_100.cubin matches
// BARE: sm_120.cubin matches
// BARE: sm_80.ptx matches

// The same program gives the same bytes, though ptxas works on temporary files.
// RUN: disc-compile %s --target=cuda:sm_120+sm_100+sm_90+sm_80+sm_90 -o %t.again
// RUN: cmp %t.disc %t.again

// RUN: rm -rf %t && disc-compile %s --target=cuda:sm_90 --dump-dir=%t -o %t.disc
// RUN: %python %llvm-gpu-inputs/check_binary.py %t.disc %t | FileCheck %s --check-prefix=ONE --implicit-check-not=sm_
// RUN: cmp %t/kernels.ptx %t/sm_80.ptx
// ONE: sm_90.cubin matches
// ONE: sm_80.ptx matches

// RUN: not disc-compile %s --target=cuda:sm_70 -o %t.disc 2>&1 | FileCheck %s --check-prefix=OLD
// RUN: not %{opt} --disc-nvvm-pipeline=architecture=sm_80+sm_70 2>&1 | FileCheck %s --check-prefix=OLD
// OLD: unknown NVIDIA architecture 'sm_70'; the architectures are sm_80, sm_86,

func.func @main(%x: tensor<?xf32>) -> tensor<?xf32> {
  %y = stablehlo.negate %x : tensor<?xf32>
  return %y : tensor<?xf32>
}
