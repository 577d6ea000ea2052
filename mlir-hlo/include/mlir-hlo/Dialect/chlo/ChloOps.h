// The ops of the `chlo` dialect.

#ifndef MLIR_HLO_DIALECT_CHLO_CHLOOPS_H
#define MLIR_HLO_DIALECT_CHLO_CHLOOPS_H

#include "mlir-hlo/Dialect/mhlo/HloOps.h"

#include "mlir-hlo/Dialect/chlo/ChloDialect.h.inc"

namespace mlir::chlo {

LogicalResult verifyBroadcasting(Operation *op);

/// The operands are broadcast to the shape of the result.
template <typename ConcreteOp>
struct BroadcastingTrait : OpTrait::TraitBase<ConcreteOp, BroadcastingTrait> {
  static LogicalResult verifyTrait(Operation *op) {
    return verifyBroadcasting(op);
  }
};

/// Whether `op`, of `mhlo` or `chlo`, computes each element from those at the
/// same index of its operands, once they are broadcast as NumPy does.
bool isRankAgnostic(Operation *op);

/// The dimensions of the result of `op` that those of its `operand` become.
SmallVector<int64_t> getBroadcastDimensions(Operation *op, Value operand);

} // namespace mlir::chlo

#define GET_OP_CLASSES
#include "mlir-hlo/Dialect/chlo/ChloOps.h.inc"

#endif // MLIR_HLO_DIALECT_CHLO_CHLOOPS_H
