#ifndef MLIR_HLO_LIB_DECOMPOSE_BRANCHES_H
#define MLIR_HLO_LIB_DECOMPOSE_BRANCHES_H

#include "mlir/IR/Builders.h"

namespace mlir::hlo {

/// Moves the ops of all branches of an `if` or a `case` ahead of it, and
/// selects among what they return. The caller erases `op`.
SmallVector<Value> selectBranch(ImplicitLocOpBuilder &builder, Operation *op);

} // namespace mlir::hlo

#endif // MLIR_HLO_LIB_DECOMPOSE_BRANCHES_H
