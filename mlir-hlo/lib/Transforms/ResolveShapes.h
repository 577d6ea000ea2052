#ifndef MLIR_HLO_LIB_TRANSFORMS_RESOLVESHAPES_H
#define MLIR_HLO_LIB_TRANSFORMS_RESOLVESHAPES_H

#include "mlir/IR/Operation.h"

namespace mlir::hlo {

/// Computes each `shape.shape_of` and `tensor.dim` of an op's result from the
/// op's operands, as far up as that goes. A `shape.broadcast` or a constraint
/// then takes the operands of a `shape.broadcast` in place of its result.
void resolveShapes(Operation *root);

/// Erases the computations of shapes that nothing uses.
void eraseDeadShapes(Operation *root);

} // namespace mlir::hlo

#endif // MLIR_HLO_LIB_TRANSFORMS_RESOLVESHAPES_H
