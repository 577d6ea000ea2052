// The shape rules of elementwise ops.

#include "mlir-hlo/Dialect/mhlo/ShapeContext.h"

namespace mlir::mhlo {

static LogicalResult applySameShapeRule(ValueRange operands, StringRef label,
                                        ShapeContext &context) {
  return context.setResultShape(
      context.requireSameShape(operands, {label, "operands of one shape"}),
      label);
}

/// Requires `operand` to be a scalar or to have `shape`, which it may simplify.
static void requireScalarOrShape(Value operand, hlo::Shape &shape,
                                 const Constraint &constraint,
                                 ShapeContext &context) {
  hlo::Shape own = context.getShape(operand);
  if (!own.empty() && context.check(own.size() == shape.size(), constraint))
    for (auto [extent, other] : llvm::zip_equal(shape, own))
      extent = context.requireEqual(extent, other, constraint);
}

LogicalResult applyElementwiseRule(Operation *op, ShapeContext &context,
                                   StringRef label) {
  return applySameShapeRule(op->getOperands(), label, context);
}

LogicalResult applySameTypeRule(Operation *op, ShapeContext &context,
                                StringRef label) {
  for (Type type : op->getOperandTypes())
    context.check(getElementTypeOrSelf(type) ==
                      getElementTypeOrSelf(op->getResult(0)),
                  {label, "operands and a result of one element type"});
  return applyElementwiseRule(op, context, label);
}

static LogicalResult applyRealValuedRule(Operation *op, ShapeContext &context) {
  context.check(getElementTypeOrSelf(op->getResult(0)) ==
                    getPartType(getElementTypeOrSelf(op->getOperand(0))),
                {"C2", "a result of the real type of its operand"});
  return applyElementwiseRule(op, context, "C1");
}

LogicalResult AbsOp::applyShapeRule(ShapeContext &context) {
  return applyRealValuedRule(*this, context);
}

LogicalResult RealOp::applyShapeRule(ShapeContext &context) {
  return applyRealValuedRule(*this, context);
}

LogicalResult ImagOp::applyShapeRule(ShapeContext &context) {
  return applyRealValuedRule(*this, context);
}

LogicalResult ComplexOp::applyShapeRule(ShapeContext &context) {
  Type part = getElementTypeOrSelf(getLhs());
  context.check(part == getElementTypeOrSelf(getRhs()),
                {"C1", "operands of one element type"});
  context.check(part == getPartType(getType().getElementType()),
                {"C3", "a result whose parts have the type of its operands"});
  return context.setResultShape(
      context.requireSameShape(getOperands(), {"C1", "operands of one shape"}),
      "C2");
}

LogicalResult ReducePrecisionOp::applyShapeRule(ShapeContext &context) {
  context.check(getExponentBitsAttr().getInt() >= 1,
                {"C2", "at least one exponent bit"});
  context.check(getMantissaBitsAttr().getInt() >= 0,
                {"C3", "a number of mantissa bits that is not negative"});
  return applySameTypeRule(*this, context, "C1");
}

LogicalResult BitcastConvertOp::applyShapeRule(ShapeContext &context) {
  Type from = getElementTypeOrSelf(getOperand());
  Type to = getType().getElementType();
  context.check(isa<ComplexType>(from) == isa<ComplexType>(to),
                {"C2", "two complex types, or none"});
  int64_t fromBits = getBitWidth(from), toBits = getBitWidth(to);
  if (!context.check(fromBits == toBits || !hasUnrankedTensors(*this),
                     {"", "ranked tensors, to change the width"}))
    return failure();
  hlo::Shape shape = context.getShape(getOperand());
  Constraint fills{"C1",
                   "a last dimension that fills an element of its result"};
  if (fromBits > toBits)
    shape.push_back(fromBits / toBits);
  else if (fromBits < toBits && context.check(!shape.empty(), fills))
    context.requireEqual(shape.pop_back_val(), toBits / fromBits, fills);
  return context.setResultShape(shape, "C1");
}

static bool suits(ComparisonType order, Type element) {
  if (order == ComparisonType::NOTYPE)
    return true;
  if (isa<ComplexType>(element))
    return order == ComparisonType::FLOAT;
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
  hlo::Shape shape = context.requireSameShape({getOnTrue(), getOnFalse()},
                                              {"C2", "operands of one shape"});
  requireScalarOrShape(
      getPred(), shape,
      {"C1", "a predicate of rank 0 or of its operands' shape"}, context);
  return context.setResultShape(shape, "C2");
}

LogicalResult ClampOp::applyShapeRule(ShapeContext &context) {
  hlo::Shape shape = context.getShape(getOperand());
  requireScalarOrShape(getMin(), shape,
                       {"C1", "a minimum of rank 0 or of its operand's shape"},
                       context);
  requireScalarOrShape(getMax(), shape,
                       {"C2", "a maximum of rank 0 or of its operand's shape"},
                       context);
  return context.setResultShape(shape, "C4");
}

} // namespace mlir::mhlo
