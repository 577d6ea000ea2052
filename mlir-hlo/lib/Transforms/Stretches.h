// Lets fusion run on a function that import has not seen. Import needs all of a
// program, so here the shape analysis gets each stretch of HLO ops by itself.

#ifndef MLIR_HLO_LIB_TRANSFORMS_STRETCHES_H
#define MLIR_HLO_LIB_TRANSFORMS_STRETCHES_H

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace mlir::hlo {

/// Whether the regions of `op` hold more of the program, and not a kernel's
/// arithmetic or another function.
bool holdsProgram(Operation *op);

/// Whether `op` has the shapes and the form that import would have left.
bool isImported(Operation *op);

/// A number above that of each symbol which `function` defines.
unsigned getFreeSymbol(func::FuncOp function);

/// Gives symbolic shapes to the stretches that lack them. `import` gets each as
/// a function, which lies in `function` for that time.
LogicalResult importStretches(func::FuncOp function,
                              function_ref<LogicalResult(func::FuncOp)> import);

} // namespace mlir::hlo

#endif // MLIR_HLO_LIB_TRANSFORMS_STRETCHES_H
