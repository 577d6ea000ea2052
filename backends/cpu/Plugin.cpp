#include "Architecture.h"
#include "Passes.h"
#include "disc/Plugins/Backend.h"
#include "mlir-hlo/Emitter/Passes.h"
#include "mlir/Conversion/ArithToLLVM/ArithToLLVM.h"
#include "mlir/Conversion/ControlFlowToLLVM/ControlFlowToLLVM.h"
#include "mlir/Conversion/FuncToLLVM/ConvertFuncToLLVMPass.h"
#include "mlir/Conversion/MathToLLVM/MathToLLVM.h"
#include "mlir/Conversion/MemRefToLLVM/MemRefToLLVM.h"
#include "mlir/Conversion/ReconcileUnrealizedCasts/ReconcileUnrealizedCasts.h"
#include "mlir/Conversion/SCFToControlFlow/SCFToControlFlow.h"
#include "mlir/Conversion/UBToLLVM/UBToLLVM.h"
#include "mlir/Conversion/VectorToLLVM/ConvertVectorToLLVMPass.h"
#include "mlir/Transforms/Passes.h"

namespace mlir::disc::cpu {
namespace {

class CpuTarget : public Target {
public:
  explicit CpuTarget(Architecture architecture)
      : architecture(std::move(architecture)) {}

  std::string getArchitecture() const override {
    return architecture.name.str();
  }
  hlo::TargetDescription getDescription() const override {
    return architecture.getDescription();
  }
  bool sharesHostMemory() const override { return true; }
  disc_ral::Machine getHostMachine() const override {
    return architecture.getMachine();
  }
  std::vector<std::string> getRequiredCpuFeatures() const override {
    return architecture.features;
  }

  void buildKernelPipeline(OpPassManager &pm) const override {
    pm.addPass(createGenerateKernelsPass({getArchitecture()}));
    pm.addPass(createOutlineLoopsPass());
    pm.nest<ModuleOp>().addNestedPass<func::FuncOp>(createCSEPass());
  }

  void buildBinaryPipeline(OpPassManager &pm,
                           const CompileOptions &options) const override {
    OpPassManager &kernels = pm.nest<ModuleOp>();
    OpPassManager &functions = kernels.nest<func::FuncOp>();
    functions.addPass(hlo::createExpandMathPass());
    if (architecture.triple.starts_with("x86"))
      functions.addPass(createExpandMinMaxPass());
    functions.addPass(createConvertVectorToLLVMPass());
    functions.addPass(createSCFToControlFlowPass());
    kernels.addPass(createExportKernelsPass());
    kernels.addPass(createConvertMathToLLVMPass());
    kernels.addPass(createArithToLLVMConversionPass());
    kernels.addPass(createFinalizeMemRefToLLVMConversionPass());
    kernels.addPass(createConvertFuncToLLVMPass());
    kernels.addPass(createConvertControlFlowToLLVMPass());
    kernels.addPass(createUBToLLVMConversionPass());
    kernels.addPass(createReconcileUnrealizedCastsPass());
    kernels.addPass(createAttachBinaryPass(
        {getArchitecture(),
         options.getDumpPath("kernels-" + getArchitecture())}));
  }

private:
  Architecture architecture;
};

class CpuBackend : public Backend {
public:
  StringRef getName() const override { return "cpu"; }
  StringRef getDevice() const override { return "cpu"; }

  llvm::Expected<std::unique_ptr<Target>>
  createTarget(StringRef name) const override {
    llvm::Expected<Architecture> architecture = Architecture::find(name);
    if (!architecture)
      return architecture.takeError();
    return std::make_unique<CpuTarget>(std::move(*architecture));
  }
};

} // namespace

static void initialize() {
  registerBackend(std::make_unique<CpuBackend>());
  registerCpuPasses();
}

} // namespace mlir::disc::cpu

DISC_DEFINE_PLUGIN("cpu", mlir::disc::cpu::initialize)
