#include "FusionCode.h"

#include "disc/abi/gpu.h"
#include "mlir-hlo/Analysis/OpKinds.h"
#include "llvm/Support/SaveAndRestore.h"

namespace mlir::disc_gpu {

/// More would make a kernel's code too long.
constexpr int64_t kMaxLanes = 8;

int64_t FusionCode::getLanes(const Expr &count) {
  int64_t bits = 8;
  for (Value tensor :
       llvm::concat<Value>(ValueRange(getBody().getArguments()), getResults()))
    if (hlo::getElementCount(tensor) == count)
      bits = std::max<int64_t>(
          bits, getFlatBufferType(tensor.getType()).getElementTypeBitWidth());
  return std::min(DISC_GPU_BUFFER_ALIGNMENT * 8 / bits, kMaxLanes);
}

Expr FusionCode::toOriginal(const Expr &expr) const {
  return expr.substitute([&](unsigned symbol) { return symbols[symbol]; });
}

void FusionCode::when(const Expr &condition, StringRef suffix,
                      function_ref<void()> schedule) {
  if (condition == 0)
    return;
  // A product of sums would be multiplied out, and a minimum is not.
  Expr own = toOriginal(condition);
  llvm::SaveAndRestore sizes(
      chosen, chosen == 1 || own == 1 ? chosen * own : min(chosen, own));
  llvm::SaveAndRestore named(name, condition == 1 ? name : name + suffix.str());
  schedule();
}

/// A symbol that is a factor of `extent`.
static std::optional<unsigned> findFactor(const Expr &extent) {
  if (extent.getTerms().size() == 1)
    for (const hlo::Atom &atom : llvm::reverse(extent.getTerms()[0].factors))
      if (atom.isSymbol())
        return atom.getSymbol();
  return std::nullopt;
}

void FusionCode::forEachAlignment(const Expr &extent, int64_t lanes,
                                  function_ref<void()> schedule) {
  std::optional<unsigned> symbol = findFactor(extent);
  if (!symbol || isMultiple(extent, lanes))
    return schedule();

  // In the copy the symbol counts vectors, so that algebra proves alignment.
  int64_t scale = lanes / std::gcd(lanes, extent.getTerms()[0].coefficient);
  Expr isRagged = hlo::isPositive(mod(Expr::symbol(*symbol), scale));
  when(1 - isRagged, "_aligned", [&] {
    OwningOpRef<lmhlo::FusionOp> copy = fusion.clone();
    hlo::substituteSymbols(*copy, [&](unsigned each) {
      return Expr::symbol(each) * (each == *symbol ? scale : 1);
    });
    llvm::SaveAndRestore copied(fusion, *copy);
    llvm::SaveAndRestore scaled(symbols[*symbol],
                                floorDiv(symbols[*symbol], scale));
    schedule();
  });
  when(isRagged, "", schedule);
}

void FusionCode::addLaunch(StringAttr kernel, const Expr &workgroups,
                           std::optional<Expr> rounds) {
  Expr grid = min(toOriginal(workgroups), device.maxWorkgroups * chosen);
  if (rounds)
    rounds = toOriginal(*rounds);
  launches.push_back({kernel, grid, kThreads, 0, symbols, rounds});
}

} // namespace mlir::disc_gpu
