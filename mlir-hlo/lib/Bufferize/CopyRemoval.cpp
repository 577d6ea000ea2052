// Upstream avoids copies while it bufferizes, and removes none afterwards.

#include "Copies.h"
#include "mlir-hlo/Bufferize/Passes.h"

namespace mlir::hlo {

#define GEN_PASS_DEF_COPYREMOVALPASS
#include "mlir-hlo/Bufferize/Passes.h.inc"

namespace {
struct CopyRemovalPass : impl::CopyRemovalPassBase<CopyRemovalPass> {
  void runOnOperation() override {
    SmallVector<Operation *> copies;
    getOperation()->walk([&](Operation *op) {
      if (isCopy(op))
        copies.push_back(op);
    });
    Aliasing aliasing(getOperation());
    for (Operation *copy : copies) {
      if (copy->getOperand(0) == copy->getOperand(1))
        copy->erase();
      else if (!writeToTarget(copy, aliasing) &&
               !readFromSource(copy, aliasing))
        keepSourceAsTarget(copy);
    }
  }
};
} // namespace

} // namespace mlir::hlo
