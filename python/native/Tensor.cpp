#include "Tensor.h"

#include "support/Handles.h"

#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <span>
#include <utility>

namespace disc::python {
namespace {
struct Release {
  void operator()(disc_output *owner) const {
    (isLent ? disc_output_release_when_idle : disc_output_release)(owner);
  }

  /// Whether another library has had the memory, and may have queued work on
  /// it.
  bool isLent;
};

struct Tensor : disc_tensor {
  /// Takes over `output.owner`, and sets that to null.
  explicit Tensor(disc_tensor &output)
      : disc_tensor(output),
        shared(std::exchange(output.owner, nullptr), Release{false}) {}

  /// In a result for another library, `device` is null for host memory.
  const char *getDevice() const { return device ? device : "cpu:0"; }

  std::shared_ptr<disc_output> lend() const {
    std::get_deleter<Release>(shared)->isLent = true;
    return shared;
  }

  std::shared_ptr<disc_output> shared;
};
} // namespace

std::shared_ptr<disc_output> shareOwner(disc_tensor &output) {
  return Tensor(output).lend();
}

const disc_tensor *getDeviceTensor(nb::handle value) {
  // One from `Tensor.__new__` has never been constructed.
  return nb::isinstance<Tensor>(value) && nb::inst_ready(value)
             ? nb::inst_ptr<Tensor>(value)
             : nullptr;
}

nb::object adoptTensor(disc_tensor &output) { return nb::cast(Tensor(output)); }

static Tensor upload(nb::handle value, const std::string &device) {
  Argument source = viewAsTensor(value);
  disc_tensor result{};
  nb::gil_scoped_release unlocked;
  throwIfFailed(disc_tensor_upload(&source.tensor, device.c_str(), &result));
  return Tensor(result);
}

static nb::tuple getShape(const Tensor &tensor) {
  nb::list extents;
  for (int64_t extent : std::span(tensor.dims, tensor.rank))
    extents.append(extent);
  return nb::tuple(extents);
}

/// NumPy casts the result to `dtype` itself.
static nb::object convertToArray(const Tensor &tensor, nb::handle dtype,
                                 nb::handle copy) {
  if (copy.is(Py_False))
    throw nb::value_error("a disc.Tensor becomes an array only by a copy");
  return copyToArray(tensor);
}

static std::pair<int, int> getDlpackDevice(const Tensor &tensor) {
  auto [type, ordinal] = dlpack::getDevice(tensor.device);
  return {type, ordinal};
}

/// A tensor is complete once it exists, so no `stream` needs to wait for it.
static nb::object exportDlpack(const Tensor &tensor, nb::handle stream,
                               std::optional<std::pair<int, int>> maxVersion,
                               std::optional<std::pair<int, int>> device,
                               std::optional<bool> copy) {
  if (copy.value_or(false) || (device && device != getDlpackDevice(tensor)))
    throw nb::buffer_error("a disc.Tensor is exported only where it is, with "
                           "no copy; numpy() makes one");
  if (maxVersion && maxVersion->first >= 1)
    return dlpack::makeCapsule(
        dlpack::share<dlpack::ManagedTensor>(tensor, tensor.lend()));
  return dlpack::makeCapsule(
      dlpack::share<dlpack::LegacyManagedTensor>(tensor, tensor.lend()));
}

void bindTensor(nb::module_ &module) {
  nb::class_<Tensor>(module, "Tensor",
                     "An array on a device, which any model there can read.")
      .def_prop_ro("shape", getShape)
      .def_prop_ro("dtype",
                   [](const Tensor &self) { return getDtype(self.type); })
      .def_prop_ro("device", &Tensor::getDevice)
      .def(
          "numpy", [](const Tensor &self) { return copyToArray(self); },
          "Copies the elements to a new NumPy array.")
      .def("__array__", convertToArray, nb::arg("dtype") = nb::none(),
           nb::arg("copy") = nb::none())
      .def("__dlpack__", exportDlpack, nb::kw_only(),
           nb::arg("stream") = nb::none(), nb::arg("max_version") = nb::none(),
           nb::arg("dl_device") = nb::none(), nb::arg("copy") = nb::none())
      .def("__dlpack_device__", getDlpackDevice)
      .def("__repr__", [](const Tensor &self) {
        return nb::str("<disc.Tensor {} {} on {}>")
            .format(getDtype(self.type), getShape(self), self.getDevice());
      });
  module.def("upload", upload, nb::arg("array").none(), nb::arg("device"));
}

} // namespace disc::python
