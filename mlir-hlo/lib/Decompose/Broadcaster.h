// Makes the implicit broadcasts of a `chlo` op explicit.

#ifndef MLIR_HLO_LIB_DECOMPOSE_BROADCASTER_H
#define MLIR_HLO_LIB_DECOMPOSE_BROADCASTER_H

#include "mlir-hlo/Analysis/ExtentSources.h"
#include "mlir/IR/Builders.h"

namespace mlir::hlo {

class Broadcaster {
public:
  /// Keeps what `sources` proves of `op`, whose operands may then be replaced.
  Broadcaster(Operation *op, ExtentSources &sources);

  /// Gives what `compute` makes of the operands in the shape of the result.
  Value emit(ImplicitLocOpBuilder &builder,
             function_ref<Value(ValueRange)> compute) const;

private:
  SmallVector<Value> createShapes(ImplicitLocOpBuilder &builder) const;
  Value createShape(ImplicitLocOpBuilder &builder) const;
  SmallVector<Value> broadcastOperands(ImplicitLocOpBuilder &builder,
                                       Value shape) const;

  Operation *op;
  /// Has the shape that the operands are broadcast to.
  RankedTensorType type;
  bool isProven = true;
  /// For each operand, whether it has the shape of the result.
  SmallVector<bool> isComplete;
};

} // namespace mlir::hlo

#endif // MLIR_HLO_LIB_DECOMPOSE_BROADCASTER_H
