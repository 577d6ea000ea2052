#ifndef DISC_RAL_TARGET_FILES_H
#define DISC_RAL_TARGET_FILES_H

#include "mlir/Support/LLVM.h"
#include "llvm/Support/Error.h"

namespace mlir::disc_ral {

/// Replaces the file at `path` by what `print` writes. If anything fails, or
/// the process is killed, the old file stays whole.
llvm::Error writeFile(StringRef path, function_ref<void(raw_ostream &)> print);

struct OutputFile {
  StringRef path;
  function_ref<void(raw_ostream &)> print;
};

/// The same for files that belong together: none is replaced until all are
/// written.
llvm::Error writeFiles(ArrayRef<OutputFile> files);

/// Puts `contents` in a temporary file, and gives what `rewrite` leaves there.
/// This serves tools that take nothing but a path.
llvm::Expected<std::string>
rewriteInFile(StringRef contents,
              function_ref<llvm::Error(const char *path)> rewrite);

} // namespace mlir::disc_ral

#endif // DISC_RAL_TARGET_FILES_H
