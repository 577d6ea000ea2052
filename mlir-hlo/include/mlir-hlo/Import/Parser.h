// Reads a program as a framework printed it.

#ifndef MLIR_HLO_IMPORT_PARSER_H
#define MLIR_HLO_IMPORT_PARSER_H

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"
#include "llvm/Support/SourceMgr.h"

namespace mlir::hlo {

/// Rewrites what frameworks print and this version of MLIR cannot read: a byte
/// order mark, hex booleans of a byte each, and lists written as tensors. No
/// line moves, and a column only after a long list.
std::string adaptText(StringRef source);

/// Parses the main buffer, in any spelling and syntax, to a verified module of
/// `mhlo` ops. After reporting an error, it gives null.
OwningOpRef<ModuleOp> parseProgram(const llvm::SourceMgr &sourceMgr,
                                   MLIRContext *context);

} // namespace mlir::hlo

#endif // MLIR_HLO_IMPORT_PARSER_H
