// RUN: disc-opt %s --load-pass-plugin=%plugins/cpu.so --disc-cpu-pipeline=architecture=avx2 | FileCheck %s
// CHECK: module attributes {{.*}}disc_ral.binary = "\7FELF
// CHECK-NOT: mhlo.

// RUN: rm -rf %t && disc-compile %s --target=cpu:avx512,cpu:avx2,cpu:neon --dump-dir=%t -o %t.disc

// Each architecture uses its widest registers, and fuses the multiply and add.
// RUN: FileCheck %s --input-file=%t/cpu-avx512/kernels-avx512.s --check-prefix=AVX512
// RUN: FileCheck %s --input-file=%t/cpu-avx2/kernels-avx2.s --check-prefix=AVX2 --implicit-check-not=zmm
// RUN: FileCheck %s --input-file=%t/cpu-neon/kernels-neon.s --check-prefix=NEON
// AVX512: vfmadd{{.*}}zmm
// AVX2: vfmadd{{.*}}ymm
// NEON: fmla {{.*}}.4s

// The math is DISC's own: a kernel calls nothing, so it needs no libm.
// RUN: cat %t/*/kernels-*.s | FileCheck %s --check-prefix=CALLS
// CALLS-NOT: {{^[[:space:]]+(callq?|bl)[[:space:]]|@PLT|@GOT|:got:}}

// RUN: not disc-compile %s --target=cpu:z80 -o %t.disc 2>&1 | FileCheck %s --check-prefix=ARCHITECTURE
// RUN: not disc-opt %s --load-pass-plugin=%plugins/cpu.so --disc-cpu-pipeline=architecture=z80 2>&1 | FileCheck %s --check-prefix=ARCHITECTURE
// ARCHITECTURE: unknown CPU architecture 'z80'; the architectures are avx512, avx2, neon

func.func @main(%x: tensor<?xf32>, %y: tensor<?xf32>) -> tensor<?xf32> {
  %0 = stablehlo.multiply %x, %y : tensor<?xf32>
  %1 = stablehlo.add %0, %y : tensor<?xf32>
  %2 = stablehlo.exponential %1 : tensor<?xf32>
  %3 = stablehlo.log %2 : tensor<?xf32>
  %4 = stablehlo.tanh %3 : tensor<?xf32>
  %5 = stablehlo.sine %4 : tensor<?xf32>
  %6 = stablehlo.power %5, %y : tensor<?xf32>
  %7 = stablehlo.remainder %6, %y : tensor<?xf32>
  %8 = stablehlo.round_nearest_afz %7 : tensor<?xf32>
  return %8 : tensor<?xf32>
}
