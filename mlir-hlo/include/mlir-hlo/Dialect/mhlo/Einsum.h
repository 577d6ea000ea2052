// The equation of `einsum` and `unary_einsum`.

#ifndef MLIR_HLO_DIALECT_MHLO_EINSUM_H
#define MLIR_HLO_DIALECT_MHLO_EINSUM_H

#include "mlir/IR/Operation.h"

namespace mlir::mhlo {

/// A letter, or for the K-th dimension from the end of an ellipsis, -K.
using Label = int64_t;
using Labels = SmallVector<Label>;

struct Equation {
  /// Reads that of `op`, and reports it if it does not suit the op's ranks.
  static FailureOr<Equation> parse(Operation *op);

  SmallVector<Labels, 2> operands;
  Labels result;
};

} // namespace mlir::mhlo

#endif // MLIR_HLO_DIALECT_MHLO_EINSUM_H
