// The verifiers of the ops that make random numbers.

#include "mlir-hlo/Dialect/mhlo/ShapeContext.h"

namespace mlir::mhlo {

LogicalResult RngBitGeneratorOp::verify() {
  RankedTensorType state = getInitialState().getType();
  if (state.getRank() != 1)
    return emitOpError("needs a state of rank 1 (I2)");
  if (state != getOutputState().getType())
    return emitOpError("needs to give a state of the type that it takes (C1)");
  int64_t words = state.getDimSize(0);
  if (getRngAlgorithm() == RngAlgorithm::THREE_FRY && words != 2)
    return emitOpError("needs a state of 2 words for THREE_FRY (C2)");
  if (words != 2 && words != 3)
    return emitOpError("needs a state of 2 or 3 words (C2)");
  return success();
}

LogicalResult RngOp::verify() {
  if (getA().getType().getRank() != 0 || getB().getType().getRank() != 0)
    return emitOpError("needs parameters of rank 0 (I1, I2)");
  Type element = getType().getElementType();
  if (getElementTypeOrSelf(getA()) != element ||
      getElementTypeOrSelf(getB()) != element)
    return emitOpError("needs parameters of its result's element type (C1)");
  if (getRngDistribution() == RngDistribution::NORMAL &&
      !isa<FloatType>(element))
    return emitOpError("needs floats for a NORMAL distribution (C2)");
  auto agrees = [](const hlo::Expr &extent, int64_t size) {
    return ShapedType::isDynamic(size) || extent == size;
  };
  std::optional<hlo::Shape> shape = getConstantElements(getShape());
  if (getShape().getType().getDimSize(0) != getType().getRank() ||
      (shape && !std::ranges::equal(*shape, getType().getShape(), agrees)))
    return emitOpError("needs a result of the shape that it is given (C3)");
  return success();
}

LogicalResult StochasticConvertOp::verify() {
  if (getOperand().getType().getElementTypeBitWidth() !=
      getRandom().getType().getElementTypeBitWidth())
    return emitOpError("needs random numbers as wide as its operand");
  return success();
}

} // namespace mlir::mhlo
