#ifndef DISC_TOOLS_DISC_COMPILE_DIAGNOSTICS_H
#define DISC_TOOLS_DISC_COMPILE_DIAGNOSTICS_H

#include "mlir/IR/Diagnostics.h"
#include "llvm/Support/SourceMgr.h"

namespace mlir::disc {

/// Prints `diagnostic` and its notes to standard error, in a few short lines.
/// MLIR's own handler prints whole source lines, and a line that holds a
/// constant can be megabytes long.
void printDiagnostic(const Diagnostic &diagnostic, llvm::SourceMgr &sources);

} // namespace mlir::disc

#endif // DISC_TOOLS_DISC_COMPILE_DIAGNOSTICS_H
