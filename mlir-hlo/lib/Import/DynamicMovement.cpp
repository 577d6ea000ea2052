// Pads and slices whose amounts or strides are not constants. Each dimension
// that has such a one takes a gather.

#include "ShapeAnalysis.h"

namespace mlir::hlo {

using namespace mhlo;

namespace {
/// Fills a vector of i64 with a scalar or with a size.
struct Repeater {
  Value operator()(Value scalar) const {
    return BroadcastInDimOp::create(builder, type, scalar, ArrayRef<int64_t>());
  }
  Value operator()(const Expr &size) const {
    return (*this)(SizesOp::create(
        builder, getTensorType({}, builder.getI64Type()), size));
  }

  ImplicitLocOpBuilder &builder;
  Type type;
};
} // namespace

static Value pad(ImplicitLocOpBuilder &builder, Value tensor, Value padding,
                 int64_t dim, const Expr &extent,
                 std::array<int64_t, 3> amounts) {
  Shape shape = getShape(tensor);
  shape[dim] = extent;
  auto spread = [&](int64_t amount) {
    SmallVector<int64_t> all(shape.size());
    all[dim] = amount;
    return all;
  };
  return PadOp::create(
      builder, getTensorType(shape, getElementTypeOrSelf(tensor)), tensor,
      padding, spread(amounts[0]), spread(amounts[1]), spread(amounts[2]));
}

/// For each of `extent` positions, the index of its element among `count`. It
/// is `count` or more for padding.
static Value emitSources(ImplicitLocOpBuilder &builder, const Expr &extent,
                         const Expr &count, Value low, Value interior) {
  Type type = getTensorType(extent, builder.getI64Type());
  Type mask = getTensorType(extent, builder.getI1Type());
  Repeater repeat{builder, type};
  Value offset = SubtractOp::create(
      builder, type, IotaOp::create(builder, type, 0), repeat(low));
  Value step = AddOp::create(builder, type, repeat(interior), repeat(Expr(1)));
  // Before the first element, this rounds to one that is not at `offset`.
  Value index = DivOp::create(
      builder, type, MaxOp::create(builder, type, offset, repeat(Expr(0))),
      step);
  Value isElement = CompareOp::create(builder, mask,
                                      MulOp::create(builder, type, index, step),
                                      offset, ComparisonDirection::EQ, nullptr);
  return SelectOp::create(builder, type, isElement, index, repeat(count));
}

/// A gather clamps its indices, so all past the end give the last element.
static Value gather(ImplicitLocOpBuilder &builder, Value tensor, int64_t dim,
                    Value indices) {
  Shape shape = getShape(tensor);
  shape[dim] = getShape(indices)[0];
  RankedTensorType type = getTensorType(shape, getElementTypeOrSelf(tensor));
  SmallVector<int64_t> sizes(type.getShape());
  sizes[dim] = 1;
  auto others = llvm::to_vector(llvm::seq(type.getRank()));
  llvm::erase(others, dim);
  auto dims = GatherDimensionNumbersAttr::get(builder.getContext(), others, dim,
                                              {}, {}, dim, 1);
  return GatherOp::create(builder, type, tensor, indices, dims, sizes, false);
}

/// The gather reads the operand with one padding value after its last element.
Value expandDynamicPad(DynamicPadOp op, const ShapeAnalysis &analysis,
                       function_ref<Value(OpOperand &, int64_t)> getAmount) {
  ImplicitLocOpBuilder builder(op.getLoc(), op);
  Value tensor = op.getOperand();
  for (int64_t dim : llvm::seq(op.getType().getRank())) {
    auto getConstant = [&](OpOperand &amounts) {
      return analysis.getElements(amounts)[dim].getConstant();
    };
    std::optional low = getConstant(op.getEdgePaddingLowMutable());
    std::optional high = getConstant(op.getEdgePaddingHighMutable());
    std::optional interior = getConstant(op.getInteriorPaddingMutable());
    Expr extent = getShape(op.getType())[dim];
    if (low && high && interior) {
      tensor = pad(builder, tensor, op.getPaddingValue(), dim, extent,
                   {*low, *high, *interior});
      continue;
    }
    Expr count = getShape(tensor)[dim];
    tensor =
        pad(builder, tensor, op.getPaddingValue(), dim, count + 1, {0, 1, 0});
    Value first = getAmount(op.getEdgePaddingLowMutable(), dim);
    Value gap = getAmount(op.getInteriorPaddingMutable(), dim);
    tensor = gather(builder, tensor, dim,
                    emitSources(builder, extent, count, first, gap));
  }
  return tensor;
}

Value takeStrided(ImplicitLocOpBuilder &builder, Value tensor, int64_t dim,
                  const Expr &count, Value start, Value stride) {
  Type type = getTensorType(count, builder.getI64Type());
  Repeater repeat{builder, type};
  Value step = repeat(stride);
  Value span = MulOp::create(builder, repeat(count - 1), step);
  Value last =
      SubtractOp::create(builder, repeat(getShape(tensor)[dim] - 1), span);
  Value lowest = repeat(Expr(0));
  Value first = ClampOp::create(builder, type, lowest, repeat(start), last);
  Value offset = MulOp::create(builder, IotaOp::create(builder, type, 0), step);
  return gather(builder, tensor, dim, AddOp::create(builder, first, offset));
}

} // namespace mlir::hlo
