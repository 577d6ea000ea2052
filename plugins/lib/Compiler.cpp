#include "disc/Plugins/Compiler.h"

#include "Progress.h"
#include "disc-ral/Dialect/RalOps.h"
#include "disc-ral/Dialect/Sites.h"
#include "disc-ral/Target/Files.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"

namespace mlir::disc {

/// Host code is a straight line of calls, which LLVM would be slow to optimize
/// and could barely speed up.
constexpr unsigned kHostOptLevel = 0;

namespace {

struct ChosenTarget {
  std::string getName() const {
    return device + ":" + target->getArchitecture();
  }

  std::string device;
  std::unique_ptr<Target> target;
};

/// A module on its way through the stages.
struct Compilation {
  /// Reads the module's mark, if it has one.
  LogicalResult resume();
  /// The targets that the options name, or the one that the mark does.
  FailureOr<std::vector<ChosenTarget>> chooseTargets() const;
  /// Runs the stages that are left, up to `last`. Shared ones need no target.
  LogicalResult runTo(Stage last, const ChosenTarget *chosen);
  FailureOr<disc_ral::CompiledTarget> finish(const ChosenTarget &chosen);

  LogicalResult runPasses(Stage stage, const Target *target);
  LogicalResult start();
  LogicalResult runStage(Stage stage, const ChosenTarget *chosen);

