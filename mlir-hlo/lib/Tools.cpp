#include "mlir-hlo/Tools.h"

#include "mlir-hlo/Import/Parser.h"
#include "mlir-hlo/Import/Passes.h"
#include "mlir/Bytecode/BytecodeReader.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Support/FileUtilities.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/PrettyStackTrace.h"
#include "llvm/Support/ToolOutputFile.h"
#include "llvm/Support/WithColor.h"

namespace mlir::hlo {

void setCrashMessage() {
  llvm::setBugReportMsg(
      "This is a bug in DISC. Please report it, with the input and the lines "
      "below.\nIf a pass crashed, run again with "
      "--mlir-pass-pipeline-crash-reproducer=FILE.\nThat writes the passes and "
      "the program, constants and all, to a file that\n`disc-opt "
      "--run-reproducer FILE` replays.\n");
}

void prepareCrashReproducer() {
  auto &flags = llvm::cl::getRegisteredOptions();
  if (flags.at("mlir-pass-pipeline-crash-reproducer")->getNumOccurrences() > 0)
    flags.at("mlir-disable-threading")->addOccurrence(0, "", "true");
}

/// The driver has no hook after parsing, so a first pass converts the ops that
/// came in generic syntax. A `--pass-pipeline` replaces all passes, this too.
static MlirOptMainConfig convertSpellingsFirst(const MlirOptMainConfig &given) {
  return MlirOptMainConfig(given).setPassPipelineSetupFn(
      [&given](PassManager &pm) {
        // A reproducer brings all its passes.
        if (!given.shouldRunReproducer())
          pm.addPass(createLegalizeStablehloPass());
        return given.setupPassPipeline(pm);
      });
}

static LogicalResult fail(const Twine &problem) {
  llvm::WithColor::error() << problem << "\n";
  return failure();
}

static LogicalResult runOnFile(StringRef inputPath, StringRef outputPath,
                               DialectRegistry &registry,
                               const MlirOptMainConfig &config) {
  std::string problem;
  std::unique_ptr<llvm::MemoryBuffer> input =
      openInputFile(inputPath, &problem);
  if (!input)
    return fail(problem);
  if (llvm::Error error = refuseForeignBytecode(input->getBuffer()))
    return fail(inputPath + ": " + llvm::toString(std::move(error)));
  std::unique_ptr<llvm::ToolOutputFile> output =
      openOutputFile(outputPath, &problem);
  if (!output)
    return fail(problem);
  if (isBytecode(*input))
    input = alignBytecode(*input);
  else
    input = llvm::MemoryBuffer::getMemBufferCopy(adaptText(input->getBuffer()),
                                                 input->getBufferIdentifier());
  if (failed(MlirOptMain(output->os(), std::move(input), registry, config)))
    return failure();
  output->keep();
  return success();
}

int runOptTool(int argc, char **argv, StringRef overview,
               DialectRegistry &registry) {
  setCrashMessage();
  auto [input, output] =
      registerAndParseCLIOptions(argc, argv, overview, registry);
  prepareCrashReproducer();
  MlirOptMainConfig config = MlirOptMainConfig::createFromCLOptions();
  if (config.shouldShowDialects() || config.shouldListPasses())
    return asMainReturnCode(MlirOptMain(argc, argv, input, output, registry));
  llvm::InitLLVM init(argc, argv);
  return asMainReturnCode(
      runOnFile(input, output, registry, convertSpellingsFirst(config)));
}

} // namespace mlir::hlo
