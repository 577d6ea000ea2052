// Turns the LLVM dialect into machine code, without leaving the process.

#ifndef DISC_RAL_TARGET_NATIVECODE_H
#define DISC_RAL_TARGET_NATIVECODE_H

#include "mlir/IR/BuiltinOps.h"
#include "llvm/Support/Error.h"

#include <string>

namespace llvm {
class Module;
} // namespace llvm

namespace mlir::disc_ral {

/// A processor, in LLVM's terms: `x86_64-linux-gnu`, `znver3`, `+avx2,+fma`.
struct Machine {
  std::string triple;
  std::string cpu;
  std::string features;
};

struct NativeCodeOptions {
  /// From 0 to 3.
  unsigned optLevel = 2;
  /// Unless this is empty, the optimized LLVM IR and the assembly are left at
  /// this path, with `.ll` and `.s` appended.
  std::string dumpPrefix;
  /// Whether LLVM unrolls the short loops whose trip count it knows.
  bool unrollsLoops = false;
};

/// Gives the bytes of a position-independent object file that defines the
/// module's external functions. Schedules choose their own vectors, so LLVM
/// makes none, and it fuses no multiply into an add except in `llvm.fmuladd`.
///
/// `module` is any symbol table, and is left with the machine's data layout.
/// The context needs the translations that `registerNativeCodeDialects` adds.
FailureOr<std::string> compileObject(Operation *module, const Machine &machine,
                                     const NativeCodeOptions &options);

/// The same, linked into a shared object.
FailureOr<std::string> compileSharedObject(Operation *module,
                                           const Machine &machine,
                                           const NativeCodeOptions &options);

/// The same, for a machine whose assembler is not in LLVM. Only the LLVM IR is
/// dumped.
FailureOr<std::string> compileAssembly(Operation *module,
                                       const Machine &machine,
                                       const NativeCodeOptions &options);

/// Gives the bytes of an object file for a module that holds only data.
llvm::Expected<std::string> compileData(llvm::Module &module,
                                        const Machine &machine);

void registerNativeCodeDialects(DialectRegistry &registry);

} // namespace mlir::disc_ral

#endif // DISC_RAL_TARGET_NATIVECODE_H
