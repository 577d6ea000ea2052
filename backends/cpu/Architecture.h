// The CPUs that the backend generates code for.

#ifndef DISC_BACKENDS_CPU_ARCHITECTURE_H
#define DISC_BACKENDS_CPU_ARCHITECTURE_H

#include "disc-ral/Target/NativeCode.h"
#include "mlir-hlo/Transforms/Passes.h"
#include "llvm/Support/Error.h"

namespace mlir::disc::cpu {

struct Architecture {
  StringRef name;
  StringRef triple;
  /// The LLVM CPU whose instructions may be used.
  StringRef cpu;
  /// What the runtime checks for before it loads the code.
  std::vector<std::string> features;
  int64_t vectorBytes;
  int64_t vectorRegisters;
  /// Whether a masked store costs no more than another.
  bool hasFastMasks = false;

  /// An empty name means the best architecture that this machine runs.
  static llvm::Expected<Architecture> find(StringRef name);
  /// For a pass: reports a failure at `location`.
  static FailureOr<Architecture> find(StringRef name, Location location);

  disc_ral::Machine getMachine() const;
  hlo::TargetDescription getDescription() const;
};

} // namespace mlir::disc::cpu

#endif // DISC_BACKENDS_CPU_ARCHITECTURE_H
