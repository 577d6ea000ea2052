#include "mlir-hlo/Dialect/mhlo/HloOps.h"
#include "mlir-hlo/Transforms/Passes.h"

namespace mlir::hlo {

#define GEN_PASS_DEF_LEGALIZEGATHERTOTORCHINDEXSELECTPASS
#include "mlir-hlo/Transforms/Passes.h.inc"

namespace {
struct LegalizeGatherToTorchIndexSelect
    : impl::LegalizeGatherToTorchIndexSelectPassBase<
          LegalizeGatherToTorchIndexSelect> {
  void runOnOperation() override {
    getOperation().emitError("the pass is not written yet");
    signalPassFailure();
  }
};
} // namespace

} // namespace mlir::hlo
