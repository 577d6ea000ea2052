#include "lib/Modules.h"

#include <dlfcn.h>

namespace fs = std::filesystem;

namespace disc {

static fs::path findOwnFolder() {
  Dl_info self{};
  dladdr(reinterpret_cast<void *>(&findOwnFolder), &self);
  std::error_code ignored;
  return fs::canonical(self.dli_fname, ignored).parent_path();
}

// The library's own path may be relative, so it is resolved before the program
// can change its working directory.
static const fs::path ownFolder = findOwnFolder();

fs::path getModuleFolder(const char *kind) { return ownFolder / "disc" / kind; }

bool isModuleName(std::string_view name) {
  constexpr std::string_view kLetters = "abcdefghijklmnopqrstuvwxyz0123456789_";
  return !name.empty() &&
         name.find_first_not_of(kLetters) == std::string_view::npos;
}

void *openModule(const fs::path &path, const char *symbol,
                 const std::string &lack) {
  void *module = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  void *address = module ? dlsym(module, symbol) : nullptr;
  if (!address)
    throw Error(DISC_UNAVAILABLE, lack, ": ", dlerror());
  return address;
}

} // namespace disc
