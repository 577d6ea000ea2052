// The mark by which a module says how far it has been compiled:
//
//   module attributes {disc.stage = "fused", disc.target =
//   "DEVICE:ARCHITECTURE",
//     disc.signature = {entry = "dense", weight_arguments = [1],
//       inputs = [["x", tensor<?xf32>]], weights = [["bias", tensor<8xf32>]],
//       outputs = [["", tensor<?xf32>]]}}

#ifndef DISC_PLUGINS_LIB_PROGRESS_H
#define DISC_PLUGINS_LIB_PROGRESS_H

#include "Pipeline.h"
#include "disc-ral/Target/Signature.h"

namespace mlir::disc {

/// All that later stages need, and that the ops no longer tell.
struct Progress {
  static bool isMarked(ModuleOp module);

  /// Reads the mark of a module that has one, and checks that it fits the ops.
  static FailureOr<Progress> read(ModuleOp module);

  /// Notes what `options` choose of a source, before `Stage::Entry` renames its
  /// entry or drops arguments. The signature is left for after that stage.
  static FailureOr<Progress> start(ModuleOp module,
                                   const CompileOptions &options);

  void mark(ModuleOp module) const;

  /// The entry and the weights are settled, so `options` can only repeat them.
  LogicalResult checkAgreesWith(const CompileOptions &options,
                                Location loc) const;

  /// The last stage that ran.
  Stage stage = Stage::Entry;
  /// As `--target` takes it. It is empty while the stages are shared.
  std::string target;
  /// The name that the entry had in the source.
  std::string entry;
  /// Where in the source's entry each of the signature's weights was. It is
  /// empty if the source had hoisted them.
  SmallVector<int64_t> weightArguments;
  disc_ral::Signature signature;
};

/// The signature of a module that has just passed `Stage::Entry`.
FailureOr<disc_ral::Signature> getSignature(ModuleOp module);

/// Checks that `module` is what its last stage leaves, as far as the next ones
/// rely on that. A user may have edited it, or run passes on it.
LogicalResult checkFits(const Progress &progress, ModuleOp module);

} // namespace mlir::disc

#endif // DISC_PLUGINS_LIB_PROGRESS_H
