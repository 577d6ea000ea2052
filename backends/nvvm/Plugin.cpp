#include "Passes.h"
#include "Ptxas.h"
#include "disc/Gpu/Target.h"
#include "disc/Plugins/Backend.h"
#include "mlir/Dialect/LLVMIR/NVVMDialect.h"

namespace mlir::disc::nvvm {

/// A workgroup could have 48 KiB of shared memory, but too few would then fit a
/// multiprocessor.
constexpr disc_gpu::Capabilities kCapabilities = {
    .subgroupSize = kWarpSize,
    .maxWorkgroups = std::numeric_limits<int32_t>::max(),
    .sharedBytes = 32 << 10,
    .maxVectorLanes = 8,
    .hasFloatAtomicAdd = true};

static void buildLoweringPipeline(OpPassManager &pm) {
  llvm_gpu::buildLoweringPipeline(pm, "device", createConvertKernelsPass());
}

namespace {

class NvvmTarget : public disc_gpu::GpuTarget {
public:
  NvvmTarget(std::string architecture, std::string ptxas)
      : GpuTarget(kCapabilities), architecture(std::move(architecture)),
        ptxas(std::move(ptxas)) {}

  std::string getArchitecture() const override { return architecture; }

  void buildBinaryPipeline(OpPassManager &pm,
                           const CompileOptions &options) const override {
    OpPassManager &kernels = pm.nest<gpu::GPUModuleOp>();
    buildLoweringPipeline(kernels);
    kernels.addPass(createAttachBinaryPass(
        {architecture, ptxas, options.getDumpPath("kernels")}));
  }

private:
  std::string architecture;
  std::string ptxas;
};

class NvvmBackend : public Backend {
public:
  StringRef getName() const override { return "nvvm"; }
  StringRef getDevice() const override { return "cuda"; }

  void registerDialects(DialectRegistry &registry) const override {
    registry.insert<gpu::GPUDialect, NVVM::NVVMDialect>();
  }

  llvm::Expected<std::unique_ptr<Target>>
  createTarget(StringRef architecture) const override {
    auto names = kArchitectures.parse(architecture);
    if (!names)
      return names.takeError();
    llvm::Expected<std::string> ptxas = findPtxas();
    if (!ptxas)
      return ptxas.takeError();
    return std::make_unique<NvvmTarget>(llvm_gpu::Architectures::print(*names),
                                        std::move(*ptxas));
  }
};

} // namespace

static void initialize() {
  registerBackend(std::make_unique<NvvmBackend>());
  llvm_gpu::registerPasses();
  registerNvvmPasses();
  PassPipelineRegistration<>("disc-nvvm-lower-kernels",
                             "Lower a gpu.module to the LLVM and NVVM dialects",
                             buildLoweringPipeline);
}

} // namespace mlir::disc::nvvm

DISC_DEFINE_PLUGIN("nvvm", mlir::disc::nvvm::initialize)
