#include "support/SharedObject.h"

#include "support/Error.h"

#include <dlfcn.h>

namespace disc {

SharedObject::SharedObject(const char *name, std::string_view image)
    : file(File::createInMemory(name, image)),
      library(dlopen(concat("/proc/self/fd/", file.getDescriptor()).c_str(),
                     RTLD_NOW | RTLD_LOCAL)) {
  if (!library)
    throw Error(DISC_BAD_FORMAT, "cannot load ", name, ": ", dlerror());
}

SharedObject::~SharedObject() { dlclose(library); }

void *SharedObject::findAddress(const char *symbol) const {
  return dlsym(library, symbol);
}

} // namespace disc
