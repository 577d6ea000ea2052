#include "lib/Types.h"

#include "support/Error.h"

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

/// With `isPattern`, a dynamic extent is written as `?`.
static std::string formatShape(std::span<const int64_t> dims, bool isPattern) {
  std::string text;
  for (int64_t extent : dims) {
    text += text.empty() ? "" : ", ";
    text += isPattern && extent == DISC_DYNAMIC ? "?" : concat(extent);
  }
  return concat("[", text, "]");
}

void checkArgument(const disc_tensor &tensor, const disc_parameter &parameter,
                   const char *role, size_t index) {
  auto mismatch = [&](const auto &...problem) {
    std::string name =
        *parameter.name ? concat(" ('", parameter.name, "')") : "";
    return Error(DISC_INVALID_ARGUMENT, role, " ", index, name, " has ",
                 problem...);
  };
  if (!getTypeInfo(tensor.type))
    throw mismatch("the unknown type ", static_cast<int>(tensor.type));
  if (tensor.type != parameter.type)
    throw mismatch("type ", kTypes[tensor.type].name, ", but the model takes ",
                   kTypes[parameter.type].name);
  if (tensor.rank != 0 && !tensor.dims)
    throw mismatch("null dims");

  std::span dims(tensor.dims, tensor.rank);
  std::span wanted(parameter.dims, parameter.rank);
  auto shapes = [&] {
    return concat(" (shape ", formatShape(dims, false), " for ",
                  formatShape(wanted, true), ")");
  };
  if (dims.size() != wanted.size())
    throw mismatch("rank ", dims.size(), ", but the model takes rank ",
                   wanted.size(), shapes());
  for (size_t i = 0; i < dims.size(); ++i)
    if (wanted[i] != DISC_DYNAMIC && wanted[i] != dims[i])
      throw mismatch("extent ", dims[i], " in dimension ", i,
                     ", but the model takes ", wanted[i], shapes());

  std::optional<int64_t> bytes = getByteSize(tensor.type, dims);
  if (!bytes)
    throw mismatch("the impossible shape ", formatShape(dims, false));
  if (*bytes != 0 && !tensor.data)
    throw mismatch("null data");
}

} // namespace disc
