// The shape rules of ops that make tensors or move their elements. An op with
// a shape operand shares its rule with the op that takes the shape from a type.

#include "mlir-hlo/Dialect/mhlo/ShapeContext.h"

namespace mlir::mhlo {

using hlo::Expr;
using hlo::Shape;

/// The shape of an op's result, where nothing but its type gives that.
static FailureOr<Shape> getDeclaredShape(Value result, ShapeContext &context) {
  if (!context.check(hlo::hasShape(result.getType()),
                     {"", "a result with a static or symbolic shape"}))
    return failure();
  return hlo::getShape(result);
}

/// The shape of an op's result, where an operand gives that.
static FailureOr<Shape> getGivenShape(TypedValue<RankedTensorType> operand,
                                      Value result, StringRef label,
                                      ShapeContext &context) {
  // The `shape` dialect may leave out a length, and import then puts it in.
  RankedTensorType type = operand.getType();
  if (type.isDynamicDim(0) && type.getElementType().isIndex())
    return context.getShape(result);
  if (!context.check(type.getDimSize(0) ==
                         cast<ShapedType>(result.getType()).getRank(),
                     {label, "an extent for each dimension of its result"}))
    return failure();
  Shape shape = context.getElements(operand);
  for (const Expr &extent : shape)
    context.requireAtMost(0, extent, {"", "extents that are not negative"});
  return shape;
}

LogicalResult ConstantOp::applyShapeRule(ShapeContext &context) {
  if (!context.check(getValue().getType() == getType() &&
                         getType().hasStaticShape(),
                     {"C1", "a result of the static type of its value"}))
    return failure();
  return context.setResultShape(hlo::getShape(getType()), "C1");
}

LogicalResult SizesOp::applyShapeRule(ShapeContext &context) {
  if (getType().getRank() == 0 && getValues().size() == 1)
    return context.setResultShape({}, "");
  return context.setResultShape(Expr(std::ssize(getValues())), "");
}

LogicalResult GetDimensionSizeOp::applyShapeRule(ShapeContext &context) {
  context.check(std::cmp_less(getDimension(), getOperand().getType().getRank()),
                {"C1", "a dimension of its operand"});
  return context.setResultShape({}, "");
}

LogicalResult CopyOp::applyShapeRule(ShapeContext &context) {
  return context.setResultShape(context.getShape(getOperand()), "");
}

//===----------------------------------------------------------------------===//
// Iota, broadcast and reshape
//===----------------------------------------------------------------------===//

static LogicalResult applyIotaRule(uint64_t dim, const FailureOr<Shape> &result,
                                   ShapeContext &context) {
  if (failed(result))
    return failure();
  context.check(dim < result->size(), {"C1", "a dimension of its result"});
  return context.setResultShape(*result, "");
}

LogicalResult IotaOp::applyShapeRule(ShapeContext &context) {
  return applyIotaRule(getIotaDimension(), getDeclaredShape(*this, context),
                       context);
}

LogicalResult DynamicIotaOp::applyShapeRule(ShapeContext &context) {
  return applyIotaRule(getIotaDimension(),
                       getGivenShape(getOutputShape(), *this, "C2", context),
                       context);
}

static LogicalResult applyBroadcastRule(Value operand, ArrayRef<int64_t> dims,
                                        const FailureOr<Shape> &result,
                                        ShapeContext &context) {
  Shape shape = context.getShape(operand);
  if (failed(result) ||
      !context.check(dims.size() == shape.size(),
                     {"C2", "a result dimension for each of the operand"}) ||
      !context.checkInRange(dims, std::ssize(*result),
                            {"C3", "dimensions of its result"}) ||
      !context.checkDistinct(dims, {}, {"C4", "distinct dimensions"}) ||
      failed(context.setResultShape(*result, "")))
    return failure();
  for (auto [extent, dim] : llvm::zip_equal(shape, dims))
    context.requireOneOrEqual(
        extent, context.getResultShape()[dim],
        {"C5", "each extent of its operand to be 1 or that of its result"});
  return success();
}

LogicalResult BroadcastInDimOp::applyShapeRule(ShapeContext &context) {
  return applyBroadcastRule(getOperand(), getBroadcastDimensions(),
                            getDeclaredShape(*this, context), context);
}

LogicalResult DynamicBroadcastInDimOp::applyShapeRule(ShapeContext &context) {
  ArrayRef<int64_t> none;
  ArrayRef<int64_t> expanding = getKnownExpandingDimensions().value_or(none);
  ArrayRef<int64_t> kept = getKnownNonexpandingDimensions().value_or(none);
  int64_t rank = getOperand().getType().getRank();
  context.checkDistinct(expanding, kept,
                        {"C8", "hints about distinct dimensions"});
  context.checkInRange(expanding, rank,
                       {"C9", "expanding dimensions of its operand"});
  context.checkInRange(kept, rank,
                       {"C10", "nonexpanding dimensions of its operand"});
  return applyBroadcastRule(
      getOperand(), getBroadcastDimensions(),
      getGivenShape(getOutputDimensions(), *this, "C7", context), context);
}

static LogicalResult applyReshapeRule(Value operand,
                                      const FailureOr<Shape> &result,
                                      ShapeContext &context) {
  if (failed(result) || failed(context.setResultShape(*result, "")))
    return failure();
  context.requireEqual(
      hlo::product(context.getShape(operand)),
      hlo::product(context.getResultShape()),
      {"C2", "as many elements in its operand as in its result"});
  return success();
}

LogicalResult ReshapeOp::applyShapeRule(ShapeContext &context) {
  return applyReshapeRule(getOperand(), getDeclaredShape(*this, context),
                          context);
}

LogicalResult DynamicReshapeOp::applyShapeRule(ShapeContext &context) {
  if (!getType().hasRank())
    return success();
  FailureOr<Shape> shape =
      getGivenShape(getOutputShape(), *this, "C4", context);
  if (getOperand().getType().hasRank())
    return applyReshapeRule(getOperand(), shape, context);
  return failed(shape) ? failure() : context.setResultShape(*shape, "C4");
}

//===----------------------------------------------------------------------===//
// Rearranging, joining and padding
//===----------------------------------------------------------------------===//

LogicalResult TransposeOp::applyShapeRule(ShapeContext &context) {
  Shape shape = context.getShape(getOperand());
  if (!context.check(getPermutation().size() == shape.size() &&
                         areDistinctDims(std::ssize(shape), getPermutation()),
                     {"C2", "a permutation of its operand's dimensions"}))
    return failure();
  return context.setResultShape(
      llvm::map_to_vector<4>(getPermutation(),
                             [&](int64_t dim) { return shape[dim]; }),
      "C3");
}

LogicalResult ReverseOp::applyShapeRule(ShapeContext &context) {
  context.checkDistinct(getDimensions(), {}, {"C2", "distinct dimensions"});
  context.checkInRange(getDimensions(), getType().getRank(),
                       {"C3", "dimensions of its operand"});
  return context.setResultShape(context.getShape(getOperand()), "C1");
}

LogicalResult ConcatenateOp::applyShapeRule(ShapeContext &context) {
  if (!context.check(!getInputs().empty(), {"C3", "an input"}))
    return failure();
  Type element = getElementTypeOrSelf(getInputs().front());
  for (Value input : getInputs())
    context.check(getElementTypeOrSelf(input) == element,
                  {"C1", "inputs of one element type"});
  context.check(getType().getElementType() == element,
                {"C5", "a result of the element type of its inputs"});
  Shape result = context.getShape(getInputs().front());
  if (!context.check(getDimension() < result.size(),
                     {"C4", "a dimension of its inputs"}))
    return failure();
  Constraint alike{"C2", "inputs that differ only in the joined dimension"};
  for (Value input : getInputs().drop_front()) {
    Shape shape = context.getShape(input);
    if (!context.check(shape.size() == result.size(), alike))
      return failure();
    for (auto [dim, total, extent] : llvm::enumerate(result, shape))
      total = dim == getDimension()
                  ? total + extent
                  : context.requireEqual(total, extent, alike);
  }
  return context.setResultShape(result, "C6");
}

static LogicalResult applyPadRule(Value operand, Value padding,
                                  const Shape &lows, const Shape &highs,
                                  const Shape &interiors,
                                  ShapeContext &context) {
  Shape shape = context.getShape(operand);
  context.check(cast<ShapedType>(padding.getType()).getRank() == 0,
                {"I2", "a padding value of rank 0"});
  if (!context.check(llvm::all_equal({shape.size(), lows.size(), highs.size(),
                                      interiors.size()}),
                     {"C2", "paddings for each dimension"}))
    return failure();
  auto mayBeNegative = [](const Expr &amount) {
    return amount.getConstant().value_or(-1) < 0;
  };
  for (auto [extent, low, high, interior] :
       llvm::zip_equal(shape, lows, highs, interiors)) {
    context.requireAtMost(0, interior,
                          {"C3", "interior padding that is not negative"});
    extent = extent + hlo::max(extent - 1, 0) * interior + low + high;
    if (mayBeNegative(low) || mayBeNegative(high))
      context.requireAtMost(0, extent,
                            {"C4", "padded extents that are not negative"});
  }
  return context.setResultShape(shape, "C4");
}

LogicalResult PadOp::applyShapeRule(ShapeContext &context) {
  return applyPadRule(getOperand(), getPaddingValue(),
                      Shape(getEdgePaddingLow()), Shape(getEdgePaddingHigh()),
                      Shape(getInteriorPadding()), context);
}

LogicalResult DynamicPadOp::applyShapeRule(ShapeContext &context) {
  Shape lows = context.getElements(getEdgePaddingLow());
  Shape highs = context.getElements(getEdgePaddingHigh());
  return applyPadRule(getOperand(), getPaddingValue(), lows, highs,
                      context.getElements(getInteriorPadding()), context);
}

//===----------------------------------------------------------------------===//
// Slices
//===----------------------------------------------------------------------===//

/// Requires that `size` elements, `stride` apart, fit in `extent`.
static void requireFit(const Expr &size, const Expr &stride, const Expr &extent,
                       StringRef label, ShapeContext &context) {
  context.requireAtMost((size - 1) * stride + 1, extent,
                        {label, "a slice that fits in its operand"});
}

static Expr getSliceSize(const Expr &start, const Expr &limit,
                         const Expr &stride, ShapeContext &context) {
  context.requireAtMost(1, stride, {"C4", "positive strides"});
  context.requireAtMost(start, limit,
                        {"C3", "each start to be at most its limit"});
  return hlo::ceilDiv(limit - start, stride);
}

LogicalResult SliceOp::applyShapeRule(ShapeContext &context) {
  Shape shape = context.getShape(getOperand());
  if (!context.check(
          llvm::all_equal({shape.size(), getStartIndices().size(),
                           getLimitIndices().size(), getStrides().size()}),
          {"C2", "a start, a limit and a stride for each dimension"}))
    return failure();
  for (auto [extent, start, limit, stride] : llvm::zip_equal(
           shape, getStartIndices(), getLimitIndices(), getStrides())) {
    context.check(start >= 0, {"C3", "starts that are not negative"});
    context.requireAtMost(limit, extent,
                          {"C3", "each limit to be at most the extent"});
    extent = getSliceSize(start, limit, stride, context);
  }
  return context.setResultShape(shape, "C5");
}

LogicalResult RealDynamicSliceOp::applyShapeRule(ShapeContext &context) {
  Shape shape = context.getShape(getOperand());
  for (Type type : TypeRange(getOperands().drop_front()))
    if (!context.check(
            cast<ShapedType>(type).getDimSize(0) == std::ssize(shape),
            {"", "a start, a limit and a stride for each dimension"}))
      return failure();
  Shape starts = context.getElements(getStartIndices());
  Shape limits = context.getElements(getLimitIndices());
  Shape strides = context.getElements(getStrides());
  for (auto [extent, start, limit, stride] :
       llvm::zip_equal(shape, starts, limits, strides)) {
    Expr size = getSliceSize(start, limit, stride, context);
    requireFit(size, stride, extent, "", context);
    extent = size;
  }
  return context.setResultShape(shape, "");
}

static bool checkStarts(OperandRange starts, size_t rank, StringRef countLabel,
                        StringRef typeLabel, ShapeContext &context) {
  auto isScalar = [](Type type) {
    return cast<ShapedType>(type).getRank() == 0;
  };
  return context.check(starts.size() == rank,
                       {countLabel, "a start for each dimension"}) &&
         context.check(llvm::all_equal(starts.getTypes()) &&
                           llvm::all_of(starts.getTypes(), isScalar),
                       {typeLabel, "starts of rank 0 and of one type"});
}

LogicalResult DynamicSliceOp::applyShapeRule(ShapeContext &context) {
  Shape shape = context.getShape(getOperand());
  SmallVector<int64_t> ones(shape.size(), 1);
  ArrayRef<int64_t> strides = getStrides().value_or(ones);
  if (!checkStarts(getStartIndices(), shape.size(), "C2", "C3", context) ||
      !context.check(
          llvm::all_equal({shape.size(), getSliceSizes().size(), strides.size(),
                           getType().getShape().size()}),
          {"C2", "a size for each dimension"}))
    return failure();
  FailureOr<Shape> sizes = Shape(getSliceSizes());
  if (ShapedType::isDynamicShape(getSliceSizes()) &&
      failed(sizes = getDeclaredShape(*this, context)))
    return failure();
  for (auto [extent, size, stride] : llvm::zip_equal(shape, *sizes, strides)) {
    context.check(stride > 0, {"", "positive strides"});
    context.requireAtMost(0, size, {"C4", "sizes that are not negative"});
    requireFit(size, stride, extent, "C4", context);
  }
  return context.setResultShape(*sizes, "C5");
}

LogicalResult DynamicUpdateSliceOp::applyShapeRule(ShapeContext &context) {
  Shape shape = context.getShape(getOperand());
  Shape update = context.getShape(getUpdate());
  if (!context.check(update.size() == shape.size(),
                     {"C3", "an update of its operand's rank"}) ||
      !checkStarts(getStartIndices(), shape.size(), "C4", "C5", context))
    return failure();
  for (auto [extent, size] : llvm::zip_equal(shape, update))
    context.requireAtMost(size, extent,
                          {"C6", "an update that fits in its operand"});
  return context.setResultShape(shape, "C1");
}

} // namespace mlir::mhlo
