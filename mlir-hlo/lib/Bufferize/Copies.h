// Makes copies between buffers, and removes those that no op could miss.

#ifndef MLIR_HLO_LIB_BUFFERIZE_COPIES_H
#define MLIR_HLO_LIB_BUFFERIZE_COPIES_H

#include "Aliasing.h"
#include "mlir/IR/Builders.h"

namespace mlir::hlo {

Operation *emitCopy(OpBuilder &builder, Location loc, Value source,
                    Value target);

/// Whether `op` only copies its first operand to its second.
bool isCopy(Operation *op);

// Each of these gives whether it has erased `copy`, and a temporary with it.

/// The readers of a temporary target read the source instead. `hasOwnViews`
/// says that only `emitBroadcastView` has asked for the target's strides, and
/// so that any will do.
bool readFromSource(Operation *copy, const Aliasing &aliasing,
                    bool hasOwnViews = false);
/// The writers of a temporary source write to the target instead.
bool writeToTarget(Operation *copy, const Aliasing &aliasing);
/// A temporary source that ends at the copy lives on as the new target.
bool keepSourceAsTarget(Operation *copy);

} // namespace mlir::hlo

#endif // MLIR_HLO_LIB_BUFFERIZE_COPIES_H
