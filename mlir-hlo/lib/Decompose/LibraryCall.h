// Emits a library call, before shapes are inferred.

#ifndef MLIR_HLO_LIB_DECOMPOSE_LIBRARYCALL_H
#define MLIR_HLO_LIB_DECOMPOSE_LIBRARYCALL_H

#include "Tensor.h"

namespace mlir::hlo {

using CallOptions = SmallVector<std::pair<StringRef, int64_t>>;

struct LibraryCall {
  struct Result {
    Extents extents;
    Type element;
  };

  SmallVector<Tensor> emit(ImplicitLocOpBuilder &builder) const;

  StringRef library;
  StringRef function;
  CallOptions options;
  SmallVector<Value> inputs;
  SmallVector<Result> results;
};

} // namespace mlir::hlo

#endif // MLIR_HLO_LIB_DECOMPOSE_LIBRARYCALL_H
