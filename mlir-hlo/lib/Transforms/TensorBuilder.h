// Builds ops on tensors with symbolic shapes, and works out their types.

#ifndef MLIR_HLO_LIB_TRANSFORMS_TENSORBUILDER_H
#define MLIR_HLO_LIB_TRANSFORMS_TENSORBUILDER_H

#include "mlir-hlo/Dialect/mhlo/Shapes.h"
#include "mlir-hlo/Dialect/mhlo/Window.h"

namespace mlir::hlo {

/// A dimension of an `mhlo.unfold`.
struct Axis {
  Expr extent;
  /// The dimension that it walks along, and how far at a time.
  int64_t dim = 0;
  Expr step = 0;
};

class TensorBuilder : public ImplicitLocOpBuilder {
public:
  using Values = SmallVector<Value>;
  /// Builds the ops that combine two lists of scalars into one.
  using Combiner = function_ref<Values(ValueRange, ValueRange)>;

  /// Builds before `op`, and at its location.
  explicit TensorBuilder(Operation *op)
      : ImplicitLocOpBuilder(op->getLoc(), op), anchor(op) {}

  Value scalar(TypedAttr value);
  Value splat(Value scalar, ArrayRef<Expr> shape);
  Value reshape(Value tensor, ArrayRef<Expr> shape);
  Value transpose(Value tensor, ArrayRef<int64_t> permutation);
  Value convert(Value tensor, Type element);
  /// Contracts [B, M, K] with [B, K, N].
  Value multiplyMatrices(Value lhs, Value rhs, Type element);
  /// Keeps `tensor` from being fused into its users.
  Value copy(Value tensor);

  /// Pads and dilates `tensor` as `window` says, if it says so at all.
  Value embed(Value tensor, Value background, const mhlo::Window &window);
  /// The `size` elements along `dim` from `start` on, which are all there.
  Value crop(Value tensor, int64_t dim, const Expr &start, const Expr &size);
  /// The kernel that gives the sums of `op` without its `window_reversal`.
  Value getReversedKernel(mhlo::ConvolutionOp op);
  Value unfold(Value tensor, ArrayRef<Axis> axes);

  Values reduce(ValueRange inputs, ValueRange inits, ArrayRef<int64_t> dims,
                Combiner combine);
  /// Combines along the first `count` dimensions, strictly in order.
  Values fold(ValueRange inputs, ValueRange inits, size_t count,
              Combiner combine);
  /// Is `fold` if there are few elements to combine, and else `reduce`.
  Values reduceLeading(ValueRange inputs, ValueRange inits, size_t count,
                       Combiner combine);

  /// A combiner that adds.
  Values add(ValueRange lhs, ValueRange rhs);
  /// A combiner that repeats the ops of `body`.
  Values apply(Region &body, ValueRange lhs, ValueRange rhs);

private:
  void fillBody(Region &body, ValueRange inits, Combiner combine);

  Operation *anchor;
};

} // namespace mlir::hlo

#endif // MLIR_HLO_LIB_TRANSFORMS_TENSORBUILDER_H
