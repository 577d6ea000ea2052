#include "Pipeline.h"

#include "disc-ral/Transforms/Passes.h"
#include "disc/Plugins/Passes.h"
#include "mlir-hlo/Bufferize/Passes.h"
#include "mlir-hlo/Import/Passes.h"
#include "mlir-hlo/Raise/Passes.h"
#include "mlir-hlo/Transforms/Passes.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Transforms/Passes.h"

namespace mlir::disc {

constexpr std::array<StringLiteral, 9> kStageNames = {
    "entry",   "imported", "fused",  "bufferized", "placed",
    "kernels", "planned",  "binary", "host"};

StringRef getName(Stage stage) {
  return kStageNames[llvm::to_underlying(stage)];
}

llvm::Expected<Stage> findStage(StringRef name) {
  for (Stage stage : getStages())
    if (getName(stage) == name)
      return stage;
  return llvm::createStringError(
      "there is no stage '" + name +
      "'; the stages are: " + llvm::join(kStageNames, ", "));
}

void buildStage(OpPassManager &pm, Stage stage, const Target *target,
                const CompileOptions &options) {
  switch (stage) {
  case Stage::Entry:
    pm.addPass(createSelectEntryPass(
        {options.entry, llvm::to_vector_of<std::string>(options.weights)}));
    pm.addPass(createSymbolDCEPass());
    pm.addPass(hlo::createLhloLegalizeToHloPass());
    break;
  case Stage::Imported:
    hlo::buildImportPipeline(pm);
    break;
  case Stage::Fused:
    hlo::buildTensorPipeline(pm, target->getDescription());
    break;
  case Stage::Bufferized:
    pm.addPass(hlo::createLegalizeToLhloPass());
    pm.addNestedPass<func::FuncOp>(hlo::createHandOverBuffersPass());
    break;
  case Stage::Placed:
    pm.addPass(disc_ral::createInjectExecutionContextPass({kEntryName.str()}));
    pm.addPass(disc_ral::createPlaceBuffersPass({target->sharesHostMemory()}));
    break;
  case Stage::Kernels:
    target->buildKernelPipeline(pm);
    break;
  case Stage::Planned:
    pm.addNestedPass<func::FuncOp>(disc_ral::createPlanMemoryPass());
    break;
  case Stage::Binary:
    target->buildBinaryPipeline(pm, options);
    break;
  case Stage::Host:
    disc_ral::buildHostPipeline(pm);
    break;
  }
}

namespace {

struct BackendPipelineOptions : PassPipelineOptions<BackendPipelineOptions> {
  Option<std::string> architecture{
      *this, "architecture",
      llvm::cl::desc("What follows the colon in --target")};
  Option<std::string> entry{*this, "entry",
                            llvm::cl::desc("The function to compile")};
  ListOption<std::string> weights{
      *this, "weights", llvm::cl::desc("The arguments that are bound at load")};
};

} // namespace

static llvm::Error buildBackendPipeline(OpPassManager &pm,
                                        const Backend &backend,
                                        const BackendPipelineOptions &given) {
  auto target = backend.createTarget(given.architecture);
  if (!target)
    return target.takeError();
  CompileOptions options;
  options.entry = given.entry;
  llvm::append_range(options.weights, given.weights);
  for (Stage stage : getStages())
    buildStage(pm, stage, target->get(), options);
  return llvm::Error::success();
}

void registerBackendPipeline(const Backend &backend) {
  // PassPipelineRegistration has no way to refuse an architecture.
  registerPassPipeline(
      ("disc-" + backend.getName() + "-pipeline").str(),
      ("Compile a program for " + backend.getDevice()).str(),
      [&backend](OpPassManager &pm, StringRef text,
                 function_ref<LogicalResult(const Twine &)> fail) {
        BackendPipelineOptions options;
        if (failed(options.parseFromString(text)))
          return failure();
        if (llvm::Error error = buildBackendPipeline(pm, backend, options))
          return fail(llvm::toString(std::move(error)));
        return success();
      },
      [](function_ref<void(const detail::PassOptions &)> describe) {
        describe(BackendPipelineOptions());
      });
}

} // namespace mlir::disc
