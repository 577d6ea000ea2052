#include "mlir-hlo/Dialect/mhlo/HloOps.h"
#include "mlir-hlo/Transforms/Passes.h"
#include "mlir/Dialect/Shape/IR/Shape.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

namespace mlir::hlo {

#define GEN_PASS_DEF_BROADCASTPROPAGATIONPASS
#include "mlir-hlo/Transforms/Passes.h.inc"

namespace {
struct BroadcastPropagation
    : impl::BroadcastPropagationPassBase<BroadcastPropagation> {
  void runOnOperation() override {
    getOperation().emitError("the pass is not written yet");
    signalPassFailure();
  }
};
} // namespace

} // namespace mlir::hlo
