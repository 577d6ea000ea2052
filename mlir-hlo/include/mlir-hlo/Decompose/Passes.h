// The passes that write an op or a type in terms of simpler ones. They run
// before the shape analysis, so that nothing from there on need know of it.

#ifndef MLIR_HLO_DECOMPOSE_PASSES_H
#define MLIR_HLO_DECOMPOSE_PASSES_H

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"

namespace mlir::hlo {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "mlir-hlo/Decompose/Passes.h.inc"

} // namespace mlir::hlo

#endif // MLIR_HLO_DECOMPOSE_PASSES_H
