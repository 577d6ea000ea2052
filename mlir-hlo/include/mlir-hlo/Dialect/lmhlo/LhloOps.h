// The `lmhlo` dialect: HLO on buffers.

#ifndef MLIR_HLO_DIALECT_LMHLO_LHLOOPS_H
#define MLIR_HLO_DIALECT_LMHLO_LHLOOPS_H

#include "mlir-hlo/Dialect/mhlo/HloAttrs.h"
#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OpImplementation.h"
#include "mlir/IR/PatternMatch.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

#include "mlir-hlo/Dialect/lmhlo/LhloDialect.h.inc"

#define GET_OP_CLASSES
#include "mlir-hlo/Dialect/lmhlo/LhloOps.h.inc"

namespace mlir::lmhlo {

/// The type of the row-major buffer that holds a tensor in its layout.
MemRefType getBufferType(RankedTensorType type);

/// Whether each of `buffers` can hold the tensor at its position in `tensors`.
bool canHold(TypeRange buffers, TypeRange tensors);

/// Whether `op` is an mhlo op that has an lmhlo op of the same name.
bool hasTwin(Operation *op);

/// Creates the twin of `op`, and moves the regions of `op` into it.
Operation *createTwin(RewriterBase &rewriter, Operation *op, ValueRange inputs,
                      ValueRange outputs);

} // namespace mlir::lmhlo

namespace mlir::hlo {

/// Groups the fusions that can share a kernel: those of one kind whose bodies
/// differ only in locations. Groups and their members are in order of first
/// appearance.
SmallVector<SmallVector<lmhlo::FusionOp>>
groupEquivalentFusions(ModuleOp module);

} // namespace mlir::hlo

#endif // MLIR_HLO_DIALECT_LMHLO_LHLOOPS_H
