// The broadcast of shapes, which are aligned at their last dimensions.

#ifndef MLIR_HLO_LIB_DECOMPOSE_TRANSLATEBROADCAST_H
#define MLIR_HLO_LIB_DECOMPOSE_TRANSLATEBROADCAST_H

#include "Tensor.h"
#include "mlir-hlo/Analysis/ExtentSources.h"

namespace mlir::hlo {

class Translator;

/// What is known of the broadcasts in the function that is being translated.
struct Broadcasts {
  explicit Broadcasts(Block &body);

  ExtentSources sources;
  CheckedBroadcasts checked;
};

/// The result of the `shape.broadcast` whose operands became `shapes`. It has
/// no meaning unless they are broadcastable.
Extents broadcastShapes(Translator &translator, Operation *op,
                        ArrayRef<Extents> shapes);
/// Whether the broadcasts that a `shape.cstr_broadcastable` guards check all
/// that it does. An assertion would then only repeat them in each call.
bool isCheckedByBroadcasts(Translator &translator, Operation *op);
/// Scalars that are all true if they are. What is plain to see has none.
SmallVector<Tensor> getBroadcastConditions(Translator &translator,
                                           ArrayRef<Extents> shapes);

} // namespace mlir::hlo

#endif // MLIR_HLO_LIB_DECOMPOSE_TRANSLATEBROADCAST_H
