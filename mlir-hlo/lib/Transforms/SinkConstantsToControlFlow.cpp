#include "mlir-hlo/Dialect/mhlo/HloOps.h"
#include "mlir-hlo/Transforms/Passes.h"
#include "mlir-hlo/Transforms/SinkConstants.h"
#include "mlir/Transforms/RegionUtils.h"

namespace mlir::hlo {

#define GEN_PASS_DEF_SINKCONSTANTSTOCONTROLFLOWPASS
#include "mlir-hlo/Transforms/Passes.h.inc"

bool sinkConstants(Region &region) {
  SetVector<Value> captured;
  getUsedValuesDefinedAbove(region, captured);
  OpBuilder builder(region);
  bool isIsolated = true;
  for (Value value : captured) {
    Operation *constant = value.getDefiningOp();
    if (!constant || !constant->hasTrait<OpTrait::ConstantLike>()) {
      isIsolated = false;
      continue;
    }
    replaceAllUsesInRegionWith(value, builder.clone(*constant)->getResult(0),
                               region);
    if (value.use_empty())
      constant->erase();
  }
  return isIsolated;
}

namespace {
struct SinkConstantsToControlFlow
    : impl::SinkConstantsToControlFlowPassBase<SinkConstantsToControlFlow> {
  void runOnOperation() override {
    // Inner ops come first, so that no copy is made only to sink further.
    getOperation().walk([](Operation *op) {
      if (isa<mhlo::CaseOp, mhlo::IfOp, mhlo::SortOp, mhlo::WhileOp>(op))
        for (Region &region : op->getRegions())
          sinkConstants(region);
    });
  }
};
} // namespace

} // namespace mlir::hlo
