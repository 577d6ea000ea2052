// Passes over the arithmetic that the emitters produce.

#ifndef MLIR_HLO_EMITTER_PASSES_H
#define MLIR_HLO_EMITTER_PASSES_H

#include "mlir/Pass/Pass.h"

namespace mlir::hlo {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "mlir-hlo/Emitter/Passes.h.inc"

} // namespace mlir::hlo

#endif // MLIR_HLO_EMITTER_PASSES_H
