// The properties of ops that fusion and schedules decide by.

#ifndef MLIR_HLO_ANALYSIS_OPKINDS_H
#define MLIR_HLO_ANALYSIS_OPKINDS_H

#include "mlir-hlo/Dialect/mhlo/HloOps.h"
#include "mlir-hlo/Symbolic/Expr.h"

namespace mlir::hlo {

/// Reports an error unless the `mhlo` ops in `root` have symbolic shapes.
LogicalResult checkSymbolicShapes(Operation *root);

Expr getElementCount(Value tensor);

/// A splat constant, an iota, or extents as data: an op that reads no tensor.
bool isGenerator(Operation *op);

/// An op that only names the elements of its one tensor operand differently.
bool isView(Operation *op);

/// A reshape, or a broadcast that only adds dimensions of extent 1.
bool isReshape(Operation *op);

/// What `tensor` is a reshape of, through any number of them.
Value skipReshapes(Value tensor);

/// Whether `transpose` reads across the rows of its operand.
bool movesLastDimension(mhlo::TransposeOp transpose);

/// An op whose elements the element emitter computes one by one.
bool isEmittable(Operation *op);

/// The work for one element, in units of an addition.
int64_t getElementCost(Operation *op);

/// The identity of the reducer, if that is one commutative and associative op
/// on one input. Only such a reduction may be spread over lanes in any order.
TypedAttr getReducerIdentity(Region &reducer);
inline TypedAttr getReducerIdentity(mhlo::ReduceOp reduce) {
  return getReducerIdentity(reduce.getBody());
}

/// Whether `reduce` has an identity, and reduces the trailing dimensions.
bool isRowReduction(mhlo::ReduceOp reduce);

/// A normalized contraction has the form [B, M, K] x [B, K, N].
mhlo::DotDimensionNumbersAttr getNormalDimensions(MLIRContext *context);
bool isNormalized(mhlo::DotGeneralOp dot);

/// The layout of a [B, K, N] operand that is packed in panels of columns.
inline Layout getPanelLayout(int64_t width) {
  return {{0, 2, 1}, {{2, width}}};
}

/// The bytes of a vector that one sum of `type` takes. Narrow integers get no
/// more lanes than 32-bit ones.
inline int64_t getLaneBytes(Type type) {
  return std::max(4U, type.getIntOrFloatBitWidth() / 8);
}

/// The element type in which a contraction or a convolution sums.
Type getAccumulatorType(Operation *op);

} // namespace mlir::hlo

#endif // MLIR_HLO_ANALYSIS_OPKINDS_H
