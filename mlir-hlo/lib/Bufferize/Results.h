// Gives the results of ops and of functions their buffers.

#ifndef MLIR_HLO_LIB_BUFFERIZE_RESULTS_H
#define MLIR_HLO_LIB_BUFFERIZE_RESULTS_H

#include "mlir-hlo/Dialect/mhlo/HloOps.h"
#include "mlir/IR/BuiltinOps.h"

namespace mlir::hlo {

/// Emits a new buffer for each result of `op`, or reports why it cannot.
FailureOr<SmallVector<Value>> allocateResults(OpBuilder &builder,
                                              Operation *op);

/// Gives the contiguous `buffer` the extents of `tensor`, which are known.
Value emitReshapeView(OpBuilder &builder, Value buffer, Value tensor);

/// The result of `op`, with the extents of `result`, as a view of `operand`.
Value emitBroadcastView(OpBuilder &builder, mhlo::DynamicBroadcastInDimOp op,
                        Value operand, Value result);

/// Makes functions write the buffers that they return to new last arguments,
/// and their callers allocate those.
LogicalResult passResultsAsArguments(ModuleOp module);

} // namespace mlir::hlo

#endif // MLIR_HLO_LIB_BUFFERIZE_RESULTS_H
