// A plugin from another version, which must be refused before it registers.

#include "mlir/Tools/Plugins/PassPlugin.h"

#include <cstdlib>

extern "C" mlir::PassPluginLibraryInfo mlirGetPassPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "outdated", "DISC 0.0.0 on LLVM 1.0",
          std::abort};
}
