// How reductions, scans and transposes walk their operands.

#ifndef DISC_KERNELS_GEOMETRY_H
#define DISC_KERNELS_GEOMETRY_H

#include "disc/Kernels/KernelBuilder.h"

namespace mlir::disc {

/// Sees the inputs of a reduction or a scan as [outer, depth, columns], where
/// `depth` is all reduced dimensions, and `columns` is the last kept one if it
/// is stored inside them.
struct ReductionGeometry {
  /// Gives the elements at a depth.
  using Source = function_ref<Values(const Expr &)>;
  /// Takes the reduction of all up to a depth.
  using Sink = function_ref<void(const Expr &, ValueRange)>;

  /// Describes the first such op in `fusion`.
  explicit ReductionGeometry(ScheduledFusion &fusion);

  /// An index in `kept`.
  Index getKeptIndex(const Expr &outer, const Expr &column) const;
  /// The index of the inputs' elements that are combined at step `position`.
  Index getInputIndex(ArrayRef<Expr> keptIndex, const Expr &position) const;
  Values emitInputs(KernelBuilder &kernel, ArrayRef<Expr> keptIndex,
                    const Expr &position) const;
  Values emitInits(KernelBuilder &kernel) const;
  Values combine(KernelBuilder &kernel, ValueRange lhs, ValueRange rhs) const;

  /// These go one by one through a range of the depth, which is not empty.
  Values fold(KernelBuilder &kernel, const Expr &begin, const Expr &end,
              Source source, const Expr &step = 1) const;
  /// `carry` is the reduction of all before `begin`. It is kept apart from the
  /// running total, so that it does not swamp small terms. Gives the next one.
  Values scan(KernelBuilder &kernel, const Expr &begin, const Expr &end,
              ValueRange carry, Source source, Sink sink) const;

  Operation *op;
  SmallVector<Type> elementTypes;
  /// Whether the elements may be combined in any order.
  bool isCommutative = false;
  /// The extents of the dimensions that are not reduced.
  Shape kept;
  Expr outer, depth, columns;

private:
  Shape input;
  SmallVector<int64_t> reducedDims;
  SmallVector<int64_t> keptDims;
  bool isReversed = false;
  /// The kept dimensions that count as `outer`.
  size_t outerRank;
};

/// Whether `fusion` has one reduction, and results only of its size.
bool isLoneReduction(ScheduledFusion &fusion);

/// A transpose that moves the last dimension, and where that dimension goes.
struct TransposedRead {
  mhlo::TransposeOp transpose;
  size_t across = 0;
};

/// Finds one that `tensor` reads at its own index, if there is any.
TransposedRead findTransposedRead(Value tensor);

} // namespace mlir::disc

#endif // DISC_KERNELS_GEOMETRY_H
