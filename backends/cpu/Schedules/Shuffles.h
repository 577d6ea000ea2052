// Moves elements between the lanes of vectors.

#ifndef DISC_BACKENDS_CPU_SCHEDULES_SHUFFLES_H
#define DISC_BACKENDS_CPU_SCHEDULES_SHUFFLES_H

#include "Kernel.h"

namespace mlir::disc::cpu {

using Combiner = function_ref<Values(ValueRange, ValueRange)>;

/// Combines the halves of each of `vectors` until it has `lanes` lanes.
Values narrow(ImplicitLocOpBuilder &builder, Values vectors, int64_t lanes,
              Combiner combine);

/// Combines all lanes of `vectors` into scalars, in their order.
Values foldLanes(ImplicitLocOpBuilder &builder, Values vectors,
                 Combiner combine);
/// Combines each lane with all before it, in their order.
Values scanLanes(ImplicitLocOpBuilder &builder, Values vectors,
                 Combiner combine);
Values getLastLane(ImplicitLocOpBuilder &builder, ValueRange vectors);

/// The first lane of each of `vectors`, then the second of each, and so on.
Value interleave(ImplicitLocOpBuilder &builder, Values vectors);

/// The `count` positions from `first` on. One at or past `end` is replaced by
/// the last valid one, so that all can be read.
Index getClampedRun(Kernel &kernel, const Expr &first, int64_t count,
                    const Expr &end);

/// A rectangle of a matrix whose columns are contiguous.
struct Rectangle {
  /// `firstRow` is a multiple of the lanes of a register.
  Expr firstRow, endRow;
  /// `width` is a power of two. The matrix has `columns` columns in all.
  Expr firstColumn;
  int64_t width;
  Expr columns;
};

/// Copies `part` to the rows of the 2-D array `target` from `targetRow` on, by
/// transposing squares in registers. It writes whole squares, and fills what
/// lies outside the matrix with arbitrary values.
void copyTransposing(Kernel &kernel, const Rectangle &part,
                     function_ref<Value(const Expr &, const Expr &)> read,
                     Array target, const Expr &targetRow);

} // namespace mlir::disc::cpu

#endif // DISC_BACKENDS_CPU_SCHEDULES_SHUFFLES_H
