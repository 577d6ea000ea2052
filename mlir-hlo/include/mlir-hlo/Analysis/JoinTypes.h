#ifndef MLIR_HLO_ANALYSIS_JOINTYPES_H
#define MLIR_HLO_ANALYSIS_JOINTYPES_H

#include "mlir/IR/TypeRange.h"

namespace mlir::hlo {

/// The type that says only what all of `types` agree on. They are equal, or
/// tensors of one rank and element type.
Type joinTypes(TypeRange types);

} // namespace mlir::hlo

#endif // MLIR_HLO_ANALYSIS_JOINTYPES_H
