#include "Shaping.h"
#include "mlir-hlo/Decompose/Passes.h"

namespace mlir::hlo {

#define GEN_PASS_DEF_DECOMPOSEBOUNDSPASS
#include "mlir-hlo/Decompose/Passes.h.inc"

using namespace mhlo;

/// A bound, or `kDynamic`, for each dimension. It is empty if none has one.
static ArrayRef<int64_t> getBounds(Type type) {
  auto tensor = dyn_cast<RankedTensorType>(type);
  auto bounds = tensor ? dyn_cast_or_null<BoundsAttr>(tensor.getEncoding())
                       : BoundsAttr();
  return bounds ? bounds.getBounds() : ArrayRef<int64_t>();
}

static void assertAtMost(Tensor size, Tensor most, const Twine &message) {
  assertShape(compare(ComparisonDirection::LE, size, most), message,
              {Value(size), Value(most)});
}

static void checkBounds(Value value) {
  ImplicitLocOpBuilder builder(value.getLoc(), value.getContext());
  builder.setInsertionPointAfterValue(value);
  for (auto [dim, bound] : llvm::enumerate(getBounds(value.getType()))) {
    if (ShapedType::isDynamic(bound))
      continue;
    Tensor extent(builder,
                  Tensor(builder, value).getExtent(static_cast<int64_t>(dim)));
    assertAtMost(extent, Tensor(builder, Extent(bound)),
                 "dimension " + Twine(dim) +
                     " of a tensor is {0}, but its type bounds it by {1}");
  }
}

/// Adds zeros at the end of `dim`, or drops elements there.
static Tensor resize(Tensor x, int64_t dim, Tensor size) {
  ImplicitLocOpBuilder &builder = x.getBuilder();
  Extents amounts(x.getRank(), Extent(0));
  Value none = createShapeTensor(builder, amounts);
  amounts[dim] = Value(size - Tensor(builder, x.getExtent(dim)));
  Value zero = zeros(builder, {}, x.getElementType());
  return x.create<DynamicPadOp>(x.getType(), x, zero, none,
                                createShapeTensor(builder, amounts), none);
}

static void decompose(SetDimensionSizeOp op) {
  ImplicitLocOpBuilder builder(op.getLoc(), op);
  auto dim = static_cast<int64_t>(op.getDimension());
  Tensor x(builder, op.getOperand());
  ArrayRef<int64_t> bounds = getBounds(x.getType());
  bool mayGrow = !bounds.empty() && ShapedType::isStatic(bounds[dim]);
  Tensor size = Tensor(builder, op.getSize()).convert(builder.getI64Type());
  assertShape(compare(ComparisonDirection::GE, size, 0),
              "set_dimension_size was given the negative size {0}",
              Value(size));
  assertAtMost(size, {builder, mayGrow ? bounds[dim] : x.getExtent(dim)},
               "set_dimension_size was given the size {0}, over the bound {1}");
  replaceOp(op, mayGrow ? resize(x, dim, size)
                        : slice(x, dim, Extent(0), Value(size)));
}

/// A size that is set again brings back the elements that the first one hid.
static void skipEarlierSize(SetDimensionSizeOp op) {
  auto earlier = op.getOperand().getDefiningOp<SetDimensionSizeOp>();
  if (earlier && earlier.getDimension() == op.getDimension())
    op.getOperandMutable().set(earlier.getOperand());
}

namespace {
struct DecomposeBoundsPass
    : impl::DecomposeBoundsPassBase<DecomposeBoundsPass> {
  void runOnOperation() override {
    ModuleOp module = getOperation();
    module.walk(skipEarlierSize);
    SmallVector<Value> bounded;
    auto collect = [&](ValueRange values) {
      llvm::copy_if(values, std::back_inserter(bounded), [](Value value) {
        return !getBounds(value.getType()).empty();
      });
    };
    module.walk([&](Block *block) {
      collect(block->getArguments());
      for (Operation &op : *block)
        collect(op.getResults());
    });
    llvm::for_each(bounded, checkBounds);
    module.walk(decompose);

    AttrTypeReplacer replacer;
    replacer.addReplacement([](RankedTensorType type) {
      if (isa_and_present<BoundsAttr>(type.getEncoding()))
        type = type.dropEncoding();
      return std::pair(Type(type), WalkResult::skip());
    });
    replacer.recursivelyReplaceElementsIn(module, /*replaceAttrs=*/true,
                                          /*replaceLocs=*/false,
                                          /*replaceTypes=*/true);
  }
};
} // namespace

} // namespace mlir::hlo
