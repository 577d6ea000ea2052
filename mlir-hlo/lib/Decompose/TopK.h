// Top-k, as the first elements of a sort.

#ifndef MLIR_HLO_LIB_DECOMPOSE_TOPK_H
#define MLIR_HLO_LIB_DECOMPOSE_TOPK_H

#include "Tensor.h"

namespace mlir::hlo {

/// The `k` largest or smallest elements of each row of `x`, and their indices.
SmallVector<Tensor> emitTopK(Tensor x, const Extent &k, bool isLargest = true);

} // namespace mlir::hlo

#endif // MLIR_HLO_LIB_DECOMPOSE_TOPK_H
