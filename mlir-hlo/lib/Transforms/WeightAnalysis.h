// Finds the values that are the same in every call.

#ifndef MLIR_HLO_LIB_TRANSFORMS_WEIGHTANALYSIS_H
#define MLIR_HLO_LIB_TRANSFORMS_WEIGHTANALYSIS_H

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace mlir::hlo {

class WeightAnalysis {
public:
  explicit WeightAnalysis(func::FuncOp function);

  /// Whether `value` depends on nothing but weights and constants.
  bool isFixed(Value value) const { return fixed.contains(value); }

  /// Whether `value` is fixed, and worth its memory. A broadcast is not.
  bool isWorthStoring(Value value) const { return fixed.lookup(value); }

private:
  void visit(Operation *op);

  /// For each fixed value, whether it is worth storing.
  DenseMap<Value, bool> fixed;
};

/// Whether the result of `op` only repeats or generates elements, so that it is
/// better computed where it is read than stored.
bool isExpansion(Operation *op, function_ref<bool(Value)> isWorthStoring);

} // namespace mlir::hlo

#endif // MLIR_HLO_LIB_TRANSFORMS_WEIGHTANALYSIS_H
