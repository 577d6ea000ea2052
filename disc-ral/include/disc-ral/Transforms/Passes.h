// The passes that take host code from buffers to the LLVM dialect.

#ifndef DISC_RAL_TRANSFORMS_PASSES_H
#define DISC_RAL_TRANSFORMS_PASSES_H

#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassManager.h"

namespace mlir::disc_ral {

#define GEN_PASS_DECL
#include "disc-ral/Transforms/Passes.h.inc"

/// Lowers a module whose memory is planned to the LLVM dialect alone.
void buildHostPipeline(OpPassManager &pm);

/// Registers each pass, and the pipeline as `--disc-ral-host-pipeline`.
void registerPasses();

} // namespace mlir::disc_ral

#endif // DISC_RAL_TRANSFORMS_PASSES_H
