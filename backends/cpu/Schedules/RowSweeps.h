// Computes one row of a fusion's row reductions and of their consumers. The row
// stays in cache from the first sweep over its columns to the last.

#ifndef DISC_BACKENDS_CPU_SCHEDULES_ROWSWEEPS_H
#define DISC_BACKENDS_CPU_SCHEDULES_ROWSWEEPS_H

#include "Kernel.h"

namespace mlir::disc::cpu {

class RowSweeps {
public:
  /// Takes the number of a result, a column, its index, and the element there.
  using Sink = function_ref<void(size_t, const Expr &, ArrayRef<Expr>, Value)>;

  RowSweeps(Kernel &kernel, ValueRange results);

  const Expr &getRows() const { return rows; }
  /// A rough time for one row.
  Expr getCycles() const;

  /// Hands each element of the results in row `number` to `sink`.
  void emit(const Expr &number, Sink sink);

private:
  /// One pass over the columns of a row.
  struct Sweep {
    Expr columns;
    /// The tensors that it computes.
    Values roots;
    /// Either of these says what becomes of each root.
    SmallVector<mhlo::ReduceOp> reductions;
    SmallVector<size_t> results;
    /// The tensors that it leaves in scratch.
    Values kept;
  };

  /// A column, as an index in some way of shaping a row.
  struct Column {
    ArrayRef<Expr> index, shape;
    Expr getNumber() const { return hlo::linearize(index, shape); }
  };

  size_t getRowRank(Value tensor) const;
  Expr getColumns(Value tensor) const;
  Index getIndex(Value tensor, Column column) const;

  void planSweeps(ValueRange results);
  void chooseKept(size_t position);

  void restoreKept(const Sweep &sweep, Column column);
  Values emitRoots(const Sweep &sweep, Column column);
  void prefetchStreams(const Sweep &sweep, const Expr &column);
  Values accumulate(const Sweep &sweep, const Expr &column, ValueRange sums);
  Values getIdentities(const Sweep &sweep, int64_t count);
  Values combine(const Sweep &sweep, ValueRange lhs, ValueRange rhs);
  Values narrow(const Sweep &sweep, Values partials, int64_t count);
  Values reduceVectors(const Sweep &sweep, int64_t wide, const Expr &begin,
                       const Expr &end, ArrayRef<int64_t> blocks);
  void emitReductions(const Sweep &sweep);
  void emitResults(const Sweep &sweep, Sink sink);

  Kernel &kernel;
  int64_t lanes;
  Expr rows;
  Expr row;
  SmallVector<Sweep, 4> sweeps;
  DenseMap<Value, Array> scratch;
};

} // namespace mlir::disc::cpu

#endif // DISC_BACKENDS_CPU_SCHEDULES_ROWSWEEPS_H
