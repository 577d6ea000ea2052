#ifndef DISC_PLUGINS_REGISTRATION_H
#define DISC_PLUGINS_REGISTRATION_H

#include "mlir/IR/DialectRegistry.h"

namespace mlir::disc {

/// Adds what the compiler needs, and the dialects of the backends now loaded.
void registerDialects(DialectRegistry &registry);

/// Registers the passes and pipelines of every layer but the backends.
void registerPasses();

} // namespace mlir::disc

#endif // DISC_PLUGINS_REGISTRATION_H
