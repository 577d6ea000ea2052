// Moves between the ways of naming one element of a row-major tensor.

#ifndef MLIR_HLO_SYMBOLIC_INDEXING_H
#define MLIR_HLO_SYMBOLIC_INDEXING_H

#include "mlir-hlo/Symbolic/Expr.h"

namespace mlir::hlo {

/// One coordinate for each dimension of a tensor.
using Index = SmallVector<Expr, 4>;

/// The position of `index` in row-major order.
Expr linearize(ArrayRef<Expr> index, ArrayRef<Expr> shape);

/// The inverse of `linearize`.
Index delinearize(const Expr &position, ArrayRef<Expr> shape);

/// The index of an element, where the first `rowRank` dimensions count as rows
/// and the others as columns.
Index splitIndex(const Expr &row, const Expr &column, ArrayRef<Expr> shape,
                 size_t rowRank);

/// The index in `to` of the element at `index` in `from`. A dimension that both
/// shapes have keeps its coordinate, with no division.
Index reshapeIndex(ArrayRef<Expr> index, ArrayRef<Expr> from,
                   ArrayRef<Expr> to);

/// The fewest leading dimensions whose extents multiply to `count`.
std::optional<size_t> findPrefix(ArrayRef<Expr> shape, const Expr &count);

/// 1 if `value` is above 0, else 0.
inline Expr isPositive(const Expr &value) { return min(max(value, 0), 1); }

/// The entries of `values` at `positions`.
Shape select(ArrayRef<Expr> values, ArrayRef<int64_t> positions);

/// The dimensions below `rank` that are in neither list, in order.
SmallVector<int64_t> getOtherDims(size_t rank, ArrayRef<int64_t> some,
                                  ArrayRef<int64_t> others = {});

} // namespace mlir::hlo

#endif // MLIR_HLO_SYMBOLIC_INDEXING_H
