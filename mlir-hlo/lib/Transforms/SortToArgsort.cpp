// The last elements of a stable sort are, in reverse, the first of the sort
// that takes its inputs in reverse and has the opposite order. So one argsort
// serves slices from either end.

#include "SortKeys.h"
#include "mlir-hlo/Analysis/OpKinds.h"
#include "mlir-hlo/Dialect/mhlo/ControlFlow.h"
#include "mlir-hlo/Dialect/mhlo/ShapeContext.h"
#include "mlir-hlo/Dialect/mhlo/Shapes.h"
#include "mlir-hlo/Symbolic/Indexing.h"
#include "mlir-hlo/Transforms/Passes.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"

namespace mlir::hlo {

#define GEN_PASS_DEF_SORTTOARGSORTPASS
#include "mlir-hlo/Transforms/Passes.h.inc"

using namespace mhlo;

namespace {

/// A slice of a sort's result, and what it takes of the sorted dimension.
struct Cut {
  Operation *slice;
  unsigned resultNumber;
  /// Whether it slices the result's reverse.
  bool isMirrored;
  Expr start, size;
};

class SortRewriter {
public:
  explicit SortRewriter(SortOp sort)
      : sort(sort), builder(sort.getLoc(), sort),
        shape(getShape(sort.getResult(0))),
        dim((static_cast<int64_t>(sort.getDimension()) + std::ssize(shape)) %
            std::ssize(shape)) {}

  void run();

private:
  std::optional<std::pair<Expr, Expr>> getRange(Operation *op);
  bool addCut(Operation *user, OpResult result, bool isMirrored);
  bool findCuts();
  std::optional<Expr> getReach(bool fromEnd) const;
  void redirect(const Cut &cut, Value source, const Expr &start);
  bool replaceCuts();

  Value reverse(Value x);
  Value transpose(Value x, ArrayRef<int64_t> order);
  Value gather(Value x, Value positions);
  SmallVector<Value> emitFirst(const Expr &count, bool fromEnd);

