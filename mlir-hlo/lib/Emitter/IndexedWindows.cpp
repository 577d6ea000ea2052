#include "mlir-hlo/Emitter/IndexedWindows.h"

#include "mlir-hlo/Dialect/mhlo/Shapes.h"

namespace mlir::hlo {

IndexedWindows::IndexedWindows(mhlo::GatherOp op)
    : operand(op.getOperand()), starts(op.getStartIndices()) {
  auto dims = op.getDimensionNumbers();
  vectorDim = dims.getIndexVectorDim();
  windowDims = dims.getOffsetDims();
  collapsedDims = dims.getCollapsedSliceDims();
  operandBatchDims = dims.getOperandBatchingDims();
  startsBatchDims = dims.getStartIndicesBatchingDims();
}

IndexedWindows::IndexedWindows(mhlo::ScatterOp op)
    : operand(op.getInputs().front()), starts(op.getScatterIndices()) {
  auto dims = op.getScatterDimensionNumbers();
  vectorDim = dims.getIndexVectorDim();
  windowDims = dims.getUpdateWindowDims();
  collapsedDims = dims.getInsertedWindowDims();
  operandBatchDims = dims.getInputBatchingDims();
  startsBatchDims = dims.getScatterIndicesBatchingDims();
}

Index IndexedWindows::getStartsIndex(ArrayRef<Expr> index,
                                     size_t component) const {
  Index result = select(index, getOtherDims(index.size(), windowDims));
  if (result.size() < getShape(starts).size())
    result.insert(result.begin() + vectorDim, static_cast<int64_t>(component));
  return result;
}

Index IndexedWindows::spread(ArrayRef<Expr> values,
                             const Expr &collapsed) const {
  Index result(getShape(operand).size(), collapsed);
  for (auto [to, from] : llvm::zip_equal(
           getOtherDims(result.size(), collapsedDims, operandBatchDims),
           windowDims))
    result[to] = values[from];
  return result;
}

Index IndexedWindows::getUnshiftedIndex(ArrayRef<Expr> index) const {
  Index result = spread(index, 0);
  Index startsIndex = getStartsIndex(index, 0);
  for (auto [to, from] : llvm::zip_equal(operandBatchDims, startsBatchDims))
    result[to] = startsIndex[from];
  return result;
}

} // namespace mlir::hlo
