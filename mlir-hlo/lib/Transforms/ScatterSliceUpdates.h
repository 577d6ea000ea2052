#ifndef MLIR_HLO_LIB_TRANSFORMS_SCATTERSLICEUPDATES_H
#define MLIR_HLO_LIB_TRANSFORMS_SCATTERSLICEUPDATES_H

#include "mlir-hlo/Dialect/mhlo/HloOps.h"

namespace mlir::hlo {

/// Builds a scatter that has the result of `op`, whose rank is not 0.
mhlo::ScatterOp createScatter(ImplicitLocOpBuilder &builder,
                              mhlo::DynamicUpdateSliceOp op);

/// Whether `tensor` is in memory before the kernel that reads it. One that the
/// same kernel could compute has to be written in full anyway.
bool isStored(Value tensor);

} // namespace mlir::hlo

#endif // MLIR_HLO_LIB_TRANSFORMS_SCATTERSLICEUPDATES_H
