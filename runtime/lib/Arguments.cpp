#include "lib/Arguments.h"

#include "lib/SharedDevice.h"
#include "support/Error.h"
#include "support/Types.h"

namespace disc {

/// What a tensor has that it should not, as in "null dims".
using Fault = std::optional<std::string>;

/// With `isPattern`, a dynamic extent is written as `?`.
static std::string formatShape(std::span<const int64_t> dims, bool isPattern) {
  std::string text;
  for (int64_t extent : dims) {
    text += text.empty() ? "" : ", ";
    text += isPattern && extent == DISC_DYNAMIC ? "?" : concat(extent);
  }
  return concat("[", text, "]");
}

static Fault describeStrayData(const disc_tensor &tensor) {
  return concat("data that the runtime did not put on ", tensor.device);
}

static Fault findFault(const disc_tensor &tensor) {
  if (!getTypeInfo(tensor.type))
    return concat("the unknown type ", static_cast<int>(tensor.type));
  if (tensor.rank != 0 && !tensor.dims)
    return "null dims";
  std::span dims(tensor.dims, tensor.rank);
  std::optional<int64_t> bytes = getByteSize(tensor.type, dims);
  if (!bytes)
    return concat("the impossible shape ", formatShape(dims, false));
  if (*bytes != 0 && !tensor.data)
    return "null data";
  if (!tensor.device || isForeign(tensor))
    return std::nullopt;
  const disc_output *owner = tensor.owner;
  if (!owner->isOnDevice || owner->data != tensor.data ||
      owner->device->getName() != tensor.device)
    return describeStrayData(tensor);
  if (*bytes > owner->bytes)
    return concat("a shape of ", *bytes, " bytes, but only ", owner->bytes,
                  " on ", tensor.device);
  return std::nullopt;
}

static Fault findShapeMismatch(const disc_tensor &tensor,
                               const disc_parameter &parameter) {
  if (parameter.rank == DISC_ANY_RANK) {
    if (tensor.rank <= DISC_RAL_MAX_RANK)
      return std::nullopt;
    return concat("rank ", tensor.rank,
                  ", but an unranked input may have at most ",
                  static_cast<int>(DISC_RAL_MAX_RANK));
  }
  std::span dims(tensor.dims, tensor.rank);
  std::span wanted(parameter.dims, parameter.rank);
  auto shapes = [&] {
    return concat(" (shape ", formatShape(dims, false), " for ",
                  formatShape(wanted, true), ")");
  };
  if (dims.size() != wanted.size())
    return concat("rank ", dims.size(), ", but the model takes rank ",
                  wanted.size(), shapes());
  for (size_t i = 0; i < dims.size(); ++i)
    if (wanted[i] != DISC_DYNAMIC && wanted[i] != dims[i])
      return concat("extent ", dims[i], " in dimension ", i,
                    ", but the model takes ", wanted[i], shapes());
  return std::nullopt;
}

static Fault findMisplacement(const disc_tensor &tensor, const Device &device) {
  if (tensor.device && tensor.device != device.getName())
    return concat("its data on ", tensor.device, ", but the model runs on ",
                  device.getName());
  if (isForeign(tensor) && !device.takesForeignMemory())
    return describeStrayData(tensor);
  return std::nullopt;
}

static Fault findMismatch(const disc_tensor &tensor,
                          const disc_parameter &parameter,
                          const Device &device) {
  if (tensor.type != parameter.type)
    return concat("type ", getTypeInfo(tensor.type)->name,
                  ", but the model takes ", getTypeInfo(parameter.type)->name);
  if (Fault fault = findShapeMismatch(tensor, parameter))
    return fault;
  return findMisplacement(tensor, device);
}

void checkArgument(const disc_tensor &tensor, const disc_parameter &parameter,
                   const Device &device, const char *role, size_t index) {
  Fault fault = findFault(tensor);
  if (!fault)
    fault = findMismatch(tensor, parameter, device);
  if (fault)
    throw Error(DISC_INVALID_ARGUMENT, role, " ", index,
                *parameter.name ? concat(" ('", parameter.name, "')") : "",
                " has ", *fault);
}

void checkTensor(const disc_tensor &tensor) {
  if (Fault fault = findFault(tensor))
    throw Error(DISC_INVALID_ARGUMENT, "the tensor has ", *fault);
}

void checkPlace(const disc_tensor &tensor, const Device &device) {
  if (Fault fault = findMisplacement(tensor, device))
    throw Error(DISC_INVALID_ARGUMENT, "the tensor has ", *fault);
}

} // namespace disc
