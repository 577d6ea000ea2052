#ifndef MLIR_HLO_LIB_TRANSFORMS_MERGEASSUMING_H
#define MLIR_HLO_LIB_TRANSFORMS_MERGEASSUMING_H

#include "mlir/IR/Operation.h"

namespace mlir::hlo {

/// Resolves shapes across the `shape.assuming` regions in `root`, and merges
/// the regions of a block for as long as their constraints can go ahead of the
/// first. A region also takes in the elementwise ops and broadcasts after it.
void mergeAssumingRegions(Operation *root);

} // namespace mlir::hlo

#endif // MLIR_HLO_LIB_TRANSFORMS_MERGEASSUMING_H
