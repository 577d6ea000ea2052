#include "mlir-hlo/Import/Parser.h"

#include "mlir-hlo/Dialect/stablehlo/Spellings.h"
#include "mlir/Bytecode/BytecodeReader.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Parser/Parser.h"

namespace mlir::hlo {

std::unique_ptr<llvm::MemoryBuffer> alignBytecode(llvm::MemoryBufferRef file) {
  auto copy = llvm::WritableMemoryBuffer::getNewUninitMemBuffer(
      file.getBufferSize(), file.getBufferIdentifier(), llvm::Align(4096));
  llvm::copy(file.getBuffer(), copy->getBufferStart());
  return copy;
}

static OwningOpRef<ModuleOp> parse(llvm::MemoryBufferRef file,
                                   MLIRContext *context) {
  StringRef name = file.getBufferIdentifier();
  if (llvm::Error error = refuseForeignBytecode(file.getBuffer())) {
    emitError(FileLineColLoc::get(context, name, 0, 0),
              llvm::toString(std::move(error)));
    return nullptr;
  }
  ParserConfig config(context, /*verifyAfterParse=*/false);
  if (isBytecode(file))
    return parseSourceString<ModuleOp>(alignBytecode(file)->getBuffer(), config,
                                       name);
  return parseSourceString<ModuleOp>(adaptText(file.getBuffer()), config, name);
}

OwningOpRef<ModuleOp> parseProgram(const llvm::SourceMgr &sourceMgr,
                                   MLIRContext *context) {
  OwningOpRef<ModuleOp> module =
      parse(*sourceMgr.getMemoryBuffer(sourceMgr.getMainFileID()), context);
  if (!module || failed(stablehlo::convertSpellings(*module)) ||
      failed(verify(*module)))
    return nullptr;
  return module;
}

} // namespace mlir::hlo
