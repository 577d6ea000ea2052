// Buffers whose elements follow each other with no gaps.

#ifndef MLIR_HLO_DIALECT_LMHLO_ROWMAJOR_H
#define MLIR_HLO_DIALECT_LMHLO_ROWMAJOR_H

#include "mlir-hlo/Symbolic/Expr.h"
#include "mlir/IR/Builders.h"

namespace mlir::lmhlo {

hlo::Shape getRowMajorStrides(ArrayRef<hlo::Expr> shape);

/// Gives another `shape` to `buffer`, which has no strides of its own. `emit`
/// must give an attribute for a constant.
Value emitReshapeView(OpBuilder &builder, Location loc, Value buffer,
                      ArrayRef<hlo::Expr> shape,
                      function_ref<OpFoldResult(const hlo::Expr &)> emit);

} // namespace mlir::lmhlo

#endif // MLIR_HLO_DIALECT_LMHLO_ROWMAJOR_H
