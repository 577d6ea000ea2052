// RUN: disc-opt %s --disc-ral-lower-to-llvm | FileCheck %s

// Equal sites are one entry. A library call gets its site from its location.
// CHECK:       disc_ral.sites = [{flops = "2 s0 *", source = "a.py:1"}, {source = "b.py:7"}]
// CHECK-LABEL: func.func @main(
// CHECK-SAME:    %[[CONTEXT:[^:]*]]: !llvm.ptr
// CHECK:         %[[SITE:.*]] = llvm.getelementptr %[[CONTEXT]][24]
// CHECK-NEXT:    llvm.store %{{.*}}, %[[SITE]]
// CHECK:         llvm.call
module @kernels attributes {disc_ral.binary = "code"} {
  func.func private @k()
}

func.func @main(%context: !disc_ral.context, %n: index, %a: memref<4xf32, #disc_ral.host>) {
  disc_ral.launch %context, @kernels::@k grid(%n) block(%n) scratch(%n) scalars(%n)
      {disc_ral.site = {flops = "2 s0 *", source = "a.py:1"}}
  disc_ral.launch %context, @kernels::@k grid(%n) block(%n) scratch(%n) scalars(%n)
      {disc_ral.site = {flops = "2 s0 *", source = "a.py:1"}}
  disc_ral.call %context, <"library", "function", {}>
      ins() outs(%a : memref<4xf32, #disc_ral.host>) loc("name"("/folder/b.py":7:3))
  return
}
