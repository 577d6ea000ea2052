#include "mlir-hlo/Dialect/lmhlo/RowMajor.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"

namespace mlir::lmhlo {

hlo::Shape getRowMajorStrides(ArrayRef<hlo::Expr> shape) {
  hlo::Shape strides;
  for (size_t dim : llvm::seq(shape.size()))
    strides.push_back(hlo::product(shape.drop_front(dim + 1)));
  return strides;
}

Value emitReshapeView(OpBuilder &builder, Location loc, Value buffer,
                      ArrayRef<hlo::Expr> shape,
                      function_ref<OpFoldResult(const hlo::Expr &)> emit) {
  SmallVector<OpFoldResult> sizes = llvm::map_to_vector(shape, emit);
  SmallVector<OpFoldResult> strides =
      llvm::map_to_vector(getRowMajorStrides(shape), emit);
  SmallVector<int64_t> extents = decomposeMixedValues(sizes).first;
  MemRefType type = MemRefType::Builder(cast<MemRefType>(buffer.getType()))
                        .setShape(extents)
                        .setLayout({});
  return memref::ReinterpretCastOp::create(
      builder, loc, type, buffer, builder.getIndexAttr(0), sizes, strides);
}

} // namespace mlir::lmhlo
