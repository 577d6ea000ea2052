#include "mlir-hlo/Dialect/lmhlo/LhloOps.h"

#include <unordered_map>

namespace mlir::hlo {

using lmhlo::FusionOp;

static size_t hashFusion(FusionOp fusion) {
  llvm::hash_code hash = llvm::hash_value(fusion.getKind());
  fusion.getBody().walk([&](Operation *op) {
    hash =
        llvm::hash_combine(hash, OperationEquivalence::computeHash(
                                     op, OperationEquivalence::ignoreHashValue,
                                     OperationEquivalence::ignoreHashValue,
                                     OperationEquivalence::IgnoreLocations));
  });
  return hash;
}

/// For each output, the position of the input that it also is.
static SmallVector<int64_t> findUpdatedInputs(FusionOp fusion) {
  if (!fusion.getInPlace())
    return {};
  return llvm::map_to_vector(fusion.getOutputs(), [&](Value output) -> int64_t {
    return llvm::find(fusion.getInputs(), output) - fusion.getInputs().begin();
  });
}

static bool areEquivalent(FusionOp lhs, FusionOp rhs) {
  return lhs.getKind() == rhs.getKind() &&
         findUpdatedInputs(lhs) == findUpdatedInputs(rhs) &&
         lhs.getSymbols().size() == rhs.getSymbols().size() &&
         OperationEquivalence::isRegionEquivalentTo(
             &lhs.getBody(), &rhs.getBody(),
             OperationEquivalence::IgnoreLocations);
}

SmallVector<SmallVector<FusionOp>> groupEquivalentFusions(ModuleOp module) {
  SmallVector<SmallVector<FusionOp>> groups;
  std::unordered_map<FusionOp, size_t, decltype(&hashFusion),
                     decltype(&areEquivalent)>
      indices(0, hashFusion, areEquivalent);
  module.walk([&](FusionOp fusion) {
    auto [entry, isNew] = indices.try_emplace(fusion, groups.size());
    if (isNew)
      groups.emplace_back();
    groups[entry->second].push_back(fusion);
  });
  return groups;
}

} // namespace mlir::hlo
