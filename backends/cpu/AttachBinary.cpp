#include "Architecture.h"
#include "Passes.h"
#include "disc-ral/Dialect/RalOps.h"

namespace mlir::disc::cpu {

#define GEN_PASS_DEF_ATTACHBINARYPASS
#include "Passes.h.inc"

namespace {
struct AttachBinaryPass : impl::AttachBinaryPassBase<AttachBinaryPass> {
  using Base::Base;

  void getDependentDialects(DialectRegistry &registry) const override {
    disc_ral::registerNativeCodeDialects(registry);
  }

  void runOnOperation() override {
    ModuleOp kernels = getOperation();
    FailureOr<Architecture> target =
        Architecture::find(architecture, kernels.getLoc());
    if (failed(target))
      return signalPassFailure();
    FailureOr<std::string> binary =
        disc_ral::compileObject(kernels, target->getMachine(), {2, dumpPrefix});
    if (failed(binary))
      return signalPassFailure();
    kernels->setAttr(disc_ral::kBinaryAttrName,
                     StringAttr::get(&getContext(), *binary));
  }
};
} // namespace

} // namespace mlir::disc::cpu
