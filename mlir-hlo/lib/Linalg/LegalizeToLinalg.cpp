#include "mlir-hlo/Linalg/Passes.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"

namespace mlir::hlo {

#define GEN_PASS_DEF_LEGALIZETOLINALGPASS
#include "mlir-hlo/Linalg/Passes.h.inc"

namespace {
struct LegalizeToLinalgPass
    : impl::LegalizeToLinalgPassBase<LegalizeToLinalgPass> {
  void runOnOperation() override {
    getOperation().emitError("no op has a lowering to linalg");
    signalPassFailure();
  }
};
} // namespace

} // namespace mlir::hlo