  SortOp sort;
  ImplicitLocOpBuilder builder;
  Shape shape;
  int64_t dim;
  SmallVector<Cut> cuts;
};

} // namespace

//===----------------------------------------------------------------------===//
// The first elements
//===----------------------------------------------------------------------===//

Value SortRewriter::reverse(Value x) {
  return ReverseOp::create(builder, x.getType(), x, ArrayRef(dim));
}

Value SortRewriter::transpose(Value x, ArrayRef<int64_t> order) {
  if (llvm::is_sorted(order))
    return x;
  return TransposeOp::create(
      builder,
      getTensorType(select(getShape(x), order), getElementTypeOrSelf(x)), x,
      order);
}

Value SortRewriter::gather(Value x, Value positions) {
  auto type = cast<RankedTensorType>(x.getType());
  if (auto iota = x.getDefiningOp<IotaOp>();
      iota && std::cmp_equal(iota.getIotaDimension(), dim) &&
      type.getElementType() == builder.getI32Type())
    return positions;
  SmallVector<int64_t> others = getOtherDims(shape.size(), dim);
  auto sizes = llvm::map_to_vector(
      type.getShape(), [](int64_t size) -> int64_t { return size != 0; });
  return GatherOp::create(
      builder, getTensorType(getShape(positions), type.getElementType()), x,
      positions,
      GatherDimensionNumbersAttr::get(builder.getContext(), {}, dim, others,
                                      others, dim, type.getRank()),
      sizes);
}

/// The `count` elements of each result that are nearest to one end, from there.
SmallVector<Value> SortRewriter::emitFirst(const Expr &count, bool fromEnd) {
  SmallVector<int64_t> order = getOtherDims(shape.size(), dim);
  order.push_back(dim);
  SmallVector<Value> inputs, rows;
  for (Value input : sort.getInputs()) {
    inputs.push_back(fromEnd ? reverse(input) : input);
    rows.push_back(transpose(inputs.back(), order));
  }
  Value positions = transpose(emitArgsort(builder, sort, rows, count, fromEnd),
                              invertPermutationVector(order));
  return llvm::map_to_vector(
      inputs, [&](Value input) { return gather(input, positions); });
}

//===----------------------------------------------------------------------===//
// Slices
//===----------------------------------------------------------------------===//

static std::optional<Expr> getKnownStart(Value start) {
  Type element = getElementTypeOrSelf(start);
  if (auto sizes = start.getDefiningOp<SizesOp>();
      sizes && element.isSignlessInteger(64))
    return sizes.getValues().front();
  if (auto elements = getConstantElements(start);
      elements && element.isSignlessInteger())
    return elements->front();
  return std::nullopt;
}

/// How many elements `unfold` reads along `dim`, if it only slices there.
static std::optional<Expr> getSliceSize(UnfoldOp unfold, int64_t dim) {
  std::optional<Expr> size;
  for (auto [extent, along, step] :
       llvm::zip_equal(getShape(unfold.getType()), unfold.getDimensions(),
                       unfold.getSteps())) {
    if (along != dim || step == 0)
      continue;
    if (size || step != 1)
      return std::nullopt;
    size = extent;
  }
  return size.value_or(1);
}

/// The start and the size of what `op` takes along the sorted dimension.
std::optional<std::pair<Expr, Expr>> SortRewriter::getRange(Operation *op) {
  if (auto unfold = dyn_cast<UnfoldOp>(op)) {
    std::optional<Expr> size = getSliceSize(unfold, dim);
    if (!size)
      return std::nullopt;
    return {{0, getFacts(op).simplify(min(*size, shape[dim]))}};
  }
  auto strides = op->getAttrOfType<DenseI64ArrayAttr>("strides");
  if (!isa<DynamicSliceOp, SliceOp>(op) || (strides && strides[dim] != 1))
    return std::nullopt;
  Expr size = getShape(op->getResult(0))[dim];
  if (auto slice = dyn_cast<SliceOp>(op))
    return {{slice.getStartIndices()[dim], size}};
  std::optional<Expr> start =
      getKnownStart(cast<DynamicSliceOp>(op).getStartIndices()[dim]);
  if (!start)
    return std::nullopt;
  if (*start != 0)
    start = getFacts(op).simplify(max(min(*start, shape[dim] - size), 0));
  return {{*start, size}};
}

bool SortRewriter::addCut(Operation *user, OpResult result, bool isMirrored) {
  auto range = getRange(user);
  if (!range || user->getBlock() != sort->getBlock())
    return false;
  cuts.push_back({user, result.getResultNumber(), isMirrored, range->first,
                  range->second});
  return true;
}

/// Whether nothing but cuts read the results.
bool SortRewriter::findCuts() {
  auto addCuts = [&](OpResult result, Operation *user) {
    auto mirror = dyn_cast<ReverseOp>(user);
    if (!mirror || mirror.getDimensions() != ArrayRef(dim))
      return addCut(user, result, /*isMirrored=*/false);
    return llvm::all_of(user->getUsers(), [&](Operation *next) {
      return addCut(next, result, /*isMirrored=*/true);
    });
  };
  return llvm::all_of(sort->getResults(), [&](OpResult result) {
    return llvm::all_of(result.getUsers(), std::bind_front(addCuts, result));
  });
}

/// How far the cuts reach from one end, unless that is all the way. Unequal
/// cuts must be constant, or one could use a symbol that has no value yet.
std::optional<Expr> SortRewriter::getReach(bool fromEnd) const {
  std::optional<Expr> reach;
  for (const Cut &cut : cuts) {
    Expr own = cut.isMirrored == fromEnd ? cut.start + cut.size
                                         : shape[dim] - cut.start;
    if (reach && *reach != own && !(reach->getConstant() && own.getConstant()))
      return std::nullopt;
    reach = reach ? max(*reach, own) : own;
  }
  return reach == shape[dim] ? std::nullopt : reach;
}

void SortRewriter::redirect(const Cut &cut, Value source, const Expr &start) {
  cut.slice->setOperand(0, source);
  if (auto slice = dyn_cast<SliceOp>(cut.slice)) {
    SmallVector<int64_t> starts(slice.getStartIndices());
    SmallVector<int64_t> limits(slice.getLimitIndices());
    starts[dim] = start.getConstant().value();
    limits[dim] = starts[dim] + slice.getType().getDimSize(dim);
    slice.setStartIndices(starts);
    slice.setLimitIndices(limits);
  } else if (auto dynamic = dyn_cast<DynamicSliceOp>(cut.slice)) {
    OpOperand &operand = dynamic.getStartIndicesMutable()[dim];
    ImplicitLocOpBuilder before(dynamic.getLoc(), dynamic);
    operand.set(SizesOp::create(before, operand.get().getType(), start));
  }
}

bool SortRewriter::replaceCuts() {
  if (!findCuts())
    return false;
  std::optional<Expr> front = getReach(false), back = getReach(true);
  if (!front && !back)
    return false;
  bool fromEnd = !front || (back && Facts().isAtMost(*back + 1, *front));
  Expr reach = fromEnd ? *back : *front;

  builder.setInsertionPoint(
      llvm::min_element(cuts, [](const Cut &lhs, const Cut &rhs) {
        return lhs.slice->isBeforeInBlock(rhs.slice);
      })->slice);
  SmallVector<Value> first = emitFirst(reach, fromEnd);
  for (const Cut &cut : cuts) {
    Value source = first[cut.resultNumber];
    if (cut.isMirrored == fromEnd)
      redirect(cut, source, cut.start);
    else
      redirect(cut, reverse(source), cut.start - (shape[dim] - reach));
  }
  for (Operation *mirror : llvm::to_vector(sort->getUsers()))
    mirror->erase();
  return true;
}

void SortRewriter::run() {
  if (!replaceCuts())
    sort->replaceAllUsesWith(emitFirst(shape[dim], /*fromEnd=*/false));
  sort.erase();
}

static WalkResult checkComparator(SortOp sort) {
  auto isScalar = [](Type type) { return getShape(type).empty(); };
  for (Operation &op : sort.getComparator().front().without_terminator())
    if (!(isa<ConstantOp>(op) || isElementwise(&op)) ||
        !llvm::all_of(op.getResultTypes(), isScalar))
      return op.emitOpError("is not supported in the comparator of a sort");
  return WalkResult::advance();
}

namespace {
struct SortToArgsortPass : impl::SortToArgsortPassBase<SortToArgsortPass> {
  void runOnOperation() override {
    func::FuncOp function = getOperation();
    if (failed(checkSymbolicShapes(function)) ||
        function.walk(checkComparator).wasInterrupted())
      return signalPassFailure();
    // A rewrite erases ops after its sort, which a walk does not allow.
    SmallVector<SortOp> sorts;
    function.walk([&](SortOp sort) { sorts.push_back(sort); });
    for (SortOp sort : sorts)
      SortRewriter(sort).run();
    if (!sorts.empty())
      llvm::for_each(function.getBody(), eraseDeadOps);
  }
};
} // namespace

} // namespace mlir::hlo
