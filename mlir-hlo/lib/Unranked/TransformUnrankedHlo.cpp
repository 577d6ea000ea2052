#include "Specializer.h"
#include "mlir-hlo/Unranked/Passes.h"

namespace mlir::hlo {

#define GEN_PASS_DEF_TRANSFORMUNRANKEDHLOPASS
#include "mlir-hlo/Unranked/Passes.h.inc"

static void flatten(Operation *op) {
  ImplicitLocOpBuilder builder(op->getLoc(), op);
  Specializer specializer(builder, op);
  if (specializer.getGroupCount() > 1)
    return;
  Value result = specializer.emitResult([&] { return specializer.emitFlat(); });
  IRRewriter(builder).replaceOp(op, result);
}

namespace {
struct TransformUnrankedHloPass
    : impl::TransformUnrankedHloPassBase<TransformUnrankedHloPass> {
  void runOnOperation() override {
    getOperation().walk([](Operation *op) {
      if (needsRank(op) &&
          !isa<chlo::RankSpecializationClusterOp>(op->getParentOp()))
        flatten(op);
    });
  }
};
} // namespace

} // namespace mlir::hlo
