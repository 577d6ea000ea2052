// The passes on tensors with symbolic shapes.

#ifndef MLIR_HLO_TRANSFORMS_PASSES_H
#define MLIR_HLO_TRANSFORMS_PASSES_H

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"

namespace mlir::hlo {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "mlir-hlo/Transforms/Passes.h.inc"

/// What the passes on tensors need to know of a target.
struct TargetDescription {
  /// The widest panel, in bytes of sums. 0 packs nothing.
  int64_t panelBytes = 0;
  /// A panel is halved to fit a narrow operand, down to this size.
  int64_t vectorBytes = 0;
  /// Whether it has a schedule for attention fusions.
  bool fusesAttention = false;

  /// The columns in a panel of an operand with `columns` columns, which may be
  /// ShapedType::kDynamic.
  int64_t getPanelWidth(int64_t columns, Type accumulator) const;
};

/// Takes a module with symbolic shapes to fusions.
void buildTensorPipeline(OpPassManager &pm, const TargetDescription &target);

} // namespace mlir::hlo

#endif // MLIR_HLO_TRANSFORMS_PASSES_H
