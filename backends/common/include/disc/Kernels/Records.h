// What the schedules of an argsort move around.

#ifndef DISC_KERNELS_RECORDS_H
#define DISC_KERNELS_RECORDS_H

#include "disc/Kernels/KernelBuilder.h"

namespace mlir::disc {

/// Sees the keys of an argsort as [rows, length], and its result as
/// [rows, count].
struct SortGeometry {
  explicit SortGeometry(mhlo::ArgsortOp argsort);

  mutable mhlo::ArgsortOp argsort;
  Shape outer;
  Expr rows, length, count;
  /// Whether the comparator is `<` on one signed integer. No other is trusted
  /// to be an order.
  bool isOrdered;
  /// Whether a record is one integer, with the key above the position.
  bool isPacked;
  /// The element types of a record, which has the keys and then the position.
  SmallVector<Type> fields;
};

/// Memory for records, with a flat array for each field.
struct Slots {
  SmallVector<Array> fields;
  Expr first;

  Slots from(const Expr &slot) const { return {fields, first + slot}; }
};

/// Emits records, as scalars or as vectors.
class Records {
public:
  Records(KernelBuilder &kernel, const SortGeometry &geometry)
      : kernel(kernel), geometry(geometry) {}

  Values emitKeys(const Expr &row, const Expr &position);
  Values emitRecord(const Expr &row, const Expr &position);
  Values getKeys(ValueRange record);
  /// Stores the position of `record` as the result's element `rank` in `row`.
  void emitResult(ValueRange record, const Expr &row, const Expr &rank);

  /// Whether the comparator puts the keys `lhs` before the keys `rhs`.
  Value compareKeys(ValueRange lhs, ValueRange rhs);
  /// Whether the record `later` has to move ahead of the record `earlier`.
  Value overtakes(ValueRange later, ValueRange earlier);

  Values load(const Slots &slots, const Expr &slot);
  void store(ValueRange record, const Slots &slots, const Expr &slot);

protected:
  KernelBuilder &kernel;
  const SortGeometry &geometry;

private:
  Index getIndex(const Expr &row, const Expr &column);
};

} // namespace mlir::disc

#endif // DISC_KERNELS_RECORDS_H
