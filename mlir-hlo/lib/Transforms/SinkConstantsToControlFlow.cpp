#include "mlir-hlo/Dialect/mhlo/HloOps.h"
#include "mlir-hlo/Transforms/Passes.h"

namespace mlir::hlo {

#define GEN_PASS_DEF_SINKCONSTANTSTOCONTROLFLOWPASS
#include "mlir-hlo/Transforms/Passes.h.inc"

namespace {
struct SinkConstantsToControlFlow
    : impl::SinkConstantsToControlFlowPassBase<SinkConstantsToControlFlow> {
  void runOnOperation() override {
    getOperation().emitError("the pass is not written yet");
    signalPassFailure();
  }
};
} // namespace

} // namespace mlir::hlo
