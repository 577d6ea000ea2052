// Computes the extents of an op's results without running the op.

#ifndef MLIR_HLO_ANALYSIS_REIFY_H
#define MLIR_HLO_ANALYSIS_REIFY_H

#include "mlir/IR/Builders.h"
#include "mlir/IR/DialectRegistry.h"

namespace mlir::hlo {

/// Emits the extents of `result`, which an mhlo op gives, as `index` arithmetic
/// on the `tensor.dim`s of the op's operands and the elements of its shape
/// operands. A static extent is an attribute, and a symbolic one a
/// `mhlo.extent`. The op's constraints are taken to hold.
///
/// Fails, and emits nothing, where the operands do not tell: for a branch, a
/// custom call or an unranked tensor. Needs `arith` and `tensor` to be loaded.
FailureOr<SmallVector<OpFoldResult>> reifyShape(OpBuilder &builder,
                                                OpResult result);

/// Offers the same as upstream's `ReifyRankedShapedTypeOpInterface`.
void registerReifyInterface(DialectRegistry &registry);

} // namespace mlir::hlo

#endif // MLIR_HLO_ANALYSIS_REIFY_H
