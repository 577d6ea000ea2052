// What a profile says of a fusion: the work that it asks for, whatever its
// schedule, and where that comes from.

#ifndef DISC_KERNELS_WORK_H
#define DISC_KERNELS_WORK_H

#include "mlir-hlo/Dialect/lmhlo/LhloOps.h"
#include "mlir-hlo/Symbolic/Expr.h"

namespace mlir::disc {

/// Counts arithmetic, in terms of the fusion's symbols. A math function is one
/// operation.
hlo::Expr countFlops(lmhlo::FusionOp fusion);

/// Counts the bytes that must be read and written, each once.
hlo::Expr countBytes(lmhlo::FusionOp fusion);

/// The location of the op that the fusion is built around.
Location findSource(lmhlo::FusionOp fusion);

} // namespace mlir::disc

#endif // DISC_KERNELS_WORK_H
