// The constraints of sorts and of top-k.

#include "mlir-hlo/Dialect/mhlo/ShapeContext.h"
#include "mlir-hlo/Dialect/mhlo/Shapes.h"

namespace mlir::mhlo {

using hlo::Shape;

static bool isComparatorOf(Region &body, ValueRange inputs) {
  SmallVector<Type> scalars;
  for (Value input : inputs)
    scalars.append(2, RankedTensorType::get({}, getElementTypeOrSelf(input)));
  Type truth =
      RankedTensorType::get({}, IntegerType::get(body.getContext(), 1));
  Operation &terminator = body.front().back();
  // Until import renames it, a generic `stablehlo.return` is an unknown op.
  return terminator.getName().stripDialect() == "return" &&
         llvm::equal(terminator.getOperandTypes(), ArrayRef(truth)) &&
         llvm::equal(body.getArgumentTypes(), scalars);
}

/// Gives the shape of the operands of `op`, which sorts them along `dim`.
static FailureOr<Shape> checkSorted(Operation *op, int64_t dim,
                                    ShapeContext &context) {
  if (!context.check(op->getNumOperands() > 0, {"C1", "at least one input"}))
    return failure();
  Shape shape = context.requireSameShape(op->getOperands(),
                                         {"C3", "inputs of one shape"});
  int64_t rank = std::ssize(shape);
  if (!context.check(-rank <= dim && dim < rank,
                     {"C4", "a dimension of its inputs"}) ||
      !context.check(isComparatorOf(op->getRegion(0), op->getOperands()),
                     {"C5", "a comparator that takes two scalars of each "
                            "input, and returns one i1"}))
    return failure();
  // Positions have 32 bits.
  context.requireAtMost(shape[(dim + rank) % rank], INT32_MAX,
                        {"", "fewer than 2^31 elements along its dimension"});
  return shape;
}

LogicalResult SortOp::applyShapeRule(ShapeContext &context) {
  FailureOr<Shape> shape =
      checkSorted(*this, static_cast<int64_t>(getDimension()), context);
  auto hasSameElements = [](Value input, Value result) {
    return getElementTypeOrSelf(input) == getElementTypeOrSelf(result);
  };
  if (failed(shape) ||
      !context.check(llvm::equal(getInputs(), getResults(), hasSameElements),
                     {"C2", "a result of the type of each input"}))
    return failure();
  return context.setResultShape(*shape, "C2, C3");
}

LogicalResult ArgsortOp::applyShapeRule(ShapeContext &context) {
  FailureOr<Shape> shape = checkSorted(*this, -1, context);
  if (failed(shape) ||
      !context.check(hlo::hasShape(getType()) && getType().getRank() > 0,
                     {"", "a result type that says how many are wanted"}))
    return failure();
  hlo::Expr count = hlo::getShape(getType()).back();
  context.requireAtMost(count, shape->back(),
                        {"", "no more results than elements in a row"});
  shape->back() = count;
  return context.setResultShape(*shape, "");
}

LogicalResult TopKOp::verifyLike(Operation *op, int64_t k) {
  auto operand = cast<RankedTensorType>(op->getOperand(0).getType());
  SmallVector<int64_t> sizes(operand.getShape());
  if (sizes.empty())
    return op->emitOpError("needs an operand of rank 1 or more");
  if (k < 0 || (ShapedType::isStatic(sizes.back()) && k > sizes.back()))
    return op->emitOpError("needs a k from 0 to the last extent, but got ")
           << k;
  if (getElementTypeOrSelf(op->getResult(0)) != operand.getElementType())
    return op->emitOpError("needs values of its operand's element type");
  sizes.back() = k;
  for (Type type : op->getResultTypes())
    if (failed(verifyCompatibleShape(sizes, cast<ShapedType>(type).getShape())))
      return op->emitOpError("needs the result shape that its operands imply");
  return success();
}

LogicalResult TopKOp::verify() {
  return verifyLike(*this, getKAttr().getInt());
}

} // namespace mlir::mhlo
