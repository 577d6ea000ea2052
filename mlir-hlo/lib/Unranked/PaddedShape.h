// A shape of unknown length, in a form whose length is known.

#ifndef MLIR_HLO_LIB_UNRANKED_PADDEDSHAPE_H
#define MLIR_HLO_LIB_UNRANKED_PADDEDSHAPE_H

#include "mlir-hlo/Unranked/Parts.h"
#include "mlir/IR/Builders.h"

namespace mlir::hlo {

/// Leading 1s change neither the count of elements nor how a shape broadcasts,
/// so most ops can work on `extents` as it is.
struct PaddedShape {
  /// An index, of at most `kMaxRank`.
  Value rank;
  /// A tensor of `kMaxRank` indices: 1s, and then the extents.
  Value extents;
};

class PaddedShapeBuilder : public ImplicitLocOpBuilder {
public:
  explicit PaddedShapeBuilder(Operation *before)
      : ImplicitLocOpBuilder(before->getLoc(), before) {}

  /// There may be at most `kMaxRank` extents.
  PaddedShape fromExtents(ValueRange extents);
  /// From a vector of integers of any length, which is checked.
  PaddedShape fromVector(Value vector);
  /// From an empty tensor whose extents are 0, the rank, and the padded ones.
  PaddedShape fromCarrier(Value carrier);

  /// The extents, after a check that there are `rank` of them.
  SmallVector<Value> toExtents(const PaddedShape &shape, int64_t rank);
  /// A vector of indices, whose length is the rank.
  Value toVector(const PaddedShape &shape);
  Value toCarrier(const PaddedShape &shape);

  /// The extent of dimension `dim`, after a check that there is one.
  Value getExtent(const PaddedShape &shape, Value dim);
  Value haveOneRank(ArrayRef<PaddedShape> shapes);
  PaddedShape broadcast(ArrayRef<PaddedShape> shapes);
  /// What `chlo.minimum_broadcast_shapes` gives.
  SmallVector<PaddedShape> merge(ArrayRef<PaddedShape> shapes);

  void requireEqual(ArrayRef<PaddedShape> shapes);
  void requireBroadcastable(ArrayRef<PaddedShape> shapes);
  void requireNotNegative(const PaddedShape &shape);

private:
  /// In `message`, `{K}` stands for the K-th of the indices in `values`.
  void require(Value condition, const Twine &message, ValueRange values);
  Value constant(int64_t value);
  Value extract(Value vector, int64_t position);
  Value toTensor(Value scalar);
  PaddedShape hide(Value rank, ValueRange extents);
  Value equal(Value lhs, Value rhs);
  SmallVector<Value> numberMergedDimensions(ArrayRef<PaddedShape> shapes);
};

} // namespace mlir::hlo

#endif // MLIR_HLO_LIB_UNRANKED_PADDEDSHAPE_H
