#include "support/Types.h"

#include <algorithm>

namespace disc {

/// In the order of `disc_type`.
static constexpr TypeInfo kTypes[] = {
    {"i1", "BOOL", 1},        {"i4", "", 1},       {"i8", "I8", 1},
    {"i16", "I16", 2},        {"i32", "I32", 4},   {"i64", "I64", 8},
    {"ui4", "", 1},           {"ui8", "U8", 1},    {"ui16", "U16", 2},
    {"ui32", "U32", 4},       {"ui64", "U64", 8},  {"f8E4M3FN", "F8_E4M3", 1},
    {"f8E5M2", "F8_E5M2", 1}, {"bf16", "BF16", 2}, {"f16", "F16", 2},
    {"f32", "F32", 4},        {"f64", "F64", 8},   {"complex<f32>", "C64", 8},
    {"complex<f64>", "", 16},
};
static_assert(std::size(kTypes) == DISC_TYPE_COUNT);

const TypeInfo *getTypeInfo(disc_type type) {
  return static_cast<size_t>(type) < std::size(kTypes) ? &kTypes[type]
                                                       : nullptr;
}

std::optional<disc_type> findType(std::string_view TypeInfo::*spelling,
                                  std::string_view name) {
  const TypeInfo *found = std::ranges::find(kTypes, name, spelling);
  if (name.empty() || found == std::end(kTypes))
    return std::nullopt;
  return static_cast<disc_type>(found - kTypes);
}

std::optional<int64_t> getByteSize(disc_type type,
                                   std::span<const int64_t> dims) {
  auto bytes = static_cast<int64_t>(kTypes[type].size);
  bool overflows = false, isEmpty = false;
  for (int64_t extent : dims) {
    if (extent < 0)
      return std::nullopt;
    isEmpty |= extent == 0;
    overflows |= __builtin_mul_overflow(bytes, extent, &bytes);
  }
  if (overflows && !isEmpty)
    return std::nullopt;
  return bytes;
}

int64_t getByteSize(const disc_tensor &tensor) {
  return getByteSize(tensor.type, {tensor.dims, tensor.rank}).value_or(0);
}

} // namespace disc
