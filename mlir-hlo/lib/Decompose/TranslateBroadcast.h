// The broadcast of shapes, which are aligned at their last dimensions.

#ifndef MLIR_HLO_LIB_DECOMPOSE_TRANSLATEBROADCAST_H
#define MLIR_HLO_LIB_DECOMPOSE_TRANSLATEBROADCAST_H

#include "Translator.h"

namespace mlir::hlo {

/// It has no meaning unless the shapes are broadcastable.
Extents broadcastShapes(Translator &translator, ArrayRef<Extents> shapes);
/// Scalars that are all true if they are. What is plain to see has none.
SmallVector<Tensor> getBroadcastConditions(Translator &translator,
                                           ArrayRef<Extents> shapes);

} // namespace mlir::hlo

#endif // MLIR_HLO_LIB_DECOMPOSE_TRANSLATEBROADCAST_H
