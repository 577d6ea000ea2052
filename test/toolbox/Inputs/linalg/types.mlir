!f16 = tensor<?xf16>
!bf16 = tensor<?xbf16>
!f8 = tensor<?xf8E4M3FN>
!i4 = tensor<?xi4>
!u8 = tensor<?xui8>
!i1 = tensor<?xi1>

func.func @main(%h: !f16, %b: !bf16, %e: !f8, %n: !i4, %u: !u8, %p: !i1)
    -> (!f16, !bf16, !f8, !i4, !u8, !bf16, tensor<f16>, tensor<bf16>, tensor<i1>,
        tensor<2xui8>, tensor<3xbf16>) {
  %h2 = mhlo.multiply %h, %h : !f16
  %b2 = mhlo.add %b, %b : !bf16
  %e2 = mhlo.multiply %e, %e : !f8
  %n2 = mhlo.multiply %n, %n : !i4
  %full = mhlo.constant dense<200> : tensor<ui8>
  %u2 = mhlo.pad %u, %full, low = [1], high = [0], interior = [0]
      : (!u8, tensor<ui8>) -> !u8
  %wide = mhlo.convert %u : (!u8) -> !bf16

  // A total that stayed in f16 would lose each addend.
  %large = mhlo.constant dense<8192.0> : tensor<f16>
  %sum = mhlo.reduce(%h init: %large) applies mhlo.add across dimensions = [0]
      : (!f16, tensor<f16>) -> tensor<f16>
  %dot = mhlo.dot %b, %b : (!bf16, !bf16) -> tensor<bf16>
  %any = mhlo.dot %p, %p : (!i1, !i1) -> tensor<i1>
  %table = mhlo.constant dense<[1, 255]> : tensor<2xui8>
  %flipped = mhlo.not %table : tensor<2xui8>
  %halves = mhlo.constant dense<0.5> : tensor<3xbf16>
  %copy = mhlo.copy %halves : tensor<3xbf16>
  return %h2, %b2, %e2, %n2, %u2, %wide, %sum, %dot, %any, %flipped, %copy
      : !f16, !bf16, !f8, !i4, !u8, !bf16, tensor<f16>, tensor<bf16>, tensor<i1>,
        tensor<2xui8>, tensor<3xbf16>
}
