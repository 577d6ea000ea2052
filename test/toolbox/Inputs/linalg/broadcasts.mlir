!m = tensor<?x?xf32>

func.func @main(%x: !m, %row: tensor<?xf32>, %column: !m) -> (!m, !m) {
  %sum = chlo.broadcast_add %x, %row : (!m, tensor<?xf32>) -> !m
  %product = chlo.broadcast_multiply %column, %sum : (!m, !m) -> !m
  return %sum, %product : !m, !m
}
