// Opens the drivers and libraries that lie beside the runtime.

#ifndef DISC_LIB_MODULES_H
#define DISC_LIB_MODULES_H

#include "support/Error.h"

#include <filesystem>

namespace disc {

/// Gives the folder `disc/KIND`.
std::filesystem::path getModuleFolder(const char *kind);

/// Whether `name` is safe as the name of a file in such a folder.
bool isModuleName(std::string_view name);

/// Loads a module for good, and gives its symbol. An error starts with `lack`.
void *openModule(const std::filesystem::path &path, const char *symbol,
                 const std::string &lack);

/// Gives the table of functions that a module's `symbol` returns. An old module
/// may have only the first `leastSize` bytes of it.
template <typename Table>
const Table &loadTable(const char *kind, const std::string &name,
                       const char *symbol, uint32_t version,
                       const std::string &lack,
                       size_t leastSize = sizeof(Table)) {
  std::filesystem::path path = getModuleFolder(kind) / (name + ".so");
  const Table &table =
      *reinterpret_cast<const Table *(*)()>(openModule(path, symbol, lack))();
  if (table.version != version || table.size < leastSize)
    throw Error(DISC_UNAVAILABLE, path.string(), " has interface version ",
                table.version, ", but this runtime needs version ", version);
  return table;
}

} // namespace disc

#endif // DISC_LIB_MODULES_H
