// What the command-line tools have in common.

#ifndef MLIR_HLO_TOOLS_H
#define MLIR_HLO_TOOLS_H

#include "mlir/IR/DialectRegistry.h"

namespace mlir::hlo {

/// Makes a crash ask for a report to this project, where it would name LLVM.
void setCrashMessage();

/// Call this once MLIR's flags are parsed. If they ask for a crash reproducer,
/// it turns threads off: MLIR catches no crash on a thread of its pool.
void prepareCrashReproducer();

/// The `main` of a tool like `mlir-opt` that reads what `parseProgram` reads.
int runOptTool(int argc, char **argv, StringRef overview,
               DialectRegistry &registry);

} // namespace mlir::hlo

#endif // MLIR_HLO_TOOLS_H
