// Finds what a sort has to compare.

#ifndef MLIR_HLO_LIB_TRANSFORMS_SORTKEYS_H
#define MLIR_HLO_LIB_TRANSFORMS_SORTKEYS_H

#include "mlir-hlo/Dialect/mhlo/HloOps.h"

namespace mlir::hlo {

/// The argsort of the first `count` elements in each row of `inputs`, which
/// stand for those of `sort`. Its comparator must be elementwise. With
/// `isReversed`, the order is the opposite of the comparator's.
mhlo::ArgsortOp emitArgsort(ImplicitLocOpBuilder &builder, mhlo::SortOp sort,
                            ValueRange inputs, const Expr &count,
                            bool isReversed);

} // namespace mlir::hlo

#endif // MLIR_HLO_LIB_TRANSFORMS_SORTKEYS_H
