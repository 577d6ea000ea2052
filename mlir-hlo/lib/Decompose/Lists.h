// Short vectors of integers, such as shapes, as lists of their elements. What
// is a constant stays a number, so that it can be a length or a position.

#ifndef MLIR_HLO_LIB_DECOMPOSE_LISTS_H
#define MLIR_HLO_LIB_DECOMPOSE_LISTS_H

#include "Tensor.h"

namespace mlir::hlo {

/// As many as the shape analysis evaluates.
constexpr int64_t maxListLength = 64;

/// Whether `type` is a static vector of so many integers or fewer.
bool isList(Type type);

/// The value of an integer constant whose elements are all equal.
std::optional<int64_t> getNumber(Value tensor);

/// A negative number becomes a value, since no type may state it.
Extent toExtent(ImplicitLocOpBuilder &builder, int64_t number);
Extent toExtent(Tensor scalar);
Extent add(ImplicitLocOpBuilder &builder, const Extent &x, const Extent &y);
Extent multiply(ImplicitLocOpBuilder &builder, const Extent &x,
                const Extent &y);
/// Whether both are numbers, and the first is less.
bool isBelow(const Extent &x, const Extent &y);

/// The elements of a static vector of integers.
Extents unpack(Tensor list);
/// A vector of i64.
Tensor pack(ImplicitLocOpBuilder &builder, ArrayRef<Extent> elements);
/// The element at `position`, or 0 if there is none.
Tensor pick(ImplicitLocOpBuilder &builder, ArrayRef<Extent> elements,
            const Extent &position);

} // namespace mlir::hlo

#endif // MLIR_HLO_LIB_DECOMPOSE_LISTS_H
