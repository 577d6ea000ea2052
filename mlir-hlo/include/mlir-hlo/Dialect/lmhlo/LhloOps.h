// The `lmhlo` dialect: HLO on buffers.

#ifndef MLIR_HLO_DIALECT_LMHLO_LHLOOPS_H
#define MLIR_HLO_DIALECT_LMHLO_LHLOOPS_H

#include "mlir-hlo/Dialect/mhlo/HloAttrs.h"
#include "mlir-hlo/Dialect/mhlo/SymbolScope.h"
#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OpImplementation.h"
#include "mlir/IR/PatternMatch.h"
#include "mlir/Interfaces/ControlFlowInterfaces.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

#include "mlir-hlo/Dialect/lmhlo/LhloDialect.h.inc"
#include "mlir-hlo/Dialect/lmhlo/LhloInterfaces.h.inc"

#define GET_OP_CLASSES
#include "mlir-hlo/Dialect/lmhlo/LhloOps.h.inc"

namespace mlir::lmhlo {

/// The type of the row-major buffer that holds a tensor in its layout.
MemRefType getBufferType(RankedTensorType type);

/// The type of the tensor that has the extents and the elements of `buffer`.
RankedTensorType getPlainTensorType(Type buffer);

/// Whether each of `buffers` can hold the tensor at its position in `tensors`.
bool canHold(TypeRange buffers, TypeRange tensors);

/// Whether `op` is an mhlo op that has an lmhlo op of the same name.
bool hasTwin(Operation *op);

/// Creates the twin of `op`, and moves the regions of `op` into it.
Operation *createTwin(RewriterBase &rewriter, Operation *op, ValueRange inputs,
                      ValueRange outputs);

/// The type of the mhlo op that `twin` stands for.
FunctionType getTensorTypes(TwinOpInterface twin);

/// Creates the mhlo op that `twin` stands for, with its attributes and a copy
/// of its regions, on tensors. It takes one of `operands` for each input, and
/// gives one result for each output, of the type that `getTensorTypes` says.
Operation *createTensorOp(OpBuilder &builder, TwinOpInterface twin,
                          ValueRange operands);

} // namespace mlir::lmhlo

namespace mlir::hlo {

/// Groups the fusions that can share a kernel: those of one kind whose bodies
/// differ only in locations. Groups and their members are in order of first
/// appearance.
SmallVector<SmallVector<lmhlo::FusionOp>>
groupEquivalentFusions(ModuleOp module);

} // namespace mlir::hlo

#endif // MLIR_HLO_DIALECT_LMHLO_LHLOOPS_H
