#ifndef DISC_BACKENDS_CPU_PASSES_H
#define DISC_BACKENDS_CPU_PASSES_H

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"

namespace mlir::disc::cpu {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "Passes.h.inc"

} // namespace mlir::disc::cpu

#endif // DISC_BACKENDS_CPU_PASSES_H
