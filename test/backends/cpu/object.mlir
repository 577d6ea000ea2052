// RUN: rm -rf %t && mkdir %t && cd %t

// Each target has code of its own, and only the table is exported.
// RUN: disc-compile %s --emit=object --target=cpu:avx512,cpu:avx2 -o scale.o
// RUN: llvm-readelf --file-header --sections --symbols scale.o > scale.txt
// RUN: FileCheck %s --input-file=scale.txt --check-prefixes=CHECK,X86 --implicit-check-not=GLOBAL

// RUN: disc-compile %s --emit=object --target=cpu:neon -o scale.o
// RUN: llvm-readelf --file-header --sections --symbols scale.o > scale.txt
// RUN: FileCheck %s --input-file=scale.txt --check-prefixes=CHECK,ARM --implicit-check-not=GLOBAL

// CHECK:     Type: REL
// X86:       Machine: Advanced Micro Devices X86-64
// ARM:       Machine: AArch64
// X86-DAG:   .lrodata.disc PROGBITS {{[0-9a-f ]+}} Al 0 0 64
// ARM-DAG:   .lrodata.disc PROGBITS {{[0-9a-f ]+}} A 0 0 64
// CHECK-DAG: .note.GNU-stack PROGBITS {{[0-9a-f ]+$}}
// CHECK-DAG: FUNC LOCAL {{.*}} scale.0.disc_main
// CHECK-DAG: FUNC LOCAL {{.*}} scale.0.loop_0
// X86-DAG:   FUNC LOCAL {{.*}} scale.1.loop_0
// CHECK:     OBJECT GLOBAL DEFAULT {{[0-9]+}} scale_model

// No stage depends on the kind of output.
// RUN: disc-compile %s --target=cpu:neon --compile-to=host -o host.mlir
// RUN: disc-compile host.mlir --emit=object --name=scale -o resumed.o
// RUN: cmp scale.o resumed.o

// RUN: not disc-compile %s --emit=object --target=cpu:avx2,cpu:neon -o mixed.o 2>&1 \
// RUN:   | FileCheck %s --check-prefix=MIXED
// MIXED: error: an object file is for one machine, but cpu:avx2 has code for x86_64, and cpu:neon for aarch64

func.func @main(%x: tensor<3xf32>) -> tensor<3xf32> {
  %factors = stablehlo.constant dense<[1.0, 2.0, 3.0]> : tensor<3xf32>
  %y = stablehlo.multiply %x, %factors : tensor<3xf32>
  return %y : tensor<3xf32>
}
