// What is left of our dialects once no op computes on buffers.

#ifndef MLIR_HLO_LIB_LINALG_LEFTOVERS_H
#define MLIR_HLO_LIB_LINALG_LEFTOVERS_H

#include "mlir/IR/BuiltinOps.h"

namespace mlir::hlo {

/// Lowers symbols, extents and requirements, and drops the attributes that may
/// be dropped. Any other op, type or attribute of ours is an error.
LogicalResult removeLeftovers(ModuleOp module);

} // namespace mlir::hlo

#endif // MLIR_HLO_LIB_LINALG_LEFTOVERS_H
