// disc-lsp-server is MLIR's language server, with the dialects of `disc-opt`.

#include "AdaptedInput.h"
#include "disc/Plugins/Registration.h"
#include "mlir/InitAllDialects.h"
#include "mlir/InitAllExtensions.h"
#include "mlir/Tools/mlir-lsp-server/MlirLspServerMain.h"
#include "llvm/Support/WithColor.h"

using namespace mlir;

/// Upstream's flags for its own tests replace the protocol's headers.
static bool changesFraming(StringRef argument) {
  return argument.ends_with("lit-test") || argument.ends_with("delimited");
}

int main(int argc, char **argv) {
  DialectRegistry registry;
  registerAllDialects(registry);
  registerAllExtensions(registry);
  disc::registerDialects(registry);
  if (llvm::Error error = std::any_of(argv + 1, argv + argc, changesFraming)
                              ? llvm::Error::success()
                              : disc::adaptStandardInput()) {
    llvm::WithColor::error(llvm::errs(), "disc-lsp-server")
        << llvm::toString(std::move(error)) << "\n";
    return 1;
  }
  return failed(MlirLspServerMain(argc, argv, registry)) ? 1 : 0;
}
