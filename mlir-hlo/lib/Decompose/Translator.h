// Writes a function anew, in `mhlo` alone.
//
// This is no dialect conversion, because the new type of a shape depends on the
// op that makes it: `!shape.shape` does not state a length. The old ops stay
// valid until the end, so a region can be translated more than once.

#ifndef MLIR_HLO_LIB_DECOMPOSE_TRANSLATOR_H
#define MLIR_HLO_LIB_DECOMPOSE_TRANSLATOR_H

#include "Shaping.h"
#include "TranslateBroadcast.h"
#include "mlir/IR/IRMapping.h"

namespace mlir::hlo {

/// Whether `op` is of a dialect that has no place in the new function.
bool needsTranslation(Operation *op);
/// The type that stands for `type`, where nothing more is known.
Type translateType(Type type);
/// Whether `op` only computes on a few integers, and cannot fail.
bool isShapeArithmetic(Operation *op);

class Translator : public OpBuilder::Listener {
public:
  using Values = SmallVector<Value>;

  explicit Translator(Location loc) : builder(loc, loc.getContext(), this) {}

  /// Emits the ops of `block` but the last, and gives what that one yields.
  FailureOr<Values> inlineBlock(Block &block, ValueRange arguments = {});
  /// Gives `target` a block that does all that `block` does.
  LogicalResult copyBlock(Block &block, Region &target);

  /// What stands for an old value.
  Tensor get(Value old) { return {builder, values.lookup(old)}; }
  Values get(ValueRange old);
  Extent getExtent(OpFoldResult old);
  Extents getExtents(ArrayRef<OpFoldResult> old);
  /// A vector of integers keeps its length. Others take the type of the result.
  LogicalResult replace(Operation *old, ValueRange results);
  LogicalResult replace(Operation *old, Tensor result) {
    return replace(old, ValueRange(Value(result)));
  }

  /// Gives equal values for a tensor each time, wherever it is asked.
  Extents getShape(Tensor tensor);
  /// Whether the host can compute `value` from extents and constants. A check
  /// of any other value makes it wait for the device.
  bool followsFromShapes(Value value) const {
    return fromShapes.contains(value);
  }
  bool followsFromShapes(const Extent &extent) const;
  /// Those of the function that the old `op` is in.
  Broadcasts &getBroadcasts(Operation *op);

  ImplicitLocOpBuilder builder;

private:
  LogicalResult translate(Operation *op);
  LogicalResult checkTypes(Operation *op);
  LogicalResult copyForeign(Operation *op);
  LogicalResult copy(Operation *op);
  Value getOperandOfCopy(OpOperand &old);
  void notifyOperationInserted(Operation *op, OpBuilder::InsertPoint) override;

  IRMapping values;
  DenseMap<Value, Extents> shapes;
  DenseSet<Value> fromShapes;
  std::optional<Broadcasts> broadcasts;
};

/// The error for an op that has no translation.
LogicalResult refuse(Operation *op);

LogicalResult translateAffine(Translator &translator, Operation *op);
LogicalResult translateArith(Translator &translator, Operation *op);
LogicalResult translateMath(Translator &translator, Operation *op);
LogicalResult translateScf(Translator &translator, Operation *op);
LogicalResult translateShape(Translator &translator, Operation *op);
LogicalResult translateTensor(Translator &translator, Operation *op);
/// The result of the `mhlo` op in integers, if it is the length of a range.
std::optional<Tensor> matchRangeLength(Translator &translator, Operation *op);

/// Asserts a predicate that the program states, and shows what it compares.
void assertStated(Tensor holds, StringRef message);
/// Asserts that `index` is less than `extent`, if the host knows both.
void assertInBounds(Translator &translator, const Extent &index,
                    const Extent &extent, Operation *op);
/// `tensor.dim` or `shape.dim`.
LogicalResult translateDim(Translator &translator, Operation *op);
/// The bits of `x` as an unsigned number, in some type that holds it.
Tensor asUnsigned(Translator &translator, Tensor x);
/// The quotient of signed integers, rounded down or up.
Tensor divideDown(Translator &translator, Tensor x, Tensor y, Operation *op);
Tensor divideUp(Translator &translator, Tensor x, Tensor y, Operation *op);
/// One of two tensors, whose shapes may differ.
Tensor chooseTensor(Tensor condition, Tensor onTrue, Tensor onFalse);

} // namespace mlir::hlo

#endif // MLIR_HLO_LIB_DECOMPOSE_TRANSLATOR_H
