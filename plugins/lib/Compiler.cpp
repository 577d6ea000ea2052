#include "disc/Plugins/Compiler.h"

#include "Pipeline.h"
#include "disc-ral/Dialect/RalOps.h"
#include "disc-ral/Target/Files.h"
#include "disc/Plugins/Passes.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"

namespace mlir::disc {

/// Host code is a straight line of calls, which LLVM would be slow to optimize
/// and could barely speed up.
constexpr unsigned kHostOptLevel = 0;

namespace {

struct ChosenTarget {
  std::string device;
  std::unique_ptr<Target> target;
};

/// A module on its way through the stages.
struct Compilation {
  LogicalResult run(const Stage &stage);
  FailureOr<disc_ral::CompiledTarget> finish(const ChosenTarget &chosen);

  OwningOpRef<ModuleOp> module;
  CompileOptions options;
  unsigned stageCount = 0;
};

} // namespace

/// Emits `error`, if it is one, with no location: the program is not at fault.
static LogicalResult report(MLIRContext *context, llvm::Error error) {
  if (!error)
    return success();
  return emitError(UnknownLoc::get(context), llvm::toString(std::move(error)));
}

static llvm::Error chooseTargets(ArrayRef<std::string> names,
                                 std::vector<ChosenTarget> &targets) {
  if (names.empty()) {
    llvm::Expected<StringRef> device = findDefaultDevice();
    return device ? chooseTargets(device->str(), targets) : device.takeError();
  }
  for (StringRef name : names) {
    auto [device, architecture] = name.split(':');
    llvm::Expected<const Backend &> backend = findBackend(device);
    if (!backend)
      return backend.takeError();
    auto target = backend->createTarget(architecture);
    if (!target)
      return target.takeError();
    targets.push_back({device.str(), std::move(*target)});
  }
  return llvm::Error::success();
}

static llvm::Error dump(ModuleOp module, const CompileOptions &options,
                        const std::string &name) {
  if (options.dumpDir.empty())
    return llvm::Error::success();
  if (std::error_code code = llvm::sys::fs::create_directories(options.dumpDir))
    return llvm::createFileError(options.dumpDir, code);
  return disc_ral::writeFile(options.getDumpPath(name),
                             [&](raw_ostream &os) { module.print(os); });
}

LogicalResult Compilation::run(const Stage &stage) {
  auto pm = PassManager::on<ModuleOp>(module->getContext());
  stage.build(pm);
  if (failed(pm.run(*module)))
    return failure();
  std::string name =
      llvm::formatv("{0,0+2}-{1}.mlir", stageCount++, stage.name);
  return report(module->getContext(), dump(*module, options, name));
}

FailureOr<disc_ral::CompiledTarget>
Compilation::finish(const ChosenTarget &chosen) {
  const Target &target = *chosen.target;
  for (const Stage &stage : getTargetStages(target, options))
    if (failed(run(stage)))
      return failure();

  disc_ral::CompiledTarget compiled;
  compiled.device = chosen.device;
  compiled.architecture = target.getArchitecture();
  compiled.hostMachine = target.getHostMachine();
  compiled.requiredCpuFeatures = target.getRequiredCpuFeatures();
  Operation *op = *module;
  for (auto name : op->getAttrOfType<ArrayAttr>(disc_ral::kKernelNamesAttrName)
                       .getAsRange<StringAttr>())
    compiled.kernelNames.push_back(name.str());
  if (auto binary = op->getAttrOfType<StringAttr>(disc_ral::kBinaryAttrName))
    compiled.kernelBinary = binary.str();
  compiled.calls = op->getAttrOfType<ArrayAttr>(disc_ral::kCallsAttrName);

  FailureOr<std::string> code =
      disc_ral::compileObject(*module, compiled.hostMachine,
                              {kHostOptLevel, options.getDumpPath("host")});
  if (failed(code))
    return failure();
  compiled.hostCode = std::move(*code);
  return compiled;
}

static LogicalResult compileTargets(Compilation &shared,
                                    ArrayRef<ChosenTarget> targets,
                                    disc_ral::Artifact &artifact) {
  // Each target adds its constants to the table that the one before it left.
  ArrayAttr constants = ArrayAttr::get(shared.module->getContext(), {});
  for (const ChosenTarget &chosen : targets) {
    Compilation own{shared.module->clone(), shared.options, shared.stageCount};
    if (targets.size() > 1)
      own.options.dumpDir = shared.options.getDumpPath(
          chosen.device + "-" + chosen.target->getArchitecture());
    Operation *module = *own.module;
    module->setAttr(disc_ral::kConstantsAttrName, constants);
    FailureOr<disc_ral::CompiledTarget> compiled = own.finish(chosen);
    if (failed(compiled))
      return failure();
    artifact.targets.push_back(std::move(*compiled));
    constants = module->getAttrOfType<ArrayAttr>(disc_ral::kConstantsAttrName);
  }
  llvm::append_range(artifact.constants, constants.getAsRange<ElementsAttr>());
  return success();
}

FailureOr<disc_ral::Artifact> compile(OwningOpRef<ModuleOp> program,
                                      const CompileOptions &options) {
  std::vector<ChosenTarget> targets;
  if (failed(report(program->getContext(),
                    chooseTargets(options.targets, targets))))
    return failure();

  Compilation shared{std::move(program), options};
  if (failed(shared.run(getEntryStage(options))))
    return failure();
  FailureOr<disc_ral::Signature> signature = disc_ral::Signature::get(
      shared.module->lookupSymbol<func::FuncOp>(kEntryName));
  if (failed(signature) || failed(shared.run(getImportStage())))
    return failure();

  disc_ral::Artifact artifact;
  artifact.signature = std::move(*signature);
  if (failed(compileTargets(shared, targets, artifact)))
    return failure();
  return artifact;
}

} // namespace mlir::disc
