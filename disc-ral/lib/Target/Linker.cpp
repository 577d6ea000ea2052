#include "Linker.h"

#include "disc-ral/Target/Files.h"
#include "lld/Common/Driver.h"
#include "llvm/Object/ArchiveWriter.h"

#include <mutex>

LLD_HAS_DRIVER(elf)

/// lld resets every `llvm::cl` option of the process, the pass pipeline of
/// `disc-opt` among them. The build sends that call here instead.
extern "C" void discKeepCommandLineOptions() {}

namespace mlir::disc_ral {

/// lld replaces its output by renaming, so one name serves for both files.
static llvm::Error linkInPlace(const char *path, ArrayRef<const char *> flags) {
  SmallVector<const char *> arguments = {"ld.lld", "--threads=1", "-o", path};
  llvm::append_range(arguments, flags);
  arguments.push_back(path);
  // lld keeps global state, and passes may run on several threads.
  static std::mutex mutex;
  std::scoped_lock lock(mutex);
  std::string log;
  llvm::raw_string_ostream stream(log);
  lld::Result result =
      lld::lldMain(arguments, stream, stream, {{lld::Gnu, &lld::elf::link}});
  if (result.retCode != 0)
    return llvm::createStringError(log);
  return llvm::Error::success();
}

llvm::Expected<std::string> linkSharedObject(llvm::StringRef object) {
  return rewriteInFile(object, [](const char *path) {
    return linkInPlace(path, {"--shared", "-Bsymbolic"});
  });
}

llvm::Expected<std::string> linkRelocatable(ArrayRef<std::string> objects) {
  SmallVector<llvm::NewArchiveMember> members;
  for (const std::string &object : objects)
    members.emplace_back(llvm::MemoryBufferRef(object, "part.o"));
  auto archive = llvm::writeArchiveToBuffer(
      members, llvm::SymtabWritingMode::NoSymtab, llvm::object::Archive::K_GNU,
      /*Deterministic=*/true, /*Thin=*/false);
  if (!archive)
    return archive.takeError();
  return rewriteInFile((*archive)->getBuffer(), [](const char *path) {
    return linkInPlace(path, {"--relocatable", "--whole-archive"});
  });
}

} // namespace mlir::disc_ral
