#ifndef DISC_PLUGINS_REGISTRATION_H
#define DISC_PLUGINS_REGISTRATION_H

#include "mlir/IR/DialectRegistry.h"

namespace mlir::disc {

/// Adds what the compiler needs. A backend's passes name any further dialects
/// as their dependencies.
void registerDialects(DialectRegistry &registry);

/// Registers the passes and pipelines of every layer but the backends.
void registerPasses();

} // namespace mlir::disc

#endif // DISC_PLUGINS_REGISTRATION_H
