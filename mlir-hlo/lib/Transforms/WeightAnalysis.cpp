#include "WeightAnalysis.h"

#include "mlir-hlo/Analysis/OpKinds.h"
#include "mlir-hlo/Dialect/mhlo/ControlFlow.h"
#include "mlir-hlo/Dialect/mhlo/Weights.h"

namespace mlir::hlo {

WeightAnalysis::WeightAnalysis(func::FuncOp function) {
  for (BlockArgument argument : function.getArguments())
    if (function.getArgAttr(argument.getArgNumber(), mhlo::kWeightAttrName))
      fixed[argument] = true;
  for (Block &block : function.getBody())
    for (Operation *op : getOpsThroughControlFlow(block))
      visit(op);
}

static bool hasSymbolicAttributes(Operation *op) {
  auto isConstant = [](const Expr &value) {
    return value.getConstant().has_value();
  };
  return llvm::any_of(op->getAttrDictionary(), [&](NamedAttribute attribute) {
    auto list = dyn_cast<mhlo::ExprListAttr>(attribute.getValue());
    return list && !std::ranges::all_of(list.getValues(), isConstant);
  });
}

bool isExpansion(Operation *op, function_ref<bool(Value)> isWorthStoring) {
  if (isGenerator(op) || isa<mhlo::UnfoldOp>(op) ||
      (isa<mhlo::BroadcastInDimOp>(op) && !isReshape(op)))
    return true;
  return (isView(op) || mhlo::isElementwise(op) || isa<mhlo::EmbedOp>(op)) &&
         llvm::none_of(op->getOperands(), isWorthStoring);
}

void WeightAnalysis::visit(Operation *op) {
  auto isStatic = [](Type type) {
    auto tensor = dyn_cast<RankedTensorType>(type);
    return tensor && tensor.hasStaticShape();
  };
  if (!isa<mhlo::MhloDialect>(op->getDialect()) || isa<mhlo::SizesOp>(op) ||
      hasSymbolicAttributes(op) || isControlFlow(op) ||
      !isMemoryEffectFree(op) ||
      !llvm::all_of(op->getResultTypes(), isStatic) ||
      !llvm::all_of(op->getOperands(), [&](Value v) { return isFixed(v); }))
    return;

  bool expands = isExpansion(op, [&](Value v) { return isWorthStoring(v); });
  for (Value result : op->getResults())
    fixed[result] = !expands;
}

} // namespace mlir::hlo
