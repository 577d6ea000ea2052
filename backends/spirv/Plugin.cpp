#include "Passes.h"
#include "disc/Gpu/Passes.h"
#include "disc/Gpu/Target.h"
#include "disc/Plugins/Backend.h"
#include "mlir-hlo/Emitter/Passes.h"
#include "mlir/Dialect/Math/Transforms/Passes.h"
#include "mlir/Dialect/SCF/Transforms/Passes.h"
#include "mlir/Transforms/Passes.h"

namespace mlir::disc::vulkan {
namespace {

struct Architecture {
  StringRef name;
  /// The default is what every Vulkan device has.
  disc_gpu::Capabilities capabilities;
  bool emulatesSubgroups = false;
  bool splitsFma = false;
};

// The emulations let one device test what others do: wide subgroups, more
// shared memory (of which the shuffles take 1 KiB), an Fma that rounds twice,
// and a grid too small for the work.
constexpr Architecture kArchitectures[] = {
    {"generic", {}},
    {"emulate32", {.subgroupSize = 32, .sharedBytes = 31 << 10}, true, true},
    {"emulate64", {.subgroupSize = 64, .maxWorkgroups = 7}, true}};

class VulkanTarget : public disc_gpu::GpuTarget {
public:
  explicit VulkanTarget(const Architecture &architecture)
      : GpuTarget(architecture.capabilities), architecture(architecture) {}

  std::string getArchitecture() const override {
    return architecture.name.str();
  }

  void buildBinaryPipeline(OpPassManager &pm,
                           const CompileOptions &options) const override {
    OpPassManager &kernels = pm.nest<gpu::GPUModuleOp>();
    if (architecture.emulatesSubgroups)
      kernels.addPass(disc_gpu::createEmulateSubgroupsPass(
          {architecture.capabilities.subgroupSize}));
    OpPassManager &functions = kernels.nest<gpu::GPUFuncOp>();
    functions.addPass(hlo::createExpandMathPass());
    functions.addPass(createRoundCorrectlyPass());
    if (architecture.splitsFma)
      functions.addPass(math::createMathExpandOpsPass({{"fma"}}));
    functions.addPass(createExpandOpsPass());
    functions.addPass(createEmulateF16Pass());
    functions.addPass(createForToWhileLoopPass());
    functions.addPass(createCSEPass());
    kernels.addPass(createConvertKernelsPass());
    OpPassManager &modules = kernels.nest<spirv::ModuleOp>();
    modules.addPass(createControlFloatsPass());
    modules.addPass(createDeclareCapabilitiesPass());
    kernels.addPass(createAttachBinaryPass(
        {options.getDumpPath("kernels-" + getArchitecture())}));
  }

private:
  Architecture architecture;
};

class SpirvBackend : public Backend {
public:
  StringRef getName() const override { return "spirv"; }
  StringRef getDevice() const override { return "vulkan"; }

  void registerDialects(DialectRegistry &registry) const override {
    registry.insert<gpu::GPUDialect, spirv::SPIRVDialect>();
  }

  llvm::Expected<std::unique_ptr<Target>>
  createTarget(StringRef name) const override {
    SmallVector<StringRef> names;
    for (const Architecture &architecture : kArchitectures) {
      if (name.empty() || name == architecture.name)
        return std::make_unique<VulkanTarget>(architecture);
      names.push_back(architecture.name);
    }
    return llvm::createStringError("unknown Vulkan architecture '" + name +
                                   "'; the architectures are " +
                                   llvm::join(names, ", "));
  }
};

} // namespace

static void initialize() {
  registerBackend(std::make_unique<SpirvBackend>());
  disc_gpu::registerPasses();
  registerSpirvPasses();
}

} // namespace mlir::disc::vulkan

DISC_DEFINE_PLUGIN("spirv", mlir::disc::vulkan::initialize)
