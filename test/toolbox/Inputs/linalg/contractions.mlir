!v = tensor<?xf32>
!m = tensor<?x?xf32>
!bytes = tensor<?x?xi8>

func.func @main(%a: !m, %b: !m, %v: !v, %x: tensor<2x?x?x3xf16>, %y: tensor<3x2x4x?xf16>,
                %q: !bytes)
    -> (!m, !v, tensor<2x?x4xf16>, !m, tensor<?x?xi32>) {
  %matrix = mhlo.dot %a, %b : (!m, !m) -> !m
  %vector = mhlo.dot %a, %v : (!m, !v) -> !v
  %batched = mhlo.dot_general %x, %y, batching_dims = [0] x [1],
      contracting_dims = [3, 1] x [0, 3]
      : (tensor<2x?x?x3xf16>, tensor<3x2x4x?xf16>) -> tensor<2x?x4xf16>
  %outer = mhlo.dot_general %v, %vector, contracting_dims = [] x [] : (!v, !v) -> !m
  %wide = mhlo.dot_general %q, %q, contracting_dims = [1] x [1]
      : (!bytes, !bytes) -> tensor<?x?xi32>
  return %matrix, %vector, %batched, %outer, %wide
      : !m, !v, tensor<2x?x4xf16>, !m, tensor<?x?xi32>
}
