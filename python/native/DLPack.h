// The DLPack ABI, version 1.3, beyond the plain tensor that nanobind declares.

#ifndef DISC_PYTHON_NATIVE_DLPACK_H
#define DISC_PYTHON_NATIVE_DLPACK_H

#include "disc/runtime.h"

#include <memory>
#include <nanobind/ndarray.h>
#include <optional>

namespace disc::python {
namespace nb = nanobind;
} // namespace disc::python

namespace disc::python::dlpack {

using Device = nb::dlpack::device;
using Type = nb::dlpack::dtype;
using Tensor = nb::dlpack::dltensor;

struct Version {
  uint32_t major = 1, minor = 3;
};

/// What producers gave before version 1, and some still do.
struct LegacyManagedTensor {
  static constexpr const char *kCapsuleName = "dltensor";

  Tensor tensor;
  void *context = nullptr;
  void (*deleter)(LegacyManagedTensor *) = nullptr;
};

struct ManagedTensor {
  static constexpr const char *kCapsuleName = "dltensor_versioned";

  Version version;
  void *context = nullptr;
  void (*deleter)(ManagedTensor *) = nullptr;
  uint64_t flags = 0;
  Tensor tensor;
};

/// A type's `__dlpack_c_exchange_api__`, which saves a call into Python for
/// each array. A function that fails gives nonzero and sets a Python error.
struct Exchange {
  static constexpr const char *kCapsuleName = "dlpack_exchange_api";

  Version version;
  const Exchange *older;
  void *allocate;
  int (*fromPython)(void *object, ManagedTensor **result);
  int (*toPython)(ManagedTensor *stolen, void **result);
  void *borrowFromPython;
  int (*getCurrentStream)(int32_t deviceType, int32_t deviceId, void **result);
};

/// Whether the elements lie in row-major order, with no gaps.
bool isDense(const Tensor &tensor);

/// Gives nothing for a type that no model takes.
std::optional<disc_type> findType(Type type);

/// Gives the runtime's name for a device, which lasts for good: null for host
/// memory, and nothing for memory that no driver can read.
std::optional<const char *> findDevice(Device device);

/// Throws BufferError for a device whose memory has no addresses.
Device getDevice(const char *name);

/// Makes a capsule that calls the deleter unless a consumer takes that over.
template <typename Managed>
nb::object makeCapsule(Managed *managed) {
  PyObject *capsule =
      PyCapsule_New(managed, Managed::kCapsuleName, [](PyObject *self) {
        if (!PyCapsule_IsValid(self, Managed::kCapsuleName))
          return;
        nb::error_scope keepError;
        auto *unused = static_cast<Managed *>(
            PyCapsule_GetPointer(self, Managed::kCapsuleName));
        if (unused->deleter)
          unused->deleter(unused);
      });
  if (!capsule)
    throw nb::python_error();
  return nb::steal(capsule);
}

/// Gives the tensor in a capsule, which keeps owning it. Gives null unless it
/// is an unused capsule of a version that can be read.
const Tensor *peek(nb::handle capsule);

/// Describes `tensor` to a consumer, whose call of the deleter drops `owner`.
/// Throws BufferError if DLPack cannot describe it.
template <typename Managed>
Managed *share(const disc_tensor &tensor, std::shared_ptr<disc_output> owner);

} // namespace disc::python::dlpack

#endif // DISC_PYTHON_NATIVE_DLPACK_H
