// out = tanh(x @ w + bias), written on buffers.
func.func @main(%x: memref<?x?xf32>, %w: memref<?x?xf32>, %bias: memref<?xf32>,
                %out: memref<?x?xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %rows = memref.dim %x, %c0 : memref<?x?xf32>
  %columns = memref.dim %w, %c1 : memref<?x?xf32>
  %sum = memref.alloc(%rows, %columns) : memref<?x?xf32>
  lmhlo.dot ins(%x, %w : memref<?x?xf32>, memref<?x?xf32>)
      outs(%sum : memref<?x?xf32>)

  // With a stride of 0, every row is the bias.
  %biases = memref.reinterpret_cast %bias
      to offset: [0], sizes: [%rows, %columns], strides: [0, 1]
      : memref<?xf32> to memref<?x?xf32, strided<[0, 1]>>
  lmhlo.add ins(%sum, %biases : memref<?x?xf32>, memref<?x?xf32, strided<[0, 1]>>)
      outs(%sum : memref<?x?xf32>)
  lmhlo.tanh ins(%sum : memref<?x?xf32>) outs(%out : memref<?x?xf32>)
  memref.dealloc %sum : memref<?x?xf32>
  return
}
