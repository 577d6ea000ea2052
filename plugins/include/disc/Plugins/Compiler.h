#ifndef DISC_PLUGINS_COMPILER_H
#define DISC_PLUGINS_COMPILER_H

#include "disc-ral/Target/Artifact.h"
#include "disc/Plugins/Options.h"

namespace mlir::disc {

/// Compiles `program` for each target, whose backends must be loaded. Errors
/// are diagnostics of its context, which must outlive the artifact.
FailureOr<disc_ral::Artifact> compile(OwningOpRef<ModuleOp> program,
                                      const CompileOptions &options);

} // namespace mlir::disc

#endif // DISC_PLUGINS_COMPILER_H
