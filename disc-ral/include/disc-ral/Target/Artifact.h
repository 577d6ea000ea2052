// Writes `.disc` files, whose layout is in `disc/abi/artifact.h`.

#ifndef DISC_RAL_TARGET_ARTIFACT_H
#define DISC_RAL_TARGET_ARTIFACT_H

#include "disc-ral/Target/NativeCode.h"
#include "disc-ral/Target/Signature.h"
#include "llvm/Support/Error.h"

namespace mlir::disc_ral {

/// A model's code for one device and architecture.
struct CompiledTarget {
  /// Whether `kernelBinary` is an object file for the host's own machine, which
  /// is linked as host code is. Any other binary is data for a driver.
  bool hasHostKernels() const;

  std::string device;
  std::string architecture;
  Machine hostMachine;
  std::vector<std::string> requiredCpuFeatures;
  /// An object file.
  std::string hostCode;
  std::vector<std::string> kernelNames;
  std::string kernelBinary;
  /// The value of `disc_ral.calls`, or null if there is none.
  ArrayAttr calls;
  /// Likewise of `disc_ral.sites`.
  ArrayAttr sites;
};

struct Artifact {
  Signature signature;
  /// What `disc_ral.recv_constant` indexes, in every target.
  SmallVector<ElementsAttr> constants;
  std::vector<CompiledTarget> targets;
};

/// Gives the bytes of a `.disc` file, with the code stored as it is. Equal
/// blobs are stored once.
llvm::Expected<std::string> buildImage(const Artifact &artifact);

/// Links the code into shared objects, and writes the whole file or nothing.
llvm::Error writeArtifact(Artifact artifact, StringRef path);

} // namespace mlir::disc_ral

#endif // DISC_RAL_TARGET_ARTIFACT_H
