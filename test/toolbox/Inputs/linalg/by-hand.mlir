// Adds a bias to each row through a view with a stride of 0, and subtracts the row's maximum.

!m = memref<?x?xf32>
!v = memref<?xf32>
!rows = memref<?x?xf32, strided<[0, 1]>>

func.func @main(%x: !m, %bias: !v) -> (!m, !v, !m) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %m = memref.dim %x, %c0 : !m
  %n = memref.dim %x, %c1 : !m
  %biases = memref.reinterpret_cast %bias to offset: [0], sizes: [%m, %n], strides: [0, 1]
      : !v to !rows
  %sum = memref.alloc(%m, %n) : !m
  lmhlo.fusion {
    lmhlo.add ins(%x, %biases : !m, !rows) outs(%sum : !m)
    lmhlo.tanh ins(%sum : !m) outs(%sum : !m)
  }

  %lowest = memref.alloca() : memref<f32>
  lmhlo.constant ins() outs(%lowest : memref<f32>) {value = dense<-2.0> : tensor<f32>}
  %tops = memref.alloc(%m) : !v
  lmhlo.reduce ins(%sum, %lowest : !m, memref<f32>) outs(%tops : !v)
      attributes {dimensions = array<i64: 1>} {
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %c = mhlo.maximum %a, %b : tensor<f32>
    mhlo.return %c : tensor<f32>
  }

  %y = memref.alloc(%m, %n) : !m
  lmhlo.fusion loop ins(%sum, %tops : !m, !v) outs(%y : !m) symbols(%m, %n) {
  ^bb0(%p: tensor<?x?xf32, #mhlo.shape<[s0, s1]>>, %q: tensor<?xf32, #mhlo.shape<[s0]>>):
    %r = mhlo.broadcast_in_dim %q, dims = [0]
        : (tensor<?xf32, #mhlo.shape<[s0]>>) -> tensor<?x?xf32, #mhlo.shape<[s0, s1]>>
    %s = mhlo.subtract %p, %r : tensor<?x?xf32, #mhlo.shape<[s0, s1]>>
    mhlo.return %s : tensor<?x?xf32, #mhlo.shape<[s0, s1]>>
  }
  memref.dealloc %sum : !m

  // These take their shapes from their outputs.
  %spread = memref.alloc(%m, %n) : !m
  lmhlo.broadcast_in_dim ins(%tops : !v) outs(%spread : !m) {broadcast_dimensions = array<i64: 0>}
  %turned = memref.alloc(%n, %m) : !m
  lmhlo.reshape ins(%spread : !m) outs(%turned : !m)
  return %y, %tops, %turned : !m, !v, !m
}
