// disc-opt runs passes and pipelines on MLIR, one at a time.

#include "disc/Plugins/Loading.h"
#include "disc/Plugins/Registration.h"
#include "mlir-hlo/Tools.h"
#include "mlir/InitAllDialects.h"
#include "mlir/InitAllExtensions.h"
#include "mlir/InitAllPasses.h"
#include "llvm/Support/WithColor.h"

using namespace mlir;

int main(int argc, char **argv) {
  registerAllPasses();
  disc::registerPasses();
  SmallVector<char *> arguments(argv, argv + argc);
  if (llvm::Error error = disc::loadPluginsFromArguments(arguments)) {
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
