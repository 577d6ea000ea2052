#include "../Decompose/Shaping.h"
#include "mlir-hlo/Analysis/ExtentSources.h"
#include "mlir-hlo/Dialect/mhlo/HloOps.h"
#include "mlir-hlo/Transforms/Passes.h"

namespace mlir::hlo {

#define GEN_PASS_DEF_LEGALIZEGATHERTOTORCHINDEXSELECTPASS
#include "mlir-hlo/Transforms/Passes.h.inc"

using namespace mhlo;

static GatherDimensionNumbersAttr getDimensionNumbers(Operation *gather) {
  return gather->getAttrOfType<GatherDimensionNumbersAttr>("dimension_numbers");
}

static int64_t getRank(Value tensor) {
  return cast<ShapedType>(tensor.getType()).getRank();
}

/// Gives the reason why `gather` is no index select, or else nothing.
static StringRef findObstacle(Operation *gather, ExtentSources &sources) {
  GatherDimensionNumbersAttr dims = getDimensionNumbers(gather);
  if (dims.getStartIndexMap().size() != 1 ||
      dims.getStartIndexMap() != dims.getCollapsedSliceDims())
    return "it does not index and collapse just one dimension";
  int64_t dim = dims.getStartIndexMap().front();
  int64_t batch = std::ssize(dims.getOperandBatchingDims());
  if (!llvm::equal(dims.getOperandBatchingDims(), llvm::seq(batch)) ||
      !llvm::equal(dims.getStartIndicesBatchingDims(), llvm::seq(batch)))
    return "its batching dimensions do not come first";

  SourceList operand = sources.getShape(gather->getOperand(0));
  SourceList result = sources.getShape(gather->getResult(0));
  int64_t added = std::ssize(result) - std::ssize(operand);
  SmallVector<int64_t> kept = llvm::to_vector(llvm::seq(batch, dim));
  llvm::append_range(kept, llvm::seq(dim + 1, std::ssize(operand)));
  for (auto [from, to] : llvm::zip_equal(kept, dims.getOffsetDims())) {
    if (to != (from < dim ? from : from + added))
      return "the dimensions of its indices are not where the indexed one was";
    if (operand[from] != result[to])
      return "its slices are not proven whole";
  }
  return {};
}

/// The indices with no dimension for their one component.
static Value getScalarIndices(ImplicitLocOpBuilder &builder,
                              Operation *gather) {
  Tensor indices(builder, gather->getOperand(1));
  int64_t dim = getDimensionNumbers(gather).getIndexVectorDim();
  if (dim == getRank(indices))
    return indices;
  if (hasShape(indices.getType())) {
    Shape shape = getShape(indices);
    shape.erase(shape.begin() + dim);
    return indices.create<ReshapeOp>(
        getTensorType(shape, indices.getElementType()), indices);
  }
  Extents extents = indices.getExtents();
  extents.erase(extents.begin() + dim);
  return reshape(indices, extents);
}

static void legalize(Operation *gather) {
  ImplicitLocOpBuilder builder(gather->getLoc(), gather);
  GatherDimensionNumbersAttr dims = getDimensionNumbers(gather);
  auto select = TorchIndexSelectOp::create(
      builder, gather->getResult(0).getType(), gather->getOperand(0),
      getScalarIndices(builder, gather), dims.getStartIndexMap().front(),
      dims.getOperandBatchingDims().size());
  select->setDiscardableAttrs(gather->getDiscardableAttrDictionary());
  IRRewriter(gather).replaceOp(gather, select);
}

namespace {
struct LegalizeGatherToTorchIndexSelect
    : impl::LegalizeGatherToTorchIndexSelectPassBase<
          LegalizeGatherToTorchIndexSelect> {
  void runOnOperation() override {
    ExtentSources sources(getOperation());
    SmallVector<Operation *> selects;
    getOperation().walk([&](Operation *op) {
      if (!isa<DynamicGatherOp, GatherOp>(op))
        return;
      if (StringRef obstacle = findObstacle(op, sources); !obstacle.empty())
        emitRemark(op->getLoc()) << "the gather stays, since " << obstacle;
      else
        selects.push_back(op);
    });
    llvm::for_each(selects, legalize);
  }
};
} // namespace

} // namespace mlir::hlo
