// Extents, offsets and strides are kept as expressions over the `index` values
// of the new function, so that two ways to compute one compare equal.

#ifndef MLIR_HLO_LIB_RAISE_INDICES_H
#define MLIR_HLO_LIB_RAISE_INDICES_H

#include "../Decompose/Shaping.h"
#include "mlir-hlo/Symbolic/Expr.h"

namespace mlir::hlo {

class Indices {
public:
  explicit Indices(ImplicitLocOpBuilder &builder) : builder(builder) {}

  Expr get(Value index);
  /// The extents of `tensor`, which `getTensor` gives wherever one is needed.
  Shape getShape(ShapedType type, const std::function<Value()> &getTensor);
  Shape getShape(Value tensor);
  /// A number that depends on where a buffer is in memory. Tensors have no such
  /// thing, so no result may depend on it.
  Expr makeUnknown();
  /// The op behind `expr`, if that is just one value.
  Operation *getDefiningOp(const Expr &expr) const;

  Value emit(const Expr &expr);
  Tensor emitScalar(const Expr &expr);
  Extents emitExtents(ArrayRef<Expr> shape);
  Value emitVector(ArrayRef<Expr> values);

  /// Ends the call unless `lhs` is EQ or LE `rhs`. In the message, `{K}` is
  /// the K-th of `values`. Gives the assertion, or null if none is needed.
  Operation *require(const Expr &lhs, mhlo::ComparisonDirection direction,
                     const Expr &rhs, const Twine &message,
                     ArrayRef<Expr> values);
  /// Requires that `what` has the shape that `other` has.
  SmallVector<Operation *> requireEqual(ArrayRef<Expr> shape,
                                        ArrayRef<Expr> expected,
                                        const Twine &what, StringRef other);

  ImplicitLocOpBuilder &builder;

private:
  Expr addSymbol(std::function<Value()> emitter);

  SmallVector<std::function<Value()>> emitters;
  DenseMap<unsigned, Value> opaque;
  DenseMap<Value, Expr> known;
};

/// Whether `op` stands for a number that `makeUnknown` gave.
bool isUnknownIndex(Operation *op);

} // namespace mlir::hlo

#endif // MLIR_HLO_LIB_RAISE_INDICES_H
