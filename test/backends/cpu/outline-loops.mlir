// RUN: disc-opt %s --split-input-file --load-pass-plugin=%plugins/cpu.so --mhlo-import --mhlo-control-flow-to-scf=imported \
// RUN:   --mhlo-fusion --hlo-legalize-to-lhlo --lhlo-hand-over-buffers --disc-ral-inject-execution-context \
// RUN:   --disc-cpu-generate-kernels=architecture=avx2 --disc-cpu-outline-loops | FileCheck %s

// CHECK-LABEL: func.func @main
// CHECK-NOT:   scf.while
// CHECK:       disc_ral.launch {{.*}} @kernels::@sequence
// CHECK-LABEL: module @kernels
// CHECK-NEXT:  func.func @sequence
// CHECK:       memref.alloca
// CHECK:       scf.while
// CHECK-NOT:   func.func @loop
func.func @main(%x: tensor<f32>, %limit: tensor<f32>) -> tensor<f32> {
  %y = mhlo.while(%a = %x) : tensor<f32> cond {
    %goes = mhlo.compare LT, %a, %limit : (tensor<f32>, tensor<f32>) -> tensor<i1>
    mhlo.return %goes : tensor<i1>
  } do {
    %b = mhlo.add %a, %a : tensor<f32>
    mhlo.return %b : tensor<f32>
  }
  return %y : tensor<f32>
}

// -----

// The step may be worth several threads.
// CHECK-LABEL: func.func @main
// CHECK:       scf.while
// CHECK:       disc_ral.launch
// CHECK-NOT:   @sequence
func.func @main(%x: tensor<?xf32>, %goes: tensor<i1>) -> tensor<?xf32> {
  %y = mhlo.while(%a = %x) : tensor<?xf32> cond {
    mhlo.return %goes : tensor<i1>
  } do {
    %b = mhlo.add %a, %a : tensor<?xf32>
    mhlo.return %b : tensor<?xf32>
  }
  return %y : tensor<?xf32>
}
