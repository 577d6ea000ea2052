#include "mlir-hlo/Bufferize/Passes.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

namespace mlir::hlo {

#define GEN_PASS_DEF_COPYREMOVALPASS
#include "mlir-hlo/Bufferize/Passes.h.inc"

namespace {
struct CopyRemovalPass : impl::CopyRemovalPassBase<CopyRemovalPass> {
  void runOnOperation() override {
    getOperation()->emitError() << getArgument() << " is not implemented";
    signalPassFailure();
  }
};
} // namespace

} // namespace mlir::hlo
