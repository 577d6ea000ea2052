#include "mlir-hlo/Dialect/chlo/ChloOps.h"
#include "mlir-hlo/Dialect/mhlo/ShapeContext.h"
#include "mlir-hlo/Symbolic/Indexing.h"

namespace mlir::chlo {

using Dims = SmallVector<int64_t>;

static Dims join(ArrayRef<int64_t> first, ArrayRef<int64_t> second) {
  return llvm::to_vector_of<int64_t>(
      llvm::concat<const int64_t>(first, second));
}

static Dims getSizes(TypedValue<RankedTensorType> tensor,
                     ArrayRef<int64_t> dims) {
  return llvm::map_to_vector(
      dims, [&](int64_t dim) { return tensor.getType().getDimSize(dim); });
}

static Dims getFreeDims(TypedValue<RankedTensorType> tensor,
                        ArrayRef<int64_t> taken) {
  return hlo::getOtherDims(tensor.getType().getRank(), taken);
}

Dims RaggedDotOp::getLeadingDimensions() {
  int64_t ragged = getRaggedDotDimensionNumbers().getLhsRaggedDimensions()[0];
  mhlo::DotDimensionNumbersAttr dims =
      getRaggedDotDimensionNumbers().getPairedDimensions();
  ArrayRef<int64_t> batch = dims.getLhsBatchingDimensions();
  ArrayRef<int64_t> summed = dims.getLhsContractingDimensions();
  Dims leading = join(batch, llvm::is_contained(summed, ragged)
                                 ? Dims(summed)
                                 : getFreeDims(getLhs(), join(batch, summed)));
  leading.erase(llvm::find(leading, ragged), leading.end());
  return leading;
}

/// Checks the group dimension and the sizes. Gives the number of groups.
static FailureOr<int64_t> verifyGroups(RaggedDotOp op, bool isRaggedFree) {
  ArrayRef<int64_t> group =
      op.getRaggedDotDimensionNumbers().getRhsGroupDimensions();
  if (group.size() != (isRaggedFree ? 1 : 0))
    return op.emitOpError("needs a group dimension if, and only if, the ragged "
                          "one is neither batched nor contracted");
  ArrayRef<int64_t> sizes = op.getGroupSizes().getType().getShape();
  Dims expected;
  if (sizes.size() != 1)
    expected = getSizes(op.getLhs(), op.getLeadingDimensions());
  expected.push_back(isRaggedFree ? getSizes(op.getRhs(), group)[0]
                                  : ShapedType::kDynamic);
  if (failed(verifyCompatibleShape(sizes, expected)))
    return op.emitOpError("needs a size for each group, alone or after the "
                          "dimensions that precede the ragged one");
  return sizes.back();
}

LogicalResult RaggedDotOp::verify() {
  mhlo::RaggedDotDimensionNumbersAttr numbers = getRaggedDotDimensionNumbers();
  mhlo::DotDimensionNumbersAttr dims = numbers.getPairedDimensions();
  ArrayRef<int64_t> batch = dims.getLhsBatchingDimensions();
  ArrayRef<int64_t> ragged = numbers.getLhsRaggedDimensions();
  Dims left = join(batch, dims.getLhsContractingDimensions());
  Dims right =
      join(dims.getRhsBatchingDimensions(), dims.getRhsContractingDimensions());
  Dims rightTaken = join(right, numbers.getRhsGroupDimensions());
  int64_t rank = getLhs().getType().getRank();
  if (ragged.size() != 1 || !mhlo::areDistinctDims(rank, ragged))
    return emitOpError("needs one ragged dimension of its left operand");
  if (!mhlo::areDistinctDims(rank, left) ||
      !mhlo::areDistinctDims(getRhs().getType().getRank(), rightTaken))
    return emitOpError("needs distinct dimensions of each operand");
  if (batch.size() != dims.getRhsBatchingDimensions().size() ||
      failed(verifyCompatibleShape(getSizes(getLhs(), left),
                                   getSizes(getRhs(), right))))
    return emitOpError("needs dimensions that pair up, with equal extents");
  FailureOr<int64_t> groups =
      verifyGroups(*this, !llvm::is_contained(left, ragged[0]));
  if (failed(groups))
    return failure();

  Dims result =
      join(getSizes(getLhs(), join(batch, getFreeDims(getLhs(), left))),
           getSizes(getRhs(), getFreeDims(getRhs(), rightTaken)));
  if (llvm::is_contained(dims.getLhsContractingDimensions(), ragged[0]))
    result.insert(result.begin(), *groups);
  if (failed(verifyCompatibleShape(result, getType().getShape())))
    return emitOpError("needs the result shape that its operands imply");
  return success();
}

} // namespace mlir::chlo
