#include "disc-ral/Target/NativeCode.h"

#include "Linker.h"
#include "disc-ral/Target/Files.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Target/LLVMIR/Dialect/Builtin/BuiltinToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Dialect/LLVMIR/LLVMToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Export.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/Transforms/Utils/Cloning.h"

#include <mutex>

namespace mlir::disc_ral {

static llvm::Expected<std::unique_ptr<llvm::TargetMachine>>
createTargetMachine(const Machine &machine, unsigned optLevel) {
  static std::once_flag once;
  std::call_once(once, [] {
    llvm::InitializeAllTargets();
    llvm::InitializeAllTargetMCs();
    llvm::InitializeAllAsmPrinters();
    llvm::InitializeAllAsmParsers();
  });
  llvm::Triple triple(llvm::Triple::normalize(machine.triple));
  std::string problem;
  const llvm::Target *target =
      llvm::TargetRegistry::lookupTarget(triple, problem);
  if (!target)
    return llvm::createStringError(problem);
  return std::unique_ptr<llvm::TargetMachine>(target->createTargetMachine(
      triple, machine.cpu, machine.features, llvm::TargetOptions(),
      llvm::Reloc::PIC_, std::nullopt,
      static_cast<llvm::CodeGenOptLevel>(optLevel)));
}

static void setTarget(llvm::Module &module, const llvm::TargetMachine &target) {
  module.setTargetTriple(target.getTargetTriple());
  for (llvm::Function &function : module) {
    if (function.isDeclaration())
      continue;
    function.setDoesNotThrow();
    function.addFnAttr("target-cpu", target.getTargetCPU());
    function.addFnAttr("target-features", target.getTargetFeatureString());
    // Without these, LLVM splits 512-bit vectors in two on some x86 CPUs.
    function.addFnAttr("prefer-vector-width", "512");
    function.addFnAttr("min-legal-vector-width", "512");
  }
}

static void optimize(llvm::Module &module, llvm::TargetMachine &target,
                     const NativeCodeOptions &options) {
  assert(options.optLevel <= 3 && "there are four levels");
  llvm::PipelineTuningOptions tuning;
  tuning.LoopVectorization = false;
  tuning.LoopInterleaving = false;
  tuning.LoopUnrolling = options.unrollsLoops;
  tuning.SLPVectorization = false;

  llvm::LoopAnalysisManager loops;
  llvm::FunctionAnalysisManager functions;
  llvm::CGSCCAnalysisManager components;
  llvm::ModuleAnalysisManager modules;
  llvm::PassBuilder builder(&target, tuning);
  builder.registerLoopAnalyses(loops);
  builder.registerFunctionAnalyses(functions);
  builder.registerCGSCCAnalyses(components);
  builder.registerModuleAnalyses(modules);
  builder.crossRegisterProxies(loops, functions, components, modules);

  const std::array levels = {
      llvm::OptimizationLevel::O0, llvm::OptimizationLevel::O1,
      llvm::OptimizationLevel::O2, llvm::OptimizationLevel::O3};
  builder.buildPerModuleDefaultPipeline(levels[options.optLevel])
      .run(module, modules);
}

/// Leaves `module` unfit for another use.
static llvm::Expected<std::string> generateCode(llvm::Module &module,
                                                llvm::TargetMachine &target,
                                                llvm::CodeGenFileType type) {
  SmallString<0> code;
  {
    llvm::raw_svector_ostream stream(code);
    llvm::legacy::PassManager passes;
    if (target.addPassesToEmitFile(passes, stream, nullptr, type))
      return llvm::createStringError("LLVM cannot write code for this target");
    passes.run(module);
  }
  return std::string(code);
}

static llvm::Expected<std::string>
generateAssembly(llvm::Module &module, llvm::TargetMachine &target) {
  return generateCode(module, target, llvm::CodeGenFileType::AssemblyFile);
}

static llvm::Expected<std::string>
generateObject(llvm::Module &module, llvm::TargetMachine &target,
               const std::string &dumpPrefix) {
  if (!dumpPrefix.empty()) {
    auto assembly = generateAssembly(*llvm::CloneModule(module), target);
    if (!assembly)
      return assembly.takeError();
    if (llvm::Error error = writeFile(
            dumpPrefix + ".s", [&](raw_ostream &os) { os << *assembly; }))
      return error;
  }
  return generateCode(module, target, llvm::CodeGenFileType::ObjectFile);
}

using Generator = function_ref<llvm::Expected<std::string>(
    llvm::Module &, llvm::TargetMachine &)>;

static FailureOr<std::string> compile(Operation *module, const Machine &machine,
                                      const NativeCodeOptions &options,
                                      Generator generate) {
  auto fail = [&](llvm::Error error) {
    return emitError(module->getLoc())
           << "cannot generate code for " << machine.triple << ": "
           << llvm::toString(std::move(error));
  };
  auto target = createTargetMachine(machine, options.optLevel);
  if (!target)
    return fail(target.takeError());

  // Translation takes the alignment of each load and store from the layout.
  module->setAttr(
      LLVM::LLVMDialect::getDataLayoutAttrName(),
      StringAttr::get(module->getContext(),
                      (*target)->createDataLayout().getStringRepresentation()));
  llvm::LLVMContext context;
  std::unique_ptr<llvm::Module> translated =
      translateModuleToLLVMIR(module, context, "disc");
  if (!translated)
    return failure();
  setTarget(*translated, **target);
  optimize(*translated, **target, options);
  if (!options.dumpPrefix.empty())
    if (llvm::Error error =
            writeFile(options.dumpPrefix + ".ll",
                      [&](raw_ostream &os) { os << *translated; }))
      return fail(std::move(error));

  llvm::Expected<std::string> code = generate(*translated, **target);
  if (!code)
    return fail(code.takeError());
  return std::move(*code);
}

FailureOr<std::string> compileObject(Operation *module, const Machine &machine,
                                     const NativeCodeOptions &options) {
  return compile(module, machine, options,
                 [&](llvm::Module &code, llvm::TargetMachine &target) {
                   return generateObject(code, target, options.dumpPrefix);
                 });
}

FailureOr<std::string> compileSharedObject(Operation *module,
                                           const Machine &machine,
                                           const NativeCodeOptions &options) {
  return compile(
      module, machine, options,
      [&](llvm::Module &code, llvm::TargetMachine &target) {
        auto object = generateObject(code, target, options.dumpPrefix);
        return object ? linkSharedObject(*object) : object.takeError();
      });
}

FailureOr<std::string> compileAssembly(Operation *module,
                                       const Machine &machine,
                                       const NativeCodeOptions &options) {
  return compile(module, machine, options, generateAssembly);
}

llvm::Expected<std::string> compileData(llvm::Module &module,
                                        const Machine &machine) {
  auto target = createTargetMachine(machine, /*optLevel=*/0);
  if (!target)
    return target.takeError();
  module.setDataLayout((*target)->createDataLayout());
  setTarget(module, **target);
  return generateObject(module, **target, /*dumpPrefix=*/"");
}

void registerNativeCodeDialects(DialectRegistry &registry) {
  registerBuiltinDialectTranslation(registry);
  registerLLVMDialectTranslation(registry);
}

} // namespace mlir::disc_ral
