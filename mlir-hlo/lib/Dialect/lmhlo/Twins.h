// What the generated classes of the twins call.

#ifndef MLIR_HLO_LIB_DIALECT_LMHLO_TWINS_H
#define MLIR_HLO_LIB_DIALECT_LMHLO_TWINS_H

#include "mlir-hlo/Dialect/lmhlo/LhloOps.h"

namespace mlir::lmhlo {

/// Builds the mhlo op that `twin` stands for, and verifies that.
LogicalResult verifyTwin(Operation *twin);

void getTwinEffects(Operation *twin,
                    SmallVectorImpl<MemoryEffects::EffectInstance> &effects);

/// `countOutputs` says how many of some number of buffers are outputs.
ParseResult
parseBuffers(OpAsmParser &parser,
             SmallVectorImpl<OpAsmParser::UnresolvedOperand> &buffers,
             SmallVectorImpl<Type> &types, int64_t (*countOutputs)(int64_t));
void printBuffers(OpAsmPrinter &printer, Operation *twin, OperandRange buffers,
                  TypeRange types, int64_t (*countOutputs)(int64_t));

} // namespace mlir::lmhlo

#endif // MLIR_HLO_LIB_DIALECT_LMHLO_TWINS_H
