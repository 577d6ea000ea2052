// The innermost loop of a contraction: a few rows times one panel of columns.

#ifndef DISC_BACKENDS_CPU_SCHEDULES_REGISTERTILE_H
#define DISC_BACKENDS_CPU_SCHEDULES_REGISTERTILE_H

#include "Kernel.h"

namespace mlir::disc::cpu {

/// A contraction's extents, and the tile that suits it.
struct TileShape {
  TileShape(const Architecture &cpu, mhlo::DotGeneralOp dot);

  mhlo::DotGeneralOp dot;
  Type sumType;
  Expr batches, rows, depth, columns;
  int64_t tileRows;
  int64_t panelWidth;
  Expr panels;
  /// K is cut into slices. One fits in the L1 cache, and is short enough for a
  /// running total to stay accurate.
  Expr sliceDepth, slices;
};

/// Cuts `extent` into nearly equal parts of at most about `limit`.
Expr getPartSize(const Expr &extent, const Expr &limit, int64_t alignment);

/// Where a tile is among the rows.
struct Tile {
  Expr number, count;
  Expr firstRow, rows;
};

class RegisterTile {
public:
  RegisterTile(Kernel &kernel, const TileShape &shape)
      : kernel(kernel), shape(shape) {}

  struct Operands {
    /// The scalar at a row and a k.
    function_ref<Value(const Expr &, const Expr &)> left;
    /// The panel's vector at a k.
    function_ref<Value(const Expr &)> right;
  };

  /// The tile's sums go to a 2-D array, from this row and column on.
  struct Sums {
    Array array;
    Expr row, column;
  };

  /// Covers the rows from `begin` up to `end`, of which there is at least one.
  void forEachTile(const Expr &begin, const Expr &end,
                   function_ref<void(const Tile &)> body);

  /// Sums the products in `slice` of K. The first slice overwrites `sums`, and
  /// the others add to them.
  void multiply(const Tile &tile, const Expr &slice, Operands operands,
                const Sums &sums);

  /// Computes the fusion's results from the finished `sums`.
  void runEpilogue(const Tile &tile, const Expr &batch, const Expr &panel,
                   const Sums &sums);

  Expr getSliceBegin(const Expr &slice) const;
  Expr getSliceEnd(const Expr &slice) const;

private:
  Values sumProducts(const Expr &firstRow, int64_t rows, const Expr &slice,
                     Operands operands);
  void storeSums(ValueRange values, const Expr &slice, const Sums &sums);
  void forRowCount(const Expr &rows, int64_t most,
                   function_ref<void(int64_t)> body);

  Kernel &kernel;
  const TileShape &shape;
};

} // namespace mlir::disc::cpu

#endif // DISC_BACKENDS_CPU_SCHEDULES_REGISTERTILE_H
