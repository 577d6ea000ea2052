// The arithmetic of the `affine` dialect, in which upstream's passes write the
// extents of `tensor` ops.

#include "Lists.h"
#include "Translator.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"

namespace mlir::hlo {

static Tensor evaluate(Translator &translator, AffineExpr expr, AffineMap map,
                       Operation *op) {
  if (auto constant = dyn_cast<AffineConstantExpr>(expr))
    return {translator.builder, Extent(constant.getValue())};
  if (auto dim = dyn_cast<AffineDimExpr>(expr))
    return translator.get(op->getOperand(dim.getPosition()));
  if (auto symbol = dyn_cast<AffineSymbolExpr>(expr))
    return translator.get(
        op->getOperand(map.getNumDims() + symbol.getPosition()));
  auto binary = cast<AffineBinaryOpExpr>(expr);
  Tensor x = evaluate(translator, binary.getLHS(), map, op);
  Tensor y = evaluate(translator, binary.getRHS(), map, op);
  switch (expr.getKind()) {
  case AffineExprKind::Add:
    return x + y;
  case AffineExprKind::Mul:
    return x * y;
  case AffineExprKind::CeilDiv:
    return divideUp(translator, x, y, op);
  case AffineExprKind::FloorDiv:
    return divideDown(translator, x, y, op);
  default:
    return x - divideDown(translator, x, y, op) * y;
  }
}

LogicalResult translateAffine(Translator &translator, Operation *op) {
  if (!isa<affine::AffineApplyOp, affine::AffineMaxOp, affine::AffineMinOp>(op))
    return refuse(op);
  AffineMap choices = op->getAttrOfType<AffineMapAttr>("map").getValue();
  Tensor result = evaluate(translator, choices.getResult(0), choices, op);
  for (AffineExpr expr : choices.getResults().drop_front()) {
    Tensor next = evaluate(translator, expr, choices, op);
    result = isa<affine::AffineMinOp>(op) ? map<mhlo::MinOp>(result, next)
                                          : map<mhlo::MaxOp>(result, next);
  }
  return translator.replace(op, result);
}

} // namespace mlir::hlo
