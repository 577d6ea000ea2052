// The body of a twin may be written on buffers: it takes its results as last
// arguments, and ends in `lmhlo.terminator`. Passes work on the other form.

#ifndef MLIR_HLO_DIALECT_LMHLO_BUFFERBODIES_H
#define MLIR_HLO_DIALECT_LMHLO_BUFFERBODIES_H

#include "mlir/IR/Operation.h"

namespace mlir::lmhlo {

/// Rewrites each such body of `op` on tensors, or reports why it cannot.
LogicalResult moveBodiesToTensors(Operation *op);

/// Does so for all twins in `root`, which is verified.
void moveAllBodiesToTensors(Operation *root);

} // namespace mlir::lmhlo

#endif // MLIR_HLO_DIALECT_LMHLO_BUFFERBODIES_H
