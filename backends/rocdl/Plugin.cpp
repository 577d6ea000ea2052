#include "Passes.h"
#include "disc/Gpu/Target.h"
#include "disc/Plugins/Backend.h"
#include "mlir/Dialect/LLVMIR/ROCDLDialect.h"

namespace mlir::disc::rocdl {

static disc_gpu::Capabilities getCapabilities(StringRef architecture) {
  // A dispatch counts threads, in 32 bits, and a workgroup has up to 256. With
  // half of the shared memory each, two workgroups fit a compute unit.
  return {.subgroupSize = getWaveSize(architecture),
          .maxWorkgroups = std::numeric_limits<int32_t>::max() / 256,
          .sharedBytes = 32 << 10,
          .maxVectorLanes = 8,
          .hasFloatAtomicAdd = true};
}

static void buildLoweringPipeline(OpPassManager &pm) {
  llvm_gpu::buildLoweringPipeline(pm, "agent", createConvertKernelsPass());
}

namespace {

class RocdlTarget : public disc_gpu::GpuTarget {
public:
  explicit RocdlTarget(ArrayRef<std::string> names)
      : GpuTarget(getCapabilities(names.front())),
        architecture(llvm_gpu::Architectures::print(names)) {}

  std::string getArchitecture() const override { return architecture; }

  void buildBinaryPipeline(OpPassManager &pm,
                           const CompileOptions &options) const override {
    OpPassManager &kernels = pm.nest<gpu::GPUModuleOp>();
    buildLoweringPipeline(kernels);
    kernels.addPass(
        createAttachBinaryPass({architecture, options.getDumpPath("kernels")}));
  }

private:
  std::string architecture;
};

class RocdlBackend : public Backend {
public:
  StringRef getName() const override { return "rocdl"; }
  StringRef getDevice() const override { return "rocm"; }

  void registerDialects(DialectRegistry &registry) const override {
    registry.insert<gpu::GPUDialect, ROCDL::ROCDLDialect>();
  }

  llvm::Expected<std::unique_ptr<Target>>
  createTarget(StringRef architecture) const override {
    auto names = kArchitectures.parse(architecture);
    if (!names)
      return names.takeError();
    return std::make_unique<RocdlTarget>(*names);
  }
};

} // namespace

static void initialize() {
  registerBackend(std::make_unique<RocdlBackend>());
  llvm_gpu::registerPasses();
  registerRocdlPasses();
  PassPipelineRegistration<>(
      "disc-rocdl-lower-kernels",
      "Lower a gpu.module to the LLVM and ROCDL dialects",
      buildLoweringPipeline);
}

} // namespace mlir::disc::rocdl

DISC_DEFINE_PLUGIN("rocdl", mlir::disc::rocdl::initialize)
