// A backend whose one pass goes wrong, for testing reproducers. The
// architecture says how: it is `crash` or `fail`.

#include "disc/Plugins/Backend.h"
#include "mlir-hlo/Transforms/Passes.h"

#include <csignal>

using namespace mlir;

namespace {

struct WreckPass : PassWrapper<WreckPass, OperationPass<func::FuncOp>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(WreckPass)

  WreckPass() = default;
  WreckPass(const WreckPass &other) : PassWrapper(other) {}

  StringRef getArgument() const override { return "disc-wreck"; }

  void runOnOperation() override {
    if (way == "crash")
      std::raise(SIGSEGV);
    getOperation().emitError("wrecked as asked");
    signalPassFailure();
  }

  Option<std::string> way{*this, "way"};
};

class CrashingTarget : public disc::Target {
public:
  explicit CrashingTarget(StringRef way) : way(way) {}

  std::string getArchitecture() const override { return way; }
  hlo::TargetDescription getDescription() const override { return {}; }
  bool sharesHostMemory() const override { return false; }
  disc_ral::Machine getHostMachine() const override { return {}; }
  std::vector<std::string> getRequiredCpuFeatures() const override {
    return {};
  }
  void buildKernelPipeline(OpPassManager &pm) const override {
    auto pass = std::make_unique<WreckPass>();
    pass->way = way;
    pm.addNestedPass<func::FuncOp>(std::move(pass));
  }
  void buildBinaryPipeline(OpPassManager &,
                           const disc::CompileOptions &) const override {}

private:
  std::string way;
};

struct CrashingBackend : disc::Backend {
  StringRef getName() const override { return "crashing"; }
  StringRef getDevice() const override { return "wreck"; }
  llvm::Expected<std::unique_ptr<disc::Target>>
  createTarget(StringRef architecture) const override {
    return std::make_unique<CrashingTarget>(architecture);
  }
};

} // namespace

static void initialize() {
  disc::registerBackend(std::make_unique<CrashingBackend>());
  PassRegistration<WreckPass>();
}

DISC_DEFINE_PLUGIN("crashing", initialize)
