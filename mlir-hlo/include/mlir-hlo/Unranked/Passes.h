// The passes that give unranked tensors a rank.

#ifndef MLIR_HLO_UNRANKED_PASSES_H
#define MLIR_HLO_UNRANKED_PASSES_H

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Pass/Pass.h"

namespace mlir::hlo {

/// The highest rank that an unranked tensor may have in a compiled program.
constexpr int64_t kMaxRank = 8;

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "mlir-hlo/Unranked/Passes.h.inc"

} // namespace mlir::hlo

#endif // MLIR_HLO_UNRANKED_PASSES_H
