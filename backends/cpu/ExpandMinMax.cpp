#include "Passes.h"
#include "mlir-hlo/Emitter/Number.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

namespace mlir::disc::cpu {

#define GEN_PASS_DEF_EXPANDMINMAXPASS
#include "Passes.h.inc"

static bool isConstant(Value value) {
  if (auto broadcast = value.getDefiningOp<vector::BroadcastOp>())
    value = broadcast.getSource();
  return matchPattern(value, m_Constant());
}

static void expand(Operation *op) {
  if (!isa<arith::MaximumFOp, arith::MinimumFOp>(op) ||
      llvm::any_of(op->getOperands(), isConstant))
    return;
  ImplicitLocOpBuilder builder(op->getLoc(), op);
  hlo::Number x(builder, op->getOperand(0));
  hlo::Number y(builder, op->getOperand(1));
  // The two orders disagree only on zeros and NaNs. Joining their bits picks
  // the right zero.
  hlo::Number bits =
      isa<arith::MaximumFOp>(op)
          ? select(x > y, x, y).toBits() & select(y > x, y, x).toBits()
          : select(x < y, x, y).toBits() | select(y < x, y, x).toBits();
  hlo::Number isNan(builder,
                    arith::CmpFOp::create(builder, arith::CmpFPredicate::UNO,
                                          x.getValue(), y.getValue()));
  op->getResult(0).replaceAllUsesWith(
      x.withBits(select(isNan, -1, bits)).getValue());
  op->erase();
}

namespace {
struct ExpandMinMaxPass : impl::ExpandMinMaxPassBase<ExpandMinMaxPass> {
  void runOnOperation() override { getOperation()->walk(expand); }
};
} // namespace

} // namespace mlir::disc::cpu
