// What gather and scatter have in common: windows of an operand, one for each
// vector in a tensor of start indices.

#ifndef MLIR_HLO_EMITTER_INDEXEDWINDOWS_H
#define MLIR_HLO_EMITTER_INDEXEDWINDOWS_H

#include "mlir-hlo/Dialect/mhlo/HloOps.h"
#include "mlir-hlo/Symbolic/Indexing.h"

namespace mlir::hlo {

struct IndexedWindows {
  explicit IndexedWindows(mhlo::GatherOp op);
  explicit IndexedWindows(mhlo::ScatterOp op);

  /// The index in `starts` of entry `component` of the vector for `index`.
  Index getStartsIndex(ArrayRef<Expr> index, size_t component) const;
  /// Spreads the window's entries of `values` over the operand's dimensions.
  Index spread(ArrayRef<Expr> values, const Expr &collapsed) const;
  /// The index in the operand, if the window for `index` starts at 0.
  Index getUnshiftedIndex(ArrayRef<Expr> index) const;

  Value operand;
  Value starts;
  int64_t vectorDim;
  /// The dimensions of the gathered or scattered tensor that run in a window.
  ArrayRef<int64_t> windowDims;
  /// The dimensions of the operand in which a window has no extent.
  ArrayRef<int64_t> collapsedDims;
  ArrayRef<int64_t> operandBatchDims;
  ArrayRef<int64_t> startsBatchDims;
};

} // namespace mlir::hlo

#endif // MLIR_HLO_EMITTER_INDEXEDWINDOWS_H
