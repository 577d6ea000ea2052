// The passes from a parsed program to host code, in named stages.

#ifndef DISC_PLUGINS_LIB_PIPELINE_H
#define DISC_PLUGINS_LIB_PIPELINE_H

#include "disc/Plugins/Backend.h"

namespace mlir::disc {

/// The stages in their order, each named for what it leaves. `Entry` leaves the
/// entry as the source has it, so that its signature can be read.
enum class Stage : uint8_t {
  Entry,
  Imported,
  Fused,
  Bufferized,
  Placed,
  Kernels,
  Planned,
  Binary,
  Host
};

/// The last stage that all targets share.
constexpr Stage kLastSharedStage = Stage::Imported;

inline auto getStages() {
  return llvm::enum_seq_inclusive(Stage::Entry, Stage::Host,
                                  llvm::force_iteration_on_noniterable_enum);
}

StringRef getName(Stage stage);

/// Gives the stage of that name, or an error that lists the names.
llvm::Expected<Stage> findStage(StringRef name);

/// Adds the stage's passes on the module. A shared stage needs no `target`.
void buildStage(OpPassManager &pm, Stage stage, const Target *target,
                const CompileOptions &options);

/// Registers all the stages as `--disc-NAME-pipeline`.
void registerBackendPipeline(const Backend &backend);

} // namespace mlir::disc

#endif // DISC_PLUGINS_LIB_PIPELINE_H
