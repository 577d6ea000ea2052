// Turns the operands that give a window into attributes, which are expressions.

#include "ShapeAnalysis.h"

namespace mlir::hlo {

using namespace mhlo;

MutableArrayRef<OpOperand> getWindowOperands(Operation *op) {
  if (isa<DynamicConvOp>(op))
    return op->getOpOperands().take_back(1);
  return op->getOpOperands().take_back(isa<DynamicReduceWindowOp>(op) ? 5 : 0);
}

Operation *fixWindow(Operation *op, const ShapeAnalysis &analysis) {
  ImplicitLocOpBuilder builder(op->getLoc(), op);
  auto lists =
      llvm::map_to_vector(getWindowOperands(op), [&](OpOperand &operand) {
        return ExprListAttr::get(op->getContext(),
                                 analysis.getLastingElements(operand));
      });
  if (auto conv = dyn_cast<DynamicConvOp>(op))
    return ConvolutionOp::create(
        builder, conv.getType(), conv.getLhs(), conv.getRhs(),
        conv.getWindowStridesAttr(), conv.getLhsDilationAttr(),
        conv.getRhsDilationAttr(), conv.getWindowReversalAttr(),
        conv.getDimensionNumbers(), conv.getFeatureGroupCountAttr(),
        conv.getBatchGroupCountAttr(), conv.getPrecisionConfigAttr(), nullptr,
        lists[0]);

  auto dynamic = cast<DynamicReduceWindowOp>(op);
  auto fixed = ReduceWindowOp::create(
      builder, op->getResultTypes(), dynamic.getInputs(),
      dynamic.getInitValues(), nullptr, nullptr, nullptr, nullptr, nullptr,
      WindowAttr::get(op->getContext(), lists[0], lists[1], lists[2], lists[3],
                      lists[4]));
  fixed.getBody().takeBody(dynamic.getBody());
  return fixed;
}

} // namespace mlir::hlo
