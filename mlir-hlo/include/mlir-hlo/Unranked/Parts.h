// What `--mhlo-decompose-unranked` leaves for the shape analysis.

#ifndef MLIR_HLO_UNRANKED_PARTS_H
#define MLIR_HLO_UNRANKED_PARTS_H

#include "mlir/IR/BuiltinTypes.h"

namespace mlir::hlo {

/// The type of an empty tensor whose extents are 0, a rank, and `kMaxRank`
/// more. It follows the vector that holds the elements of an unranked tensor.
RankedTensorType getCarrierType(MLIRContext *context);

/// Marks an `optimization_barrier` on integer scalars that the analysis takes
/// for new symbols. Arithmetic over `kMaxRank` extents would swamp it.
constexpr StringLiteral kOpaqueAttrName = "mhlo.opaque";

} // namespace mlir::hlo

#endif // MLIR_HLO_UNRANKED_PARTS_H
