// Writes `.disc` files, whose layout is in `disc/abi/artifact.h`.

#ifndef DISC_RAL_TARGET_ARTIFACT_H
#define DISC_RAL_TARGET_ARTIFACT_H

#include "disc-ral/Target/NativeCode.h"
#include "disc-ral/Target/Signature.h"
#include "llvm/Support/Error.h"

namespace mlir::disc_ral {

/// A model's code for one device and architecture.
struct CompiledTarget {
  std::string device;
  std::string architecture;
  Machine hostMachine;
  std::vector<std::string> requiredCpuFeatures;
  std::string hostCode;
  std::vector<std::string> kernelNames;
  std::string kernelBinary;
  /// The value of `disc_ral.calls`, or null if there is none.
  ArrayAttr calls;
};

struct Artifact {
  Signature signature;
  /// What `disc_ral.recv_constant` indexes, in every target.
  SmallVector<ElementsAttr> constants;
  std::vector<CompiledTarget> targets;
};

/// Writes the whole file or nothing. Equal blobs are stored once.
llvm::Error writeArtifact(const Artifact &artifact, StringRef path);

} // namespace mlir::disc_ral

#endif // DISC_RAL_TARGET_ARTIFACT_H
