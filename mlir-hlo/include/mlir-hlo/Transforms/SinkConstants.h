#ifndef MLIR_HLO_TRANSFORMS_SINKCONSTANTS_H
#define MLIR_HLO_TRANSFORMS_SINKCONSTANTS_H

#include "mlir/IR/Region.h"

namespace mlir::hlo {

/// Gives `region` a copy of each constant that it uses from outside, and erases
/// one that is left with no user. Says whether it now uses nothing from
/// outside.
bool sinkConstants(Region &region);

} // namespace mlir::hlo

#endif // MLIR_HLO_TRANSFORMS_SINKCONSTANTS_H
