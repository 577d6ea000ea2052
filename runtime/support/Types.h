// Element types, and the sizes of tensors.

#ifndef DISC_SUPPORT_TYPES_H
#define DISC_SUPPORT_TYPES_H

#include "disc/runtime.h"

#include <optional>
#include <span>
#include <string_view>

namespace disc {

struct TypeInfo {
  /// As in MLIR.
  std::string_view name;
  /// Empty if safetensors has no such type.
  std::string_view safetensorsName;
  size_t size;
};

/// Gives null if `type` is no type.
const TypeInfo *getTypeInfo(disc_type type);

/// Finds the type that has `name` as the given spelling.
std::optional<disc_type> findType(std::string_view TypeInfo::*spelling,
                                  std::string_view name);

/// Gives nothing if an extent is negative or the size overflows.
std::optional<int64_t> getByteSize(disc_type type,
                                   std::span<const int64_t> dims);

/// `tensor` has been checked.
int64_t getByteSize(const disc_tensor &tensor);

} // namespace disc

#endif // DISC_SUPPORT_TYPES_H
