#include "Linker.h"

#include "disc-ral/Target/Files.h"
#include "lld/Common/Driver.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/MemoryBuffer.h"

#include <mutex>

LLD_HAS_DRIVER(elf)

/// lld resets every `llvm::cl` option of the process, the pass pipeline of
/// `disc-opt` among them. The build sends that call here instead.
extern "C" void discKeepCommandLineOptions() {}

namespace mlir::disc_ral {

static llvm::Error runLinker(const char *input, const char *output) {
  // lld keeps global state, and passes may run on several threads.
  static std::mutex mutex;
  std::scoped_lock lock(mutex);
  std::string log;
  llvm::raw_string_ostream stream(log);
  lld::Result result = lld::lldMain(
      {"ld.lld", "--shared", "-Bsymbolic", "--threads=1", input, "-o", output},
      stream, stream, {{lld::Gnu, &lld::elf::link}});
  if (result.retCode != 0)
    return llvm::createStringError(log);
  return llvm::Error::success();
}

llvm::Expected<std::string> linkSharedObject(llvm::StringRef object) {
  llvm::SmallString<128> path;
  if (std::error_code code =
          llvm::sys::fs::createTemporaryFile("disc", "o", path))
    return llvm::createFileError("a temporary file", code);
  llvm::FileRemover remover(path);
  if (llvm::Error error =
          writeFile(path, [&](raw_ostream &os) { os << object; }))
    return error;
  // lld replaces its output by renaming, so one name serves for both files.
  if (llvm::Error error = runLinker(path.c_str(), path.c_str()))
    return error;
  auto linked = llvm::MemoryBuffer::getFile(path);
  if (!linked)
    return llvm::createFileError(path, linked.getError());
  return (*linked)->getBuffer().str();
}

} // namespace mlir::disc_ral
