// What passes need to look into branches and loops.

#ifndef MLIR_HLO_DIALECT_MHLO_CONTROLFLOW_H
#define MLIR_HLO_DIALECT_MHLO_CONTROLFLOW_H

#include "mlir/IR/Operation.h"

namespace mlir::hlo {

/// Whether `op` is a branch or a loop, of `mhlo` or of `scf`. The regions of
/// any other op describe a kernel.
bool isControlFlow(Operation *op);

/// The ops of `block` and of the control flow in it. Each comes before those
/// that it holds.
SmallVector<Operation *> getOpsThroughControlFlow(Block &block);

/// Whether any of them shows that the shape analysis has run.
bool hasSymbols(Block &block);

/// Erases those of them that have no use and no effect.
void eraseDeadOps(Block &block);

} // namespace mlir::hlo

#endif // MLIR_HLO_DIALECT_MHLO_CONTROLFLOW_H
