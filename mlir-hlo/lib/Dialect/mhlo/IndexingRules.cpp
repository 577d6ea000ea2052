// The shape rules of gather and scatter. They are mirror images: each relates
// an operand, a tensor of indices, and a tensor with one window for each index.

#include "mlir-hlo/Dialect/mhlo/ShapeContext.h"

namespace mlir::mhlo {

using hlo::Expr;
using hlo::Shape;

namespace {
/// The dimension numbers of either op.
struct Indexing {
  /// Dimensions of the windows that run along a window.
  ArrayRef<int64_t> windowDims;
  /// Dimensions of the operand along which a window is one element.
  ArrayRef<int64_t> collapsedDims;
  ArrayRef<int64_t> operandBatchDims;
  ArrayRef<int64_t> indicesBatchDims;
  /// The dimension of the operand for each component of an index.
  ArrayRef<int64_t> indexedDims;
  int64_t indexVectorDim;
};

/// The specification's names for the constraints that the ops share.
struct Labels {
  StringRef rank, indexVectorDim, indexSize;
  StringRef windowOrder, windowRange;
  StringRef collapsedDistinct, collapsedOrder, collapsedRange;
  StringRef batchOrder, batchRange, batchCount, batchExtents;
  StringRef indicesBatchDistinct, indicesBatchRange, indicesBatchVector;
  StringRef indexedDistinct, indexedRange;
};

struct GatherLabels {
  Labels shared;
  StringRef collapsedSize, batchSize, sizeCount, fit, result;
};
} // namespace

// Each row is a line of the fields above.
// clang-format off
static constexpr GatherLabels gatherLabels = {
    {"C1", "C2", "C3",
     "C4", "C5",
     "C6", "C7", "C8",
     "C10", "C11", "C16", "C17",
     "C13", "C14", "C15",
     "C18", "C19"},
    "C9", "C12", "C20", "C21", "C22"};
// The specification gives this op no batching dimensions, though JAX does.
static constexpr GatherLabels dynamicGatherLabels = {
    {"C1", "C2", "C3",
     "C4", "C5",
     "C6", "C6", "C7",
     "", "", "", "",
     "", "", "",
     "C9", "C10"},
    "C8", "", "C11", "C12", "C13"};
static constexpr Labels scatterLabels = {
    "C2", "C22", "C19",
    "C7", "C8",
    "C9", "C10", "C11",
    "C12", "C13", "C17", "C18",
    "C14", "C15", "C16",
    "C20", "C21"};
// clang-format on

static bool checkOperandDims(const Indexing &dims, int64_t rank,
                             const Labels &labels, ShapeContext &context) {
  return context.check(rank == std::ssize(dims.windowDims) +
                                   std::ssize(dims.collapsedDims) +
                                   std::ssize(dims.operandBatchDims),
                       {labels.rank, "each operand dimension to be a window, "
                                     "collapsed or batching dimension"}) &&
         context.checkDistinct(
             dims.collapsedDims, dims.operandBatchDims,
             {labels.collapsedDistinct,
              "distinct collapsed and batching dimensions"}) &&
         context.check(
             llvm::is_sorted(dims.collapsedDims),
             {labels.collapsedOrder, "ascending collapsed dimensions"}) &&
         context.checkInRange(dims.collapsedDims, rank,
                              {labels.collapsedRange,
                               "to collapse dimensions of its operand"}) &&
         context.check(llvm::is_sorted(dims.operandBatchDims),
                       {labels.batchOrder, "ascending batching dimensions"}) &&
         context.checkInRange(
             dims.operandBatchDims, rank,
             {labels.batchRange, "batching dimensions of its operand"});
}

static bool checkIndicesDims(const Indexing &dims, int64_t rank,
                             const Labels &labels, ShapeContext &context) {
  int64_t batchRank = rank - (dims.indexVectorDim < rank ? 1 : 0);
  ArrayRef<int64_t> window = dims.windowDims, batch = dims.indicesBatchDims;
  return context.checkInRange(
             dims.indexVectorDim, rank + 1,
             {labels.indexVectorDim,
              "an index_vector_dim of at most the rank of its indices"}) &&
         context.check(std::ranges::adjacent_find(
                           window, std::greater_equal()) == window.end(),
                       {labels.windowOrder, "ascending window dimensions"}) &&
         context.checkInRange(
             window, batchRank + std::ssize(window),
             {labels.windowRange, "window dimensions in range"}) &&
         context.checkDistinct(
             batch, {},
             {labels.indicesBatchDistinct,
              "distinct batching dimensions of its indices"}) &&
         context.checkInRange(batch, rank,
                              {labels.indicesBatchRange,
                               "batching dimensions of its indices"}) &&
         context.check(!llvm::is_contained(batch, dims.indexVectorDim),
                       {labels.indicesBatchVector,
                        "an index_vector_dim that is no batching dimension"}) &&
         context.check(
             batch.size() == dims.operandBatchDims.size(),
             {labels.batchCount,
              "a batching dimension of its indices for each of its operand"});
}

/// Checks what the two ops share. Gives the shape of the batch of indices.
static FailureOr<Shape> getBatchShape(const Indexing &dims,
                                      const Shape &operand, Shape indices,
                                      const Labels &labels,
                                      ShapeContext &context) {
  if (!checkOperandDims(dims, std::ssize(operand), labels, context) ||
      !checkIndicesDims(dims, std::ssize(indices), labels, context) ||
      !context.checkDistinct(dims.indexedDims, dims.operandBatchDims,
                             {labels.indexedDistinct,
                              "distinct indexed and batching dimensions"}) ||
      !context.checkInRange(
          dims.indexedDims, std::ssize(operand),
          {labels.indexedRange, "to index dimensions of its operand"}))
    return failure();
  bool hasVector = dims.indexVectorDim < std::ssize(indices);
  context.requireEqual(
      hasVector ? indices[dims.indexVectorDim] : 1,
      std::ssize(dims.indexedDims),
      {labels.indexSize, "an index component for each indexed dimension"});
  for (auto [operandDim, indicesDim] :
       llvm::zip_equal(dims.operandBatchDims, dims.indicesBatchDims))
    indices[indicesDim] = context.requireEqual(
        indices[indicesDim], operand[operandDim],
        {labels.batchExtents,
         "equal batch extents in its indices and operand"});
  return dropDims(indices, dims.indexVectorDim);
}

//===----------------------------------------------------------------------===//
// Gather
//===----------------------------------------------------------------------===//

static void requireSlicesFit(const Indexing &dims, const Shape &operand,
                             const Shape &sizes, const Expr &resultCount,
                             const GatherLabels &labels,
                             ShapeContext &context) {
  Constraint fits{labels.fit, "slices that fit in its operand"};
  for (int64_t dim : llvm::seq(std::ssize(sizes))) {
    bool isBatch = llvm::is_contained(dims.operandBatchDims, dim);
    bool isCollapsed = llvm::is_contained(dims.collapsedDims, dim);
    context.requireAtMost(0, sizes[dim],
                          {labels.fit, "slice sizes that are not negative"});
    if (isBatch || isCollapsed)
      context.requireAtMost(sizes[dim], 1,
                            {isBatch ? labels.batchSize : labels.collapsedSize,
                             "a slice size of at most 1 along each "
                             "collapsed or batching dimension"});
    // A batch that turns out to be empty reads nothing.
    if (!isBatch || operand[dim].getConstant())
      context.requireAtMost(sizes[dim], operand[dim], fits);
    // A collapsed dimension gives one element even where its slice size is 0.
    if (isCollapsed && sizes[dim] != 1)
      context.requireAtMost(hlo::min(resultCount, 1), operand[dim], fits);
  }
}

/// `getSizes` is called only once the dimension numbers are known to be valid.
template <typename Gather>
static LogicalResult
applyGatherRule(Gather op, int64_t sizeCount, function_ref<Shape()> getSizes,
                const GatherLabels &labels, ShapeContext &context) {
  GatherDimensionNumbersAttr numbers = op.getDimensionNumbers();
  Indexing dims{
      numbers.getOffsetDims(),          numbers.getCollapsedSliceDims(),
      numbers.getOperandBatchingDims(), numbers.getStartIndicesBatchingDims(),
      numbers.getStartIndexMap(),       numbers.getIndexVectorDim()};
  Shape operand = context.getShape(op.getOperand());
  FailureOr<Shape> result =
      getBatchShape(dims, operand, context.getShape(op.getStartIndices()),
                    labels.shared, context);
  if (failed(result) ||
      !context.check(
          sizeCount == std::ssize(operand),
          {labels.sizeCount, "a slice size for each dimension of its operand"}))
    return failure();
  Shape sizes = getSizes();
  Shape window = dropDims(sizes, dims.collapsedDims, dims.operandBatchDims);
  for (auto [dim, size] : llvm::zip_equal(dims.windowDims, window))
    result->insert(result->begin() + dim, size);
  requireSlicesFit(dims, operand, sizes, hlo::product(*result), labels,
                   context);
  return context.setResultShape(*result, labels.result);
}

/// Takes each size that is `kDynamic` from the result, where that has it.
static Shape getSliceSizes(GatherOp op) {
  Shape sizes(op.getSliceSizes());
  if (!hlo::hasShape(op.getType()))
    return sizes;
  Shape result = hlo::getShape(op.getType());
  GatherDimensionNumbersAttr numbers = op.getDimensionNumbers();
  ArrayRef<int64_t> offsetDims = numbers.getOffsetDims();
  for (int64_t dim : llvm::seq(std::ssize(sizes))) {
    if (llvm::is_contained(numbers.getCollapsedSliceDims(), dim) ||
        llvm::is_contained(numbers.getOperandBatchingDims(), dim))
      continue;
    int64_t offsetDim = offsetDims.consume_front();
    if (sizes[dim] == ShapedType::kDynamic && offsetDim < std::ssize(result))
      sizes[dim] = result[offsetDim];
  }
  return sizes;
}

LogicalResult GatherOp::applyShapeRule(ShapeContext &context) {
  return applyGatherRule(
      *this, std::ssize(getSliceSizes()),
      [&] { return mhlo::getSliceSizes(*this); }, gatherLabels, context);
}

LogicalResult DynamicGatherOp::applyShapeRule(ShapeContext &context) {
  return applyGatherRule(
      *this, getSliceSizes().getType().getDimSize(0),
      [&] { return context.getElements(getSliceSizes()); }, dynamicGatherLabels,
      context);
}

//===----------------------------------------------------------------------===//
// Scatter
//===----------------------------------------------------------------------===//

static bool checkOperandTypes(ScatterOp op, ShapeContext &context) {
  auto haveSameElements = [](Value input, Value update) {
    return getElementTypeOrSelf(input) == getElementTypeOrSelf(update);
  };
  return context.check(op->getNumOperands() > 1 &&
                           op->getNumOperands() == 2 * op.getNumResults() + 1,
                       {"C5", "an input and an update for each result"}) &&
         context.check(
             llvm::equal(op.getInputs(), op.getUpdates(), haveSameElements),
             {"C6", "updates of the element types of its inputs"}) &&
         checkCombiner(op.getUpdateComputation(), op.getInputs(), context,
                       "C23", "C25");
}

LogicalResult ScatterOp::applyShapeRule(ShapeContext &context) {
  if (!checkOperandTypes(*this, context))
    return failure();
  ScatterDimensionNumbersAttr numbers = getScatterDimensionNumbers();
  Indexing dims{numbers.getUpdateWindowDims(),
                numbers.getInsertedWindowDims(),
                numbers.getInputBatchingDims(),
                numbers.getScatterIndicesBatchingDims(),
                numbers.getScatterDimsToOperandDims(),
                numbers.getIndexVectorDim()};
  Shape input =
      context.requireSameShape(getInputs(), {"C1", "inputs of one shape"});
  Shape updates =
      context.requireSameShape(getUpdates(), {"C3", "updates of one shape"});
  FailureOr<Shape> batch =
      getBatchShape(dims, input, context.getShape(getScatterIndices()),
                    scatterLabels, context);
  Constraint matches{"C4", "one window of updates for each index"};
  if (failed(batch) ||
      !context.check(updates.size() == batch->size() + dims.windowDims.size(),
                     matches))
    return failure();
  for (auto [extent, count] :
       llvm::zip_equal(dropDims(updates, dims.windowDims), *batch))
    context.requireEqual(extent, count, matches);
  for (auto [dim, extent] :
       llvm::zip_equal(dims.windowDims, dropDims(input, dims.collapsedDims,
                                                 dims.operandBatchDims)))
    context.requireAtMost(updates[dim], extent,
                          {"C4", "windows that fit in its inputs"});
  return context.setResultShape(input, "C24");
}

} // namespace mlir::mhlo
