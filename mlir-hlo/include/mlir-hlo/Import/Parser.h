// Reads a program as a framework printed it.

#ifndef MLIR_HLO_IMPORT_PARSER_H
#define MLIR_HLO_IMPORT_PARSER_H

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/SourceMgr.h"

namespace mlir::hlo {

/// Rewrites what frameworks print and this version of MLIR cannot read: a byte
/// order mark, hex booleans of a byte each, and lists written as tensors. No
/// line moves, and a column only after a long list. Strings stay as they are.
std::string adaptText(StringRef source);

/// Gives an error that says how to get the text, if `file` is or holds the
/// bytecode of another project's HLO dialects. Those encode their ops and
/// attributes in ways of their own, which we would misread.
llvm::Error refuseForeignBytecode(StringRef file);

/// Copies bytecode to the start of a page. Its resources are aligned only
/// within the file, and MLIR's reader needs them aligned in memory.
std::unique_ptr<llvm::MemoryBuffer> alignBytecode(llvm::MemoryBufferRef file);

/// Parses the main buffer, in any spelling and syntax or as bytecode, to a
/// verified module of `mhlo` ops. After reporting an error, it gives null.
OwningOpRef<ModuleOp> parseProgram(const llvm::SourceMgr &sourceMgr,
                                   MLIRContext *context);

} // namespace mlir::hlo

#endif // MLIR_HLO_IMPORT_PARSER_H
