#include "mlir-hlo/Dialect/mhlo/HloOps.h"
#include "mlir-hlo/Transforms/Passes.h"

namespace mlir::hlo {

#define GEN_PASS_DEF_FORMFMAPASS
#include "mlir-hlo/Transforms/Passes.h.inc"

static void formFma(Operation *sum) {
  if (!isa<mhlo::AddOp, mhlo::SubtractOp>(sum) ||
      !isa<FloatType>(getElementTypeOrSelf(sum->getResult(0))))
    return;
  for (unsigned side : {0, 1}) {
    auto multiply = sum->getOperand(side).getDefiningOp<mhlo::MulOp>();
    if (!multiply || !multiply->hasOneUse())
      continue;
    ImplicitLocOpBuilder builder(sum->getLoc(), sum);
    Type type = sum->getResult(0).getType();
    SmallVector<Value> operands = {multiply.getLhs(), multiply.getRhs(),
                                   sum->getOperand(1 - side)};
    if (isa<mhlo::SubtractOp>(sum)) {
      Value &subtrahend = side == 0 ? operands[2] : operands[0];
      subtrahend = mhlo::NegOp::create(builder, type, subtrahend);
    }
    sum->replaceAllUsesWith(mhlo::FmaOp::create(builder, type, operands));
    sum->erase();
    multiply.erase();
    return;
  }
}

namespace {
struct FormFmaPass : impl::FormFmaPassBase<FormFmaPass> {
  void runOnOperation() override { getOperation().walk(formFma); }
};
} // namespace

} // namespace mlir::hlo
