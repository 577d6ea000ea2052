// JAX writes a strided slice of a tensor with dynamic extents as a gather.

#ifndef MLIR_HLO_LIB_TRANSFORMS_REGULARGATHERS_H
#define MLIR_HLO_LIB_TRANSFORMS_REGULARGATHERS_H

#include "mlir-hlo/Dialect/mhlo/HloOps.h"
#include "mlir/IR/PatternMatch.h"

namespace mlir::hlo {

/// Replaces `op` by views, if its starts go up or down in even steps and none
/// needs clamping.
LogicalResult viewRegularGather(mhlo::GatherOp op, PatternRewriter &rewriter);

} // namespace mlir::hlo

#endif // MLIR_HLO_LIB_TRANSFORMS_REGULARGATHERS_H