  ModuleOp module;
  CompileOptions options;
  Instruments &instruments;
  /// There is none until the first stage has run.
  std::optional<Progress> progress = std::nullopt;
};

} // namespace

/// Emits `error`, if it is one, with no location: the program is not at fault.
static LogicalResult report(Operation *module, llvm::Error error) {
  if (!error)
    return success();
  return emitError(UnknownLoc::get(module->getContext()),
                   llvm::toString(std::move(error)));
}

static llvm::Error findTargets(ArrayRef<std::string> names,
                               std::vector<ChosenTarget> &targets) {
  if (names.empty()) {
    llvm::Expected<StringRef> device = findDefaultDevice();
    return device ? findTargets(device->str(), targets) : device.takeError();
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

/// A device with no architecture stands for the one that the IR has.
static llvm::Error findMarkedTarget(const Progress &progress,
                                    ArrayRef<std::string> names,
                                    std::vector<ChosenTarget> &targets) {
  if (llvm::Error error = findTargets(progress.target, targets))
    return error;
  if (names.empty() || names.equals(targets.front().device))
    return llvm::Error::success();
  std::vector<ChosenTarget> named;
  if (llvm::Error error = findTargets(names, named))
    return error;
  if (named.size() == 1 && named.front().getName() == targets.front().getName())
    return llvm::Error::success();
  return llvm::createStringError("--target=" + llvm::join(names, ",") +
                                 " clashes with this IR, which is '" +
                                 getName(progress.stage) + "' for " +
                                 progress.target);
}

FailureOr<std::vector<ChosenTarget>> Compilation::chooseTargets() const {
  std::vector<ChosenTarget> targets;
  if (failed(report(module,
                    progress && !progress->target.empty()
                        ? findMarkedTarget(*progress, options.targets, targets)
                        : findTargets(options.targets, targets))))
    return failure();
  return targets;
}

LogicalResult Compilation::resume() {
  if (!Progress::isMarked(module))
    return success();
  progress = Progress::read(module);
  if (!progress)
    return failure();
  return progress->checkAgreesWith(options,
                                   UnknownLoc::get(module.getContext()));
}

static llvm::Error dump(ModuleOp module, Stage stage,
                        const CompileOptions &options) {
  if (options.dumpDir.empty())
    return llvm::Error::success();
  std::string name = llvm::formatv("{0,0+2}-{1}.mlir", static_cast<int>(stage),
                                   getName(stage));
  return disc_ral::writeFile(options.getDumpPath(name),
                             [&](raw_ostream &os) { module.print(os); });
}

LogicalResult Compilation::runPasses(Stage stage, const Target *target) {
  TimingScope timing = instruments.timing.nest(getName(stage));
  auto pm = PassManager::on<ModuleOp>(module.getContext());
  pm.enableTiming(timing);
  buildStage(pm, stage, target, options);
  return failure(failed(instruments.configure(pm)) || failed(pm.run(module)));
}

LogicalResult Compilation::start() {
  // Only the stages to come may fill the artifact's tables.
  for (StringRef name : {disc_ral::kConstantsAttrName, disc_ral::kCallsAttrName,
                         disc_ral::kSitesAttrName, disc_ral::kBinaryAttrName})
    module->removeAttr(name);
  progress = Progress::start(module, options);
  if (!progress || failed(runPasses(Stage::Entry, /*target=*/nullptr)))
    return failure();
  FailureOr<disc_ral::Signature> signature = getSignature(module);
  if (failed(signature))
    return failure();
  progress->signature = std::move(*signature);
  return success();
}

LogicalResult Compilation::runStage(Stage stage, const ChosenTarget *chosen) {
  instruments.announce(llvm::formatv(
      "stage {0} of {1}, '{2}'{3}", llvm::to_underlying(stage) + 1,
      llvm::range_size(getStages()), getName(stage),
      chosen ? ", for " + chosen->getName() : ""));
  if (failed(stage == Stage::Entry
                 ? start()
                 : runPasses(stage, chosen ? chosen->target.get() : nullptr)))
    return failure();
  progress->stage = stage;
  if (stage > kLastSharedStage)
    progress->target = chosen->getName();
  progress->mark(module);
  return report(module, dump(module, stage, options));
}

LogicalResult Compilation::runTo(Stage last, const ChosenTarget *chosen) {
  if (!options.dumpDir.empty())
    if (std::error_code code =
            llvm::sys::fs::create_directories(options.dumpDir))
      return report(module, llvm::createFileError(options.dumpDir, code));
  for (Stage stage : getStages())
    if ((!progress || stage > progress->stage) && stage <= last &&
        failed(runStage(stage, chosen)))
      return failure();
  return success();
}

FailureOr<disc_ral::CompiledTarget>
Compilation::finish(const ChosenTarget &chosen) {
  if (failed(runTo(Stage::Host, &chosen)))
    return failure();

  const Target &target = *chosen.target;
  disc_ral::CompiledTarget compiled;
  compiled.device = chosen.device;
  compiled.architecture = target.getArchitecture();
  compiled.hostMachine = target.getHostMachine();
  compiled.requiredCpuFeatures = target.getRequiredCpuFeatures();
  Operation *op = module;
  for (auto name : op->getAttrOfType<ArrayAttr>(disc_ral::kKernelNamesAttrName)
                       .getAsRange<StringAttr>())
    compiled.kernelNames.push_back(name.str());
  if (auto binary = op->getAttrOfType<StringAttr>(disc_ral::kBinaryAttrName))
    compiled.kernelBinary = binary.str();
  compiled.calls = op->getAttrOfType<ArrayAttr>(disc_ral::kCallsAttrName);
  compiled.sites = op->getAttrOfType<ArrayAttr>(disc_ral::kSitesAttrName);

  instruments.announce("host code for " + chosen.getName());
  TimingScope timing = instruments.timing.nest("host object");
  FailureOr<std::string> code =
      disc_ral::compileObject(module, compiled.hostMachine,
                              {kHostOptLevel, options.getDumpPath("host")});
  if (failed(code))
    return failure();
  compiled.hostCode = std::move(*code);
  return compiled;
}

static LogicalResult compileTargets(const Compilation &shared,
                                    ArrayRef<ChosenTarget> targets,
                                    disc_ral::Artifact &artifact) {
  // Each target adds its constants to the table that the one before it left.
  ArrayAttr constants;
  for (const ChosenTarget &chosen : targets) {
    Compilation own = shared;
    OwningOpRef<ModuleOp> copy = own.module = own.module.clone();
    if (targets.size() > 1)
      own.options.dumpDir = shared.options.getDumpPath(
          chosen.device + "-" + chosen.target->getArchitecture());
    if (constants) {
      if (failed(own.runTo(Stage::Bufferized, &chosen)))
        return failure();
      own.module->setAttr(disc_ral::kConstantsAttrName, constants);
    }
    FailureOr<disc_ral::CompiledTarget> compiled = own.finish(chosen);
    if (failed(compiled))
      return failure();
    artifact.targets.push_back(std::move(*compiled));
    constants =
        own.module->getAttrOfType<ArrayAttr>(disc_ral::kConstantsAttrName);
  }
  if (constants)
    llvm::append_range(artifact.constants,
                       constants.getAsRange<ElementsAttr>());
  return success();
}

FailureOr<disc_ral::Artifact> compile(OwningOpRef<ModuleOp> program,
                                      const CompileOptions &options,
                                      Instruments &instruments) {
  Compilation shared{*program, options, instruments};
  if (failed(shared.resume()))
    return failure();
  FailureOr<std::vector<ChosenTarget>> targets = shared.chooseTargets();
  if (failed(targets) || failed(shared.runTo(kLastSharedStage, nullptr)))
    return failure();

  disc_ral::Artifact artifact;
  artifact.signature = shared.progress->signature;
  if (failed(compileTargets(shared, *targets, artifact)))
    return failure();
  return artifact;
}

LogicalResult compileToStage(ModuleOp program, StringRef stage,
                             const CompileOptions &options,
                             Instruments &instruments) {
  auto fail = [&] { return emitError(UnknownLoc::get(program.getContext())); };
  Compilation compilation{program, options, instruments};
  Stage last{};
  if (failed(report(program, findStage(stage).moveInto(last))) ||
      failed(compilation.resume()))
    return failure();
  if (compilation.progress && compilation.progress->stage > last)
    return fail() << "this IR is already '"
                  << getName(compilation.progress->stage)
                  << "', which comes after '" << stage << "'";
  if (last <= kLastSharedStage && options.targets.empty())
    return compilation.runTo(last, nullptr);

  FailureOr<std::vector<ChosenTarget>> targets = compilation.chooseTargets();
  if (failed(targets))
    return failure();
  if (last > kLastSharedStage && targets->size() > 1)
    return fail() << "each target has its own IR at the stage '" << stage
                  << "'; name one target, or use --dump-dir";
  return compilation.runTo(last, &targets->front());
}

} // namespace mlir::disc
