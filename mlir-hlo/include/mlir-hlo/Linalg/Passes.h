// The way out to upstream MLIR.

#ifndef MLIR_HLO_LINALG_PASSES_H
#define MLIR_HLO_LINALG_PASSES_H

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"

namespace mlir::hlo {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "mlir-hlo/Linalg/Passes.h.inc"

} // namespace mlir::hlo

#endif // MLIR_HLO_LINALG_PASSES_H
