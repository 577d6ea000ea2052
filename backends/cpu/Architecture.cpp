#include "Architecture.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/TargetParser/Host.h"
#include "llvm/TargetParser/Triple.h"

namespace mlir::disc::cpu {

/// The best of each family comes first.
static SmallVector<Architecture, 4> getArchitectures() {
  std::vector<std::string> avx2 = {"avx", "avx2",  "bmi",   "bmi2",   "f16c",
                                   "fma", "lzcnt", "movbe", "popcnt", "sse4.2"};
  std::vector<std::string> avx512 = avx2;
  avx512.insert(avx512.end(),
                {"avx512f", "avx512bw", "avx512cd", "avx512dq", "avx512vl"});
  return {{"avx512", "x86_64-linux-gnu", "x86-64-v4", avx512, 64, 32, true},
          {"avx2", "x86_64-linux-gnu", "x86-64-v3", avx2, 32, 16},
          {"neon", "aarch64-linux-gnu", "generic", {"neon"}, 16, 32}};
}

static bool runsHere(const Architecture &architecture) {
  llvm::StringMap<bool> present = llvm::sys::getHostCPUFeatures();
  return llvm::Triple(architecture.triple).getArch() ==
             llvm::Triple(llvm::sys::getProcessTriple()).getArch() &&
         llvm::all_of(architecture.features,
                      [&](StringRef name) { return present.lookup(name); });
}

llvm::Expected<Architecture> Architecture::find(StringRef name) {
  SmallVector<StringRef> names;
  for (const Architecture &architecture : getArchitectures()) {
    if (name.empty() ? runsHere(architecture) : name == architecture.name)
      return architecture;
    names.push_back(architecture.name);
  }
  std::string problem = name.empty()
                            ? "this machine has no supported CPU"
                            : "unknown CPU architecture '" + name.str() + "'";
  return llvm::createStringError(problem + "; the architectures are " +
                                 llvm::join(names, ", "));
}

FailureOr<Architecture> Architecture::find(StringRef name, Location location) {
  llvm::Expected<Architecture> found = find(name);
  if (!found)
    return emitError(location, llvm::toString(found.takeError()));
  return std::move(*found);
}

disc_ral::Machine Architecture::getMachine() const {
  return {triple.str(), cpu.str(), "+" + llvm::join(features, ",+")};
}

hlo::TargetDescription Architecture::getDescription() const {
  // A register tile is six rows of one panel, and must leave registers for a
  // row of the panel and a broadcast.
  return {vectorBytes * vectorRegisters / 8, vectorBytes,
          /*fusesAttention=*/true};
}

} // namespace mlir::disc::cpu
