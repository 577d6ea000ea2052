// The way in: from text to one function with symbolic shapes.

#ifndef MLIR_HLO_IMPORT_PASSES_H
#define MLIR_HLO_IMPORT_PASSES_H

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"

namespace mlir::hlo {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "mlir-hlo/Import/ImportPasses.h.inc"

/// Adds the passes that inline everything into the public functions of a
/// module, and infer their symbolic shapes.
void buildImportPipeline(OpPassManager &pm);

} // namespace mlir::hlo

#endif // MLIR_HLO_IMPORT_PASSES_H
