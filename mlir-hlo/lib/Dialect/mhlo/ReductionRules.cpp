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

bool isInitFor(Value init, Value input) {
  return init.getType() ==
         RankedTensorType::get({}, getElementTypeOrSelf(input));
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
  context.checkInRange(dims, std::ssize(shape),
                       {"C4", "dimensions of its inputs"});
  context.checkDistinct(dims, {}, {"C5", "distinct dimensions"});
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

static bool checkPairs(DotDimensionNumbersAttr dims, int64_t lhsRank,
                       int64_t rhsRank, ShapeContext &context) {
  ArrayRef<int64_t> lhsBatch = dims.getLhsBatchingDimensions();
  ArrayRef<int64_t> rhsBatch = dims.getRhsBatchingDimensions();
  ArrayRef<int64_t> lhsSummed = dims.getLhsContractingDimensions();
  ArrayRef<int64_t> rhsSummed = dims.getRhsContractingDimensions();
  return context.check(lhsBatch.size() == rhsBatch.size(),
                       {"C1", "batching dimensions that pair up"}) &&
         context.check(lhsSummed.size() == rhsSummed.size(),
                       {"C2", "contracting dimensions that pair up"}) &&
         context.checkDistinct(lhsBatch, lhsSummed,
                               {"C3", "distinct dimensions of lhs"}) &&
         context.checkDistinct(rhsBatch, rhsSummed,
                               {"C4", "distinct dimensions of rhs"}) &&
         context.checkInRange(lhsBatch, lhsRank,
                              {"C5", "to batch dimensions of lhs"}) &&
         context.checkInRange(lhsSummed, lhsRank,
                              {"C6", "to contract dimensions of lhs"}) &&
         context.checkInRange(rhsBatch, rhsRank,
                              {"C7", "to batch dimensions of rhs"}) &&
         context.checkInRange(rhsSummed, rhsRank,
                              {"C8", "to contract dimensions of rhs"});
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
  if (!checkPairs(dims, std::ssize(lhs), std::ssize(rhs), context))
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

static void checkAlgorithm(DotAlgorithmAttr algorithm, ArrayAttr precision,
                           ShapeContext &context) {
  context.check(isa<FloatType>(algorithm.getLhsPrecisionType()),
                {"I8", "a float as its lhs_precision_type"});
  context.check(isa<FloatType>(algorithm.getRhsPrecisionType()),
                {"I9", "a float as its rhs_precision_type"});
  context.check(isa<FloatType>(algorithm.getAccumulationType()),
                {"I10", "a float as its accumulation_type"});
  if (precision)
    for (auto each : precision.getAsRange<PrecisionAttr>())
      context.check(each.getValue() == Precision::DEFAULT,
                    {"C21", "the DEFAULT precision beside an algorithm"});
  context.check(algorithm.getLhsComponentCount() > 0,
                {"C22", "a positive lhs_component_count"});
  context.check(algorithm.getRhsComponentCount() > 0,
                {"C23", "a positive rhs_component_count"});
  context.check(algorithm.getNumPrimitiveOperations() > 0,
                {"C24", "a positive num_primitive_operations"});
}

// The operands may differ in element type, against C13, as JAX emits that.
LogicalResult DotGeneralOp::applyShapeRule(ShapeContext &context) {
  if (DotAlgorithmAttr algorithm = getAlgorithmAttr())
    checkAlgorithm(algorithm, getPrecisionConfigAttr(), context);
  return applyDotRule(*this, context);
}

LogicalResult DotOp::applyShapeRule(ShapeContext &context) {
  for (Type type : getOperandTypes())
    context.check(llvm::is_contained({1, 2}, cast<ShapedType>(type).getRank()),
                  {"", "operands of rank 1 or 2"});
  return applyDotRule(*this, context);
}

} // namespace mlir::mhlo
