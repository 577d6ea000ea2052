// Decides which ops are computed together.

#ifndef MLIR_HLO_LIB_TRANSFORMS_FUSIONPLAN_H
#define MLIR_HLO_LIB_TRANSFORMS_FUSIONPLAN_H

#include "mlir-hlo/Dialect/mhlo/HloOps.h"

#include <deque>

namespace mlir::hlo {

/// The ops of one fusion.
struct FusionGroup {
  mhlo::FusionKind kind;
  /// In program order. A cheap op may be in several groups.
  SmallVector<Operation *> ops;
  /// The values that this group stores.
  SmallVector<Value> results;
};

/// Whether `op` computes a tensor in a kernel.
bool isFusible(Operation *op);

/// Divides `ops`, which are fusible and in program order, into groups with no
/// cycle among them.
std::deque<FusionGroup> planFusions(ArrayRef<Operation *> ops);

/// Merges each chain of a contraction, a row fusion and a contraction whose
/// intermediate tensors nothing else reads.
void mergeAttention(std::deque<FusionGroup> &groups);

/// Whether each of the `rows` rows of the result of `operand`'s owner reads
/// only the same row of `operand`.
bool staysInRow(OpOperand &operand, const Expr &rows);

} // namespace mlir::hlo

#endif // MLIR_HLO_LIB_TRANSFORMS_FUSIONPLAN_H
