// The only backend that is loaded is the default. Of two, neither is.
// RUN: disc-compile %s -o %t.default && disc-compile %s --target=cpu -o %t.named
// RUN: cmp %t.default %t.named

// RUN: not disc-compile %s --load-pass-plugin=%test-plugins/toy.so -o %t 2>&1 | FileCheck %s
// CHECK: disc-compile: error: name a target with --target; the targets are: abacus, cpu

func.func @main(%x: tensor<?xf32>) -> tensor<?xf32> {
  return %x : tensor<?xf32>
}
