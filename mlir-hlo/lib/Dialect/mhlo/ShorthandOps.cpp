// The verifiers of ops that import replaces before it infers shapes. Extents
// that only a call gives are checked by the ops that take their place.

#include "mlir-hlo/Dialect/mhlo/HloOps.h"

namespace mlir::mhlo {

static LogicalResult checkResultShape(Operation *op, ArrayRef<int64_t> sizes) {
  auto type = cast<ShapedType>(op->getResult(0).getType());
  if (failed(verifyCompatibleShape(sizes, type.getShape())))
    return op->emitOpError("needs the result shape that its operands imply");
  return success();
}

LogicalResult BroadcastOp::verify() {
  SmallVector<int64_t> sizes(getBroadcastSizes());
  if (llvm::any_of(sizes, [](int64_t size) { return size < 0; }))
    return emitOpError("needs sizes that are not negative");
  llvm::append_range(sizes, getOperand().getType().getShape());
  return checkResultShape(*this, sizes);
}

LogicalResult TorchIndexSelectOp::verify() {
  ArrayRef<int64_t> operand = getOperand().getType().getShape();
  ArrayRef<int64_t> index = getIndex().getType().getShape();
  // A negative number counts from the end.
  int64_t dim = getDimAttr().getInt(), batch = getBatchDimsAttr().getInt();
  dim += dim < 0 ? std::ssize(operand) : 0;
  batch += batch < 0 ? std::ssize(index) : 0;
  if (batch < 0 || batch > std::min(dim, std::ssize(index)) ||
      dim >= std::ssize(operand))
    return emitOpError("needs a dimension of its operand after the batch");
  if (failed(verifyCompatibleShape(operand.take_front(batch),
                                   index.take_front(batch))))
    return emitOpError("needs equal batch extents");
  SmallVector<int64_t> sizes(operand.take_front(dim));
  llvm::append_range(sizes, index.drop_front(batch));
  llvm::append_range(sizes, operand.drop_front(dim + 1));
  return checkResultShape(*this, sizes);
}

LogicalResult BitcastOp::verify() {
  RankedTensorType from = getOperand().getType(), to = getType();
  if (!from.hasStaticShape() || !to.hasStaticShape() ||
      from.getNumElements() != to.getNumElements() ||
      getBitWidth(from.getElementType()) != getBitWidth(to.getElementType()))
    return emitOpError(
        "needs static types with as many elements, of one width");
  return success();
}

LogicalResult SetDimensionSizeOp::verify() {
  if (getSize().getType().getRank() != 0)
    return emitOpError("needs a size of rank 0");
  SmallVector<int64_t> sizes(getOperand().getType().getShape());
  if (getDimension() >= sizes.size())
    return emitOpError("needs a dimension of its operand");
  sizes[getDimension()] = ShapedType::kDynamic;
  return checkResultShape(*this, sizes);
}

} // namespace mlir::mhlo
