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

Stage getEntryStage(const CompileOptions &options) {
  return {
      "entry", [&](OpPassManager &pm) {
        pm.addPass(createSelectEntryPass(
            {options.entry, llvm::to_vector_of<std::string>(options.weights)}));
        pm.addPass(createSymbolDCEPass());
        pm.addPass(hlo::createLhloLegalizeToHloPass());
      }};
}

Stage getImportStage() { return {"imported", hlo::buildImportPipeline}; }

SmallVector<Stage> getTargetStages(const Target &target,
                                   const CompileOptions &options) {
  auto fuse = [&](OpPassManager &pm) {
    hlo::buildTensorPipeline(pm, target.getDescription());
  };
  auto bufferize = [](OpPassManager &pm) {
    pm.addPass(hlo::createLegalizeToLhloPass());
    pm.addNestedPass<func::FuncOp>(hlo::createHandOverBuffersPass());
  };
  auto place = [&](OpPassManager &pm) {
    pm.addPass(disc_ral::createInjectExecutionContextPass({kEntryName.str()}));
    pm.addPass(disc_ral::createPlaceBuffersPass({target.sharesHostMemory()}));
  };
  auto generateKernels = [&](OpPassManager &pm) {
    target.buildKernelPipeline(pm);
  };
  auto attachBinary = [&](OpPassManager &pm) {
    target.buildBinaryPipeline(pm, options);
  };
  auto plan = [](OpPassManager &pm) {
    pm.addNestedPass<func::FuncOp>(disc_ral::createPlanMemoryPass());
  };
  return {{"fused", fuse},
          {"bufferized", bufferize},
          {"placed", place},
          {"kernels", generateKernels},
          {"planned", plan},
          {"binary", attachBinary},
          {"host", disc_ral::buildHostPipeline}};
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
  getEntryStage(options).build(pm);
  getImportStage().build(pm);
  for (const Stage &stage : getTargetStages(**target, options))
    stage.build(pm);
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
