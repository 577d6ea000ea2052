// Writes a model as an object file, whose one symbol is laid out as in
// `disc/abi/linked.h`, and a C header for it.

#ifndef DISC_RAL_TARGET_OBJECT_H
#define DISC_RAL_TARGET_OBJECT_H

#include "disc-ral/Target/Artifact.h"

namespace mlir::disc_ral {

struct ObjectNames {
  /// Checks the names. Where `headerPath` or `model` is empty, it is made from
  /// `objectPath`.
  static llvm::Expected<ObjectNames> get(StringRef objectPath,
                                         StringRef headerPath, StringRef model);

  std::string objectPath;
  std::string headerPath;
  /// A C identifier, which starts each name in the object and the header.
  std::string model;
};

/// Writes both files or neither.
llvm::Error writeObject(Artifact artifact, const ObjectNames &names);

} // namespace mlir::disc_ral

#endif // DISC_RAL_TARGET_OBJECT_H
