// A plugin's passes work as flags, before or after it, and in a pipeline.
// RUN: disc-opt %s --load-pass-plugin=%test-plugins/toy.so --disc-toy-kernels | FileCheck %s
// RUN: disc-opt %s --disc-toy-kernels --load-pass-plugin %test-plugins/toy.so | FileCheck %s
// RUN: disc-opt %s --load-pass-plugin=%test-plugins/toy.so --pass-pipeline='builtin.module(disc-toy-kernels)' | FileCheck %s

// Naming it twice loads it once.
// RUN: disc-opt %s --load-pass-plugin=%test-plugins/toy.so --load-pass-plugin=%test-plugins/toy.so --disc-toy-kernels | FileCheck %s

// CHECK: module @kernels

// RUN: not disc-opt %s --load-pass-plugin=%t.missing.so 2>&1 | FileCheck %s --check-prefix=MISSING
// RUN: not disc-compile %s --load-pass-plugin=%t.missing.so --target=abacus -o %t 2>&1 | FileCheck %s --check-prefix=MISSING
// MISSING: error: cannot load plugin '{{.*}}missing.so': No such file or directory

// RUN: not disc-opt %s --load-pass-plugin=%s 2>&1 | FileCheck %s --check-prefix=TEXT
// TEXT: error: {{.*}}loading.mlir

// RUN: not disc-opt %s --load-pass-plugin=%test-plugins/outdated.so 2>&1 | FileCheck %s --check-prefix=OUTDATED
// RUN: not disc-compile %s --load-pass-plugin=%test-plugins/outdated.so --target=abacus -o %t 2>&1 | FileCheck %s --check-prefix=OUTDATED
// OUTDATED: error: plugin '{{.*}}outdated.so' was built for DISC 0.0.0 on LLVM 1.0, but this is DISC

// RUN: not disc-opt %s --load-pass-plugin 2>&1 | FileCheck %s --check-prefix=BARE
// BARE: error: --load-pass-plugin needs a path
