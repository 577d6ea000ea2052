#ifndef DISC_RAL_TARGET_SIGNATURE_H
#define DISC_RAL_TARGET_SIGNATURE_H

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace mlir::disc_ral {

/// What a caller of a model gives and gets.
struct Signature {
  struct Tensor {
    /// Empty if the source gives none.
    std::string name;
    /// A scalar has rank 0, and `index` is i64. It may be unranked.
    TensorType type;
  };

  /// Reads the signature of an entry on tensors, whose weights are marked by
  /// `mhlo.weight`. A type that cannot pass through RAL is an error.
  static FailureOr<Signature> get(func::FuncOp entry);

  std::vector<Tensor> inputs;
  std::vector<Tensor> weights;
  std::vector<Tensor> outputs;
};

} // namespace mlir::disc_ral

#endif // DISC_RAL_TARGET_SIGNATURE_H
