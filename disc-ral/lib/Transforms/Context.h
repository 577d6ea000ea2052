#ifndef DISC_RAL_LIB_TRANSFORMS_CONTEXT_H
#define DISC_RAL_LIB_TRANSFORMS_CONTEXT_H

#include "disc-ral/Dialect/RalOps.h"

namespace mlir::disc_ral {

/// Gives the execution context at `op`, or null after an error that says which
/// pass has to run first.
inline Value getExecutionContextOrError(Operation *op) {
  Value context = getExecutionContext(op);
  if (!context)
    op->emitOpError("needs an execution context; run "
                    "--disc-ral-inject-execution-context first");
  return context;
}

} // namespace mlir::disc_ral

#endif // DISC_RAL_LIB_TRANSFORMS_CONTEXT_H
