#ifndef MLIR_HLO_LIB_BUFFERIZE_TENSORREADS_H
#define MLIR_HLO_LIB_BUFFERIZE_TENSORREADS_H

#include "mlir/Dialect/Bufferization/IR/Bufferization.h"

namespace mlir::hlo {

/// Makes the ops that read the shape or an element of `tensor` read its buffer,
/// and erases it if it then has no use. `isCurrent` says whether the buffer
/// still holds the tensor at an op that extracts an element.
void readFromBuffer(bufferization::ToTensorOp tensor,
                    function_ref<bool(Operation *)> isCurrent);

} // namespace mlir::hlo

#endif // MLIR_HLO_LIB_BUFFERIZE_TENSORREADS_H
