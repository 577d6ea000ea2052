#include "mlir-hlo/Dialect/chlo/ChloOps.h"
#include "mlir-hlo/Dialect/stablehlo/Spellings.h"
#include "mlir-hlo/Import/Passes.h"

namespace mlir::hlo {

#define GEN_PASS_DEF_LEGALIZESTABLEHLOPASS
#include "mlir-hlo/Import/ImportPasses.h.inc"

namespace {
struct LegalizeStablehlo : impl::LegalizeStablehloPassBase<LegalizeStablehlo> {
  void runOnOperation() override {
    if (failed(stablehlo::convertSpellings(getOperation())))
      signalPassFailure();
  }
};
} // namespace

} // namespace mlir::hlo
