// disc-opt runs passes and pipelines on MLIR, one at a time.

#include "disc/Plugins/Loading.h"
#include "disc/Plugins/Registration.h"
#include "mlir-hlo/Tools.h"
#include "mlir/InitAllDialects.h"
#include "mlir/InitAllExtensions.h"
#include "mlir/InitAllPasses.h"
#include "llvm/Support/WithColor.h"

using namespace mlir;

/// A reproducer may name the passes of any backend that `disc-compile` found.
static llvm::Error loadPlugins(SmallVectorImpl<char *> &arguments) {
  if (llvm::Error error = disc::loadPluginsFromArguments(arguments))
    return error;
  bool replays = llvm::any_of(arguments, [](StringRef argument) {
    return argument == "--run-reproducer" || argument == "-run-reproducer";
  });
  return replays ? disc::loadInstalledPlugins() : llvm::Error::success();
}

int main(int argc, char **argv) {
  registerAllPasses();
  disc::registerPasses();
  SmallVector<char *> arguments(argv, argv + argc);
  if (llvm::Error error = loadPlugins(arguments)) {
    llvm::WithColor::error(llvm::errs(), "disc-opt")
        << llvm::toString(std::move(error)) << "\n";
    return 1;
  }

  DialectRegistry registry;
  registerAllDialects(registry);
  registerAllExtensions(registry);
  disc::registerDialects(registry);
  return hlo::runOptTool(static_cast<int>(arguments.size()), arguments.data(),
                         "Runs DISC's passes on MLIR\n", registry);
}
