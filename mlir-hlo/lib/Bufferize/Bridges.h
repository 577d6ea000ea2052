// Joins buffers to the ops of other dialects that stay on tensors.

#ifndef MLIR_HLO_LIB_BUFFERIZE_BRIDGES_H
#define MLIR_HLO_LIB_BUFFERIZE_BRIDGES_H

#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Transforms/DialectConversion.h"

namespace mlir::hlo {

bool isRowMajor(Type type);

/// Replaces `op` by a list of extents, which reads of single ones see through,
/// if it is a `shape.shape_of` of known length. Gives whether it was.
bool expandShapeOf(Operation *op);

/// Turns a tensor type into the type of its storage.
class BufferTypeConverter : public TypeConverter {
public:
  BufferTypeConverter();

  /// Must follow the conversion. An op that only reads an extent or an element
  /// then reads it from the buffer.
  void shortenBridges();

private:
  SmallVector<bufferization::ToTensorOp> tensors;
};

} // namespace mlir::hlo

#endif // MLIR_HLO_LIB_BUFFERIZE_BRIDGES_H
