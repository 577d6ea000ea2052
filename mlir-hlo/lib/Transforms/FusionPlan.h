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

} // namespace mlir::hlo

#endif // MLIR_HLO_LIB_TRANSFORMS_FUSIONPLAN_H
