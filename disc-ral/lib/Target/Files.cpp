#include "disc-ral/Target/Files.h"

#include "llvm/Support/raw_ostream.h"

namespace mlir::disc_ral {

llvm::Error writeFile(StringRef path, function_ref<void(raw_ostream &)> print) {
  return llvm::writeToOutput(path, [&](raw_ostream &os) -> llvm::Error {
    print(os);
    os.flush();
    // A stream that is destroyed with an error still set aborts the process.
    auto *file = dynamic_cast<llvm::raw_fd_ostream *>(&os);
    if (!file || !file->has_error())
      return llvm::Error::success();
    std::error_code code = file->error();
    file->clear_error();
    return llvm::createFileError(path, code);
  });
}

} // namespace mlir::disc_ral
