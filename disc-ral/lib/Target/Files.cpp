#include "disc-ral/Target/Files.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Signals.h"
#include "llvm/Support/raw_ostream.h"

namespace mlir::disc_ral {

static llvm::Error flush(raw_ostream &os, StringRef path) {
  os.flush();
  // A stream that is destroyed with an error still set aborts the process.
  auto *file = dynamic_cast<llvm::raw_fd_ostream *>(&os);
  if (!file || !file->has_error())
    return llvm::Error::success();
  std::error_code code = file->error();
  file->clear_error();
  return llvm::createFileError(path, code);
}

llvm::Error writeFiles(ArrayRef<OutputFile> files) {
  if (files.empty())
    return llvm::Error::success();
  const OutputFile &first = files.front();
  // The rename would find this only once the other files are in place.
  if (first.path != "-" && llvm::sys::fs::is_directory(first.path))
    return llvm::createFileError(
        first.path, std::make_error_code(std::errc::is_a_directory));
  return llvm::writeToOutput(first.path, [&](raw_ostream &os) {
    first.print(os);
    if (llvm::Error error = flush(os, first.path))
      return error;
    return writeFiles(files.drop_front());
  });
}

llvm::Error writeFile(StringRef path, function_ref<void(raw_ostream &)> print) {
  return writeFiles({{path, print}});
}

llvm::Expected<std::string>
rewriteInFile(StringRef contents,
              function_ref<llvm::Error(const char *path)> rewrite) {
  SmallString<128> path;
  if (std::error_code code =
          llvm::sys::fs::createTemporaryFile("disc", "tmp", path))
    return llvm::createFileError("a temporary file", code);
  llvm::FileRemover remover(path);
  llvm::sys::RemoveFileOnSignal(path);
  if (llvm::Error error =
          writeFile(path, [&](raw_ostream &os) { os << contents; }))
    return error;
  if (llvm::Error error = rewrite(path.c_str()))
    return error;
  auto rewritten = llvm::MemoryBuffer::getFile(path);
  if (!rewritten)
    return llvm::createFileError(path, rewritten.getError());
  return (*rewritten)->getBuffer().str();
}

} // namespace mlir::disc_ral
