#ifndef MLIR_HLO_IMPORT_TUPLES_H
#define MLIR_HLO_IMPORT_TUPLES_H

#include "mlir/IR/Operation.h"

namespace mlir::hlo {

/// Makes the branches and loops in `root` pass the tensors of their tuples one
/// by one. Signatures and all other ops keep their tuples.
void flattenControlFlowTuples(Operation *root);

} // namespace mlir::hlo

#endif // MLIR_HLO_IMPORT_TUPLES_H
