// Ops for decompositions that make tensors, or change their shapes. Each takes
// its static form where the extents allow.

#ifndef MLIR_HLO_LIB_DECOMPOSE_SHAPING_H
#define MLIR_HLO_LIB_DECOMPOSE_SHAPING_H

#include "Tensor.h"

namespace mlir::hlo {

Tensor zeros(ImplicitLocOpBuilder &builder, const Extents &extents,
             Type element);
/// The index of each element along `dim`.
Tensor iota(ImplicitLocOpBuilder &builder, const Extents &extents, int64_t dim,
            Type element);

/// The extents that `shape` holds, with those that `type` states as numbers.
Extents getGivenExtents(Tensor shape, ShapedType type);
Extent countElements(ImplicitLocOpBuilder &builder, const Extents &extents);

Tensor reshape(Tensor x, const Extents &extents);
Tensor transpose(Tensor x, ArrayRef<int64_t> permutation);
Tensor sum(Tensor x, ArrayRef<int64_t> dims);
/// `count` elements along `dim`, from `start` on.
Tensor slice(Tensor x, int64_t dim, const Extent &start, const Extent &count);

/// Ends the call with `message` unless the scalar `holds` is true. In the
/// message, `{K}` stands for the K-th of `values`.
void assertShape(Tensor holds, const Twine &message, ValueRange values);

} // namespace mlir::hlo

#endif // MLIR_HLO_LIB_DECOMPOSE_SHAPING_H
