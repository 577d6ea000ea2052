#include "mlir-hlo/Emitter/ExtentLowering.h"

#include "mlir-hlo/Dialect/mhlo/Shapes.h"
#include "mlir/Dialect/Arith/IR/Arith.h"

namespace mlir::hlo {

Value ExtentLowering::emitIsMet(mhlo::RequireOp op, Value value) {
  Value zero =
      arith::ConstantOp::create(builder, builder.getZeroAttr(value.getType()));
  return arith::CmpIOp::create(builder,
                               op.getIsEquality() ? arith::CmpIPredicate::eq
                                                  : arith::CmpIPredicate::sge,
                               value, zero);
}

LogicalResult ExtentLowering::verifyDefined(ArrayRef<Expr> exprs) {
  std::optional<unsigned> missing;
  for (const Expr &expr : exprs)
    expr.walkSymbols([&](unsigned symbol) {
      if (!symbols.contains(symbol))
        missing = symbol;
    });
  if (missing)
    return builder.emitError() << "no mhlo.symbol defines s" << *missing;
  return success();
}

LogicalResult ExtentLowering::lower(Operation *op) {
  builder.setLoc(op->getLoc());
  builder.setInsertionPoint(op);
  if (!isa<mhlo::SymbolOp>(op) && factsBlock != op->getBlock())
    facts = getFacts(op);
  factsBlock = isa<mhlo::ExtentOp>(op) ? op->getBlock() : nullptr;

  if (auto symbol = dyn_cast<mhlo::SymbolOp>(op)) {
    symbols[symbol.getId()] = convertSymbol(symbol.getValue());
    return success();
  }
  if (auto extent = dyn_cast<mhlo::ExtentOp>(op)) {
    if (failed(verifyDefined(extent.getValue())))
      return failure();
    extent.replaceAllUsesWith(emitIndex(extent.getValue()));
    return success();
  }
  auto require = cast<mhlo::RequireOp>(op);
  return success(succeeded(verifyDefined(require.getCondition())) &&
                 succeeded(verifyDefined(require.getValues())) &&
                 succeeded(emitRequirement(require)));
}

LogicalResult ExtentLowering::run() {
  SmallVector<Operation *> ops;
  function->walk([&](Operation *op) {
    if (isa<mhlo::SymbolOp, mhlo::ExtentOp, mhlo::RequireOp>(op))
      ops.push_back(op);
  });
  // The facts are read from these ops, so they stay until all are lowered.
  for (Operation *op : ops)
    if (failed(lower(op)))
      return failure();
  for (Operation *op : ops)
    op->erase();
  return success();
}

} // namespace mlir::hlo
