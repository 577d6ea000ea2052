#ifndef DISC_PLUGINS_PASSES_H
#define DISC_PLUGINS_PASSES_H

#include "mlir/Pass/Pass.h"

namespace mlir::disc {

#define GEN_PASS_DECL
#include "disc/Plugins/Passes.h.inc"

/// The name of the entry, once it is selected.
constexpr StringLiteral kEntryName = "main";

} // namespace mlir::disc

#endif // DISC_PLUGINS_PASSES_H
