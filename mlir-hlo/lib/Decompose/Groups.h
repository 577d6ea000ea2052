// The ops of CHLO that work through a dimension in parts.

#ifndef MLIR_HLO_LIB_DECOMPOSE_GROUPS_H
#define MLIR_HLO_LIB_DECOMPOSE_GROUPS_H

#include "mlir-hlo/Dialect/chlo/ChloOps.h"

namespace mlir::hlo {

/// Replaces `op` by a contraction of a copy of its left operand for each group,
/// with zeros outside that group.
void decomposeRaggedDot(chlo::RaggedDotOp op);

/// Replaces `op` by a loop, whose outputs are updated one slice at a time.
void decomposeScan(chlo::ScanOp op);

} // namespace mlir::hlo

#endif // MLIR_HLO_LIB_DECOMPOSE_GROUPS_H
