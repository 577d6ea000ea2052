#ifndef DISC_PLUGINS_COMPILER_H
#define DISC_PLUGINS_COMPILER_H

#include "disc-ral/Target/Artifact.h"
#include "disc/Plugins/Options.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Support/Timing.h"

namespace mlir::disc {

/// The ways in which a tool watches a compilation. None changes its result.
struct Instruments {
  /// Each stage gets a timer in it.
  TimingScope timing;
  /// Is called with the pass manager of each stage, before that runs.
  std::function<LogicalResult(PassManager &)> configure = [](PassManager &) {
    return success();
  };
  /// Is told of each step as it begins, in words for the user.
  std::function<void(const Twine &step)> announce = [](const Twine &) {};
};

/// Compiles `program` for each target, whose backends must be loaded. If it is
/// marked as the IR of a stage, compilation goes on from there. Errors are
/// diagnostics of its context, which must outlive the artifact.
FailureOr<disc_ral::Artifact> compile(OwningOpRef<ModuleOp> program,
                                      const CompileOptions &options,
                                      Instruments &instruments);

/// The same, but it stops after the stage of that name, and marks `program`
/// with all that `compile` needs to go on.
LogicalResult compileToStage(ModuleOp program, StringRef stage,
                             const CompileOptions &options,
                             Instruments &instruments);

} // namespace mlir::disc

#endif // DISC_PLUGINS_COMPILER_H
