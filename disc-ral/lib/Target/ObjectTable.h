#ifndef DISC_RAL_LIB_TARGET_OBJECTTABLE_H
#define DISC_RAL_LIB_TARGET_OBJECTTABLE_H

#include "disc-ral/Target/NativeCode.h"

#include <optional>

namespace mlir::disc_ral {

/// On x86-64, linkers put `.lrodata` out of the way of the 2 GiB that code can
/// reach, so large constants do not keep the program from linking.
constexpr StringLiteral kImageSection = ".lrodata.disc";

/// The symbols that a `disc_linked_target` points to.
struct TargetSymbols {
  std::string entry;
  std::optional<std::string> initializer;
  std::vector<std::string> kernels;
};

/// Gives an object file that defines the model's `disc_linked_model`. Its image
/// is a placeholder, alone in `kImageSection`, since an assembler would be slow
/// to copy the real one.
llvm::Expected<std::string> compileTable(StringRef model, size_t imageSize,
                                         ArrayRef<TargetSymbols> targets,
                                         const Machine &machine);

} // namespace mlir::disc_ral

#endif // DISC_RAL_LIB_TARGET_OBJECTTABLE_H
