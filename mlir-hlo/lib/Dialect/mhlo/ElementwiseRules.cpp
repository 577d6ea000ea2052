// The shape rules of elementwise ops.

#include "mlir-hlo/Dialect/mhlo/ShapeContext.h"

namespace mlir::mhlo {

static LogicalResult applySameShapeRule(ValueRange operands, StringRef label,
                                        ShapeContext &context) {
  return context.setResultShape(
      context.requireSameShape(operands, {label, "operands of one shape"}),
      label);
}

/// Gives `operands` and then those of `mayBeScalars` that are not scalars.
static SmallVector<Value> skipScalars(SmallVector<Value> operands,
                                      ValueRange mayBeScalars) {
  for (Value operand : mayBeScalars)
    if (cast<ShapedType>(operand.getType()).getRank() != 0)
      operands.push_back(operand);
  return operands;
}

LogicalResult applyElementwiseRule(Operation *op, ShapeContext &context) {
  return applySameShapeRule(op->getOperands(), "C1", context);
}

LogicalResult BitcastConvertOp::applyShapeRule(ShapeContext &context) {
  if (getOperand().getType().getElementTypeBitWidth() !=
      getType().getElementTypeBitWidth())
    return emitOpError("is not supported between types of different widths");
  return applyElementwiseRule(*this, context);
}

static bool suits(ComparisonType order, Type element) {
  if (order == ComparisonType::NOTYPE)
    return true;
  if (isa<FloatType>(element))
    return order == ComparisonType::FLOAT ||
           order == ComparisonType::TOTALORDER;
  if (element.isUnsignedInteger() || element.isInteger(1))
    return order == ComparisonType::UNSIGNED;
  return order == ComparisonType::SIGNED;
}

LogicalResult CompareOp::applyShapeRule(ShapeContext &context) {
  context.check(suits(getCompareType().value_or(ComparisonType::NOTYPE),
                      getLhs().getType().getElementType()),
                {"C3", "a comparison type that suits the element type"});
  return applySameShapeRule(getOperands(), "C2", context);
}

LogicalResult SelectOp::applyShapeRule(ShapeContext &context) {
  return applySameShapeRule(skipScalars({getOnTrue(), getOnFalse()}, getPred()),
                            "C1, C2", context);
}

LogicalResult ClampOp::applyShapeRule(ShapeContext &context) {
  return applySameShapeRule(skipScalars({getOperand()}, {getMin(), getMax()}),
                            "C1, C2, C4", context);
}

} // namespace mlir::mhlo
