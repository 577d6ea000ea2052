// The `ins(...) outs(...)` that the ops of the dialect share.

#ifndef MLIR_HLO_LIB_DIALECT_LMHLO_SYNTAX_H
#define MLIR_HLO_LIB_DIALECT_LMHLO_SYNTAX_H

#include "mlir/IR/OpImplementation.h"

namespace mlir::lmhlo {

/// Parses `keyword(%a, %b : type, type)`, and appends to the two lists.
ParseResult
parseBufferList(OpAsmParser &parser, StringRef keyword,
                SmallVectorImpl<OpAsmParser::UnresolvedOperand> &buffers,
                SmallVectorImpl<Type> &types);

void printInsAndOuts(OpAsmPrinter &printer, ValueRange inputs,
                     ValueRange outputs);

} // namespace mlir::lmhlo

#endif // MLIR_HLO_LIB_DIALECT_LMHLO_SYNTAX_H
