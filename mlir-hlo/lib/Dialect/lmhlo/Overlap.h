#ifndef MLIR_HLO_LIB_DIALECT_LMHLO_OVERLAP_H
#define MLIR_HLO_LIB_DIALECT_LMHLO_OVERLAP_H

#include "mlir/IR/Operation.h"

namespace mlir::lmhlo {

/// Checks that no output of `op` is another of them, or among `inputs`.
inline LogicalResult verifyNoOverlap(Operation *op, ValueRange inputs,
                                     ValueRange outputs) {
  for (Value output : outputs) {
    if (llvm::count(outputs, output) > 1)
      return op->emitOpError("writes two results to one buffer");
    if (llvm::is_contained(inputs, output))
      return op->emitOpError("writes a buffer that it reads, which only an "
                             "elementwise op or an in_place fusion may do");
  }
  return success();
}

} // namespace mlir::lmhlo

#endif // MLIR_HLO_LIB_DIALECT_LMHLO_OVERLAP_H
