// The shape rules of reductions and contractions.

#include "mlir-hlo/Dialect/mhlo/ShapeContext.h"

namespace mlir::mhlo {

using hlo::Shape;

/// Whether `to` is of the same kind as `from`, and no narrower.
static bool isPromotable(Type from, Type to) {
  return isa<FloatType>(from) == isa<FloatType>(to) &&
         from.isInteger(1) == to.isInteger(1) &&
         isa<ComplexType>(from) == isa<ComplexType>(to) &&
         getBitWidth(from) <= getBitWidth(to);
}

bool checkCombiner(Region &body, ValueRange inputs, ShapeContext &context,
                   StringRef bodyLabel, StringRef resultLabel) {
  Operation &terminator = body.front().back();
  SmallVector<Type> scalars(terminator.getOperandTypes());
  auto holdsElement = [](Type scalar, Value input) {
    return isSupportedTensor(scalar) &&
           cast<ShapedType>(scalar).getRank() == 0 &&
           isPromotable(getElementTypeOrSelf(input),
                        getElementTypeOrSelf(scalar));
  };
  auto hasSameElements = [](Type scalar, Type result) {
    return getElementTypeOrSelf(scalar) == getElementTypeOrSelf(result);
  };
  // Until import renames it, a generic `stablehlo.return` is an unknown op.
  return context.check(terminator.getName().stripDialect() == "return" &&
                           llvm::equal(scalars, inputs, holdsElement) &&
                           llvm::equal(body.getArgumentTypes(),
                                       llvm::concat<Type>(scalars, scalars)),
                       {bodyLabel,
                        "a body that takes two scalars for each input and "
                        "returns one, of the input's type or a wider one"}) &&
         context.check(llvm::equal(scalars,
                                   body.getParentOp()->getResultTypes(),
                                   hasSameElements),
                       {resultLabel, "results of its body's element types"});
}

/// Gives the shape of the inputs.
template <typename Reduce>
static FailureOr<Shape> applyReduceRule(Reduce op, ArrayRef<int64_t> dims,
                                        ShapeContext &context) {
  auto isInitFor = [](Value init, Value input) {
    return init.getType() ==
           RankedTensorType::get({}, getElementTypeOrSelf(input));
  };
  if (!context.check(op.getNumResults() > 0 &&
                         op.getNumOperands() == 2 * op.getNumResults(),
                     {"C3", "an input and an initial value for each result"}) ||
      !context.check(llvm::equal(op.getInitValues(), op.getInputs(), isInitFor),
                     {"C2", "initial values of rank 0 and of the element types "
                            "of its inputs"}) ||
      !checkCombiner(op.getBody(), op.getInputs(), context, "C6", "C8"))
    return failure();
  Shape shape =
      context.requireSameShape(op.getInputs(), {"C1", "inputs of one shape"});
  context.check(areDistinctDims(std::ssize(shape), dims),
                {"C4, C5", "distinct dimensions of its inputs"});
  return shape;
}

LogicalResult ReduceOp::applyShapeRule(ShapeContext &context) {
  FailureOr<Shape> shape = applyReduceRule(*this, getDimensions(), context);
  if (failed(shape))
    return failure();
  return context.setResultShape(dropDims(*shape, getDimensions()), "C7");
}

LogicalResult CumulativeReduceOp::applyShapeRule(ShapeContext &context) {
  FailureOr<Shape> shape =
      applyReduceRule(*this, getDimensionAttr().getInt(), context);
  return failed(shape) ? failure() : context.setResultShape(*shape, "");
}

template <typename Dot>
static LogicalResult applyDotRule(Dot op, ShapeContext &context) {
  DotDimensionNumbersAttr dims = op.getDotDimensionNumbers();
  ArrayRef<int64_t> lhsBatch = dims.getLhsBatchingDimensions();
  ArrayRef<int64_t> rhsBatch = dims.getRhsBatchingDimensions();
  ArrayRef<int64_t> lhsSummed = dims.getLhsContractingDimensions();
  ArrayRef<int64_t> rhsSummed = dims.getRhsContractingDimensions();
  Shape lhs = context.getShape(op.getLhs());
  Shape rhs = context.getShape(op.getRhs());
  ArrayAttr precision = op.getPrecisionConfigAttr();
  context.check(!precision || precision.empty() || precision.size() == 2,
                {"C11", "a precision for each operand"});
  if (!context.check(lhsBatch.size() == rhsBatch.size() &&
                         lhsSummed.size() == rhsSummed.size(),
                     {"C1, C2", "dimensions that pair up"}) ||
      !context.check(areDistinctDims(std::ssize(lhs), lhsBatch, lhsSummed) &&
                         areDistinctDims(std::ssize(rhs), rhsBatch, rhsSummed),
                     {"C3-C8", "distinct dimensions of each operand"}))
    return failure();

  Shape result;
  for (auto [left, right] : llvm::zip_equal(lhsBatch, rhsBatch))
    result.push_back(context.requireEqual(lhs[left], rhs[right],
                                          {"C9", "equal batch extents"}));
  for (auto [left, right] : llvm::zip_equal(lhsSummed, rhsSummed))
    context.requireEqual(lhs[left], rhs[right],
                         {"C10", "equal contracted extents"});
  result.append(dropDims(lhs, lhsBatch, lhsSummed));
  result.append(dropDims(rhs, rhsBatch, rhsSummed));
  return context.setResultShape(result, "C12");
}

LogicalResult DotGeneralOp::applyShapeRule(ShapeContext &context) {
  if (DotAlgorithmAttr algorithm = getAlgorithmAttr())
    context.check(std::min({algorithm.getLhsComponentCount(),
                            algorithm.getRhsComponentCount(),
                            algorithm.getNumPrimitiveOperations()}) > 0,
                  {"C22-C24", "an algorithm with positive counts"});
  return applyDotRule(*this, context);
}

LogicalResult DotOp::applyShapeRule(ShapeContext &context) {
  for (Type type : getOperandTypes())
    context.check(llvm::is_contained({1, 2}, cast<ShapedType>(type).getRank()),
                  {"", "operands of rank 1 or 2"});
  return applyDotRule(*this, context);
}

} // namespace mlir::mhlo
