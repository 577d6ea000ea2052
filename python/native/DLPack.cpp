#include "DLPack.h"

#include "support/Error.h"

#include <algorithm>
#include <set>
#include <span>
#include <vector>

namespace disc::python::dlpack {

using Code = nb::dlpack::dtype_code;

constexpr int32_t kCpu = nb::device::cpu::value;

/// The drivers whose handles are addresses.
constexpr std::pair<int32_t, std::string_view> kDrivers[] = {
    {nb::device::cuda::value, "cuda"}, {nb::device::rocm::value, "rocm"}};

/// Gives nothing for a type of 4 bits, which DLPack packs and we do not.
static std::optional<Code> getCode(disc_type type) {
  switch (type) {
  case DISC_I1:
    return Code::Bool;
  case DISC_I8:
  case DISC_I16:
  case DISC_I32:
  case DISC_I64:
    return Code::Int;
  case DISC_UI8:
  case DISC_UI16:
  case DISC_UI32:
  case DISC_UI64:
    return Code::UInt;
  case DISC_F8E4M3FN:
    return Code::Float8_E4M3FN;
  case DISC_F8E5M2:
    return Code::Float8_E5M2;
  case DISC_BF16:
    return Code::Bfloat;
  case DISC_F16:
  case DISC_F32:
  case DISC_F64:
    return Code::Float;
  case DISC_COMPLEX_F32:
  case DISC_COMPLEX_F64:
    return Code::Complex;
  default:
    return std::nullopt;
  }
}

bool isDense(const Tensor &tensor) {
  std::span shape(tensor.shape, tensor.ndim);
  if (!tensor.strides || std::ranges::count(shape, 0) != 0)
    return true;
  int64_t stride = 1;
  for (size_t dim = shape.size(); dim-- > 0; stride *= shape[dim])
    if (shape[dim] != 1 && tensor.strides[dim] != stride)
      return false;
  return true;
}

std::optional<disc_type> findType(Type type) {
  for (int index = 0; index < DISC_TYPE_COUNT; ++index) {
    auto ours = static_cast<disc_type>(index);
    if (getCode(ours) == Code{type.code} && type.lanes == 1 &&
        8 * disc_type_size(ours) == type.bits)
      return ours;
  }
  return std::nullopt;
}

static Type getType(disc_type type) {
  std::optional<Code> code = getCode(type);
  if (!code)
    throw nb::buffer_error(
        concat("DLPack has no type for ", disc_type_name(type)).c_str());
  return {static_cast<uint8_t>(*code),
          static_cast<uint8_t>(8 * disc_type_size(type)), /*lanes=*/1};
}

std::optional<const char *> findDevice(Device device) {
  auto [type, ordinal] = device;
  if (type == kCpu || type == nb::device::cuda_host::value ||
      type == nb::device::rocm_host::value)
    return nullptr;
  // The GIL guards it.
  static std::set<std::string> names;
  for (auto [known, driver] : kDrivers)
    if (type == known)
      return names.insert(std::string(driver) + ":" + std::to_string(ordinal))
          .first->c_str();
  return std::nullopt;
}

Device getDevice(const char *name) {
  std::string_view text = name ? name : "cpu:0";
  size_t colon = text.find(':');
  if (text.substr(0, colon) == "cpu")
    return {kCpu, 0};
  for (auto [type, driver] : kDrivers)
    if (text.substr(0, colon) == driver)
      return {type, std::stoi(std::string(text.substr(colon + 1)))};
  throw nb::buffer_error(
      concat("DLPack cannot share memory on ", name, "; use numpy()").c_str());
}

template <typename Managed>
static const Managed *peekAs(nb::handle capsule) {
  if (!PyCapsule_IsValid(capsule.ptr(), Managed::kCapsuleName))
    return nullptr;
  return static_cast<const Managed *>(
      PyCapsule_GetPointer(capsule.ptr(), Managed::kCapsuleName));
}

const Tensor *peek(nb::handle capsule) {
  if (const auto *managed = peekAs<ManagedTensor>(capsule))
    return managed->version.major == Version().major ? &managed->tensor
                                                     : nullptr;
  const auto *legacy = peekAs<LegacyManagedTensor>(capsule);
  return legacy ? &legacy->tensor : nullptr;
}

namespace {
template <typename Managed>
struct Shared : Managed {
  std::shared_ptr<disc_output> owner;
  std::vector<int64_t> strides;
};
} // namespace

template <typename Managed>
Managed *share(const disc_tensor &tensor, std::shared_ptr<disc_output> owner) {
  auto shared = std::make_unique<Shared<Managed>>();
  shared->owner = std::move(owner);
  shared->strides.assign(tensor.rank, 1);
  for (size_t dim = tensor.rank; dim > 1; --dim)
    shared->strides[dim - 2] =
        shared->strides[dim - 1] * std::max<int64_t>(tensor.dims[dim - 1], 1);
  shared->tensor = {.data = tensor.data,
                    .device = getDevice(tensor.device),
                    .ndim = static_cast<int32_t>(tensor.rank),
                    .dtype = getType(tensor.type),
                    .shape = const_cast<int64_t *>(tensor.dims),
                    .strides = shared->strides.data()};
  // Any thread may call this, without the GIL.
  shared->deleter = [](Managed *self) {
    delete static_cast<Shared<Managed> *>(self);
  };
  return shared.release();
}

template ManagedTensor *share(const disc_tensor &,
                              std::shared_ptr<disc_output>);
template LegacyManagedTensor *share(const disc_tensor &,
                                    std::shared_ptr<disc_output>);

} // namespace disc::python::dlpack
