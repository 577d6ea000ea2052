// The passes from a parsed program to host code, in named stages.

#ifndef DISC_PLUGINS_LIB_PIPELINE_H
#define DISC_PLUGINS_LIB_PIPELINE_H

#include "disc/Plugins/Backend.h"

namespace mlir::disc {

/// Its passes run on the module, and its name says what they leave.
struct Stage {
  StringRef name;
  std::function<void(OpPassManager &)> build;
};

// The stages come in this order, and refer to the arguments that made them.

/// Leaves the entry as the source has it, so that its signature can be read.
Stage getEntryStage(const CompileOptions &options);
/// The last stage that all targets share.
Stage getImportStage();
SmallVector<Stage> getTargetStages(const Target &target,
                                   const CompileOptions &options);

/// Registers all the stages as `--disc-NAME-pipeline`.
void registerBackendPipeline(const Backend &backend);

} // namespace mlir::disc

#endif // DISC_PLUGINS_LIB_PIPELINE_H
