// Emits the ops of the `shape` dialect that broadcasts need.

#ifndef MLIR_HLO_TRANSFORMS_SHAPEOPS_H
#define MLIR_HLO_TRANSFORMS_SHAPEOPS_H

#include "mlir/IR/Builders.h"

namespace mlir::hlo {

/// The shape of a ranked `tensor` whose dimensions become `dims` of `rank`, in
/// the form that `shape.broadcast` takes: aligned at the end, with 1 elsewhere.
Value createAlignedShape(ImplicitLocOpBuilder &builder, Value tensor,
                         ArrayRef<int64_t> dims, int64_t rank);

/// The broadcast of `shapes`, the longest of which has this rank.
Value createBroadcastShape(ImplicitLocOpBuilder &builder, ValueRange shapes,
                           int64_t rank);

/// A shape as a vector of `index`, from one of any integers.
Value castToIndices(ImplicitLocOpBuilder &builder, Value shape);

/// A `dynamic_broadcast_in_dim` to the extents of `type`, which `shape` holds.
/// With no `shape`, a `broadcast_in_dim`. The element type stays.
Value createBroadcast(ImplicitLocOpBuilder &builder, Value tensor,
                      RankedTensorType type, Value shape,
                      ArrayRef<int64_t> dims);

} // namespace mlir::hlo

#endif // MLIR_HLO_TRANSFORMS_SHAPEOPS_H
