// The pass that goes from buffers back to tensors.

#ifndef MLIR_HLO_RAISE_PASSES_H
#define MLIR_HLO_RAISE_PASSES_H

#include "mlir/Pass/Pass.h"

namespace mlir::hlo {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "mlir-hlo/Raise/Passes.h.inc"

} // namespace mlir::hlo

#endif // MLIR_HLO_RAISE_PASSES_H
