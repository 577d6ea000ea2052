#include "Kinds.h"

#include "Tensor.h"

#include <unordered_map>

namespace disc::python {

static const dlpack::Exchange *findExchange(nb::handle capsule) {
  if (!PyCapsule_IsValid(capsule.ptr(), dlpack::Exchange::kCapsuleName))
    return nullptr;
  const auto *exchange = static_cast<const dlpack::Exchange *>(
      PyCapsule_GetPointer(capsule.ptr(), dlpack::Exchange::kCapsuleName));
  while (exchange && exchange->version.major != dlpack::Version().major)
    exchange = exchange->older;
  return exchange;
}

Kind::Kind(nb::handle description)
    : hasBuffer(nb::cast<bool>(description.attr("has_buffer"))),
      exporter(description.attr("export")), adopter(description.attr("adopt")),
      lazyTests(description.attr("lazy_tests")),
      lazyComplexTests(description.attr("lazy_complex_tests")),
      exchange(findExchange(description.attr("exchange"))) {}

const Kind *Kind::of(nb::handle value) {
  // The GIL guards it. Its types are kept alive, so no address is used twice.
  static auto &kinds = *new std::unordered_map<PyObject *, const Kind *>;
  nb::handle type = value.type();
  if (auto found = kinds.find(type.ptr()); found != kinds.end())
    return found->second;
  nb::object description =
      nb::module_::import_("disc._kinds").attr("kind_of")(type);
  const Kind *kind = description.is_none() ? nullptr : new Kind(description);
  return kinds[type.inc_ref().ptr()] = kind;
}

static bool passesAny(const nb::tuple &tests, nb::handle array) {
  for (nb::handle test : tests)
    if (test(array).is(Py_True))
      return true;
  return false;
}

/// Gives null for an array that needs the framework's own help.
nb::object Kind::exportByExchange(nb::handle array) const {
  if (!exchange || passesAny(lazyTests, array))
    return {};
  dlpack::ManagedTensor *managed = nullptr;
  if (exchange->fromPython(array.ptr(), &managed) != 0) {
    PyErr_Clear();
    return {};
  }
  nb::object capsule = dlpack::makeCapsule(managed);
  bool isComplex = nb::dlpack::dtype_code{managed->tensor.dtype.code} ==
                   nb::dlpack::dtype_code::Complex;
  if (!dlpack::isDense(managed->tensor) ||
      (isComplex && passesAny(lazyComplexTests, array)))
    return {};
  return capsule;
}

nb::object Kind::exportArray(nb::handle array) const {
  nb::object capsule = exportByExchange(array);
  return capsule ? capsule : exporter(array);
}

// A producer that is told of no stream makes an array ready on the default one.
void *Kind::getStream(dlpack::Device device) const {
  void *stream = nullptr;
  if (exchange && exchange->getCurrentStream(device.device_type,
                                             device.device_id, &stream) != 0)
    throw nb::python_error();
  return stream;
}

nb::object Kind::adopt(disc_tensor &output, nb::handle like) const {
  if (!exchange)
    return adopter(adoptTensor(output), like);
  auto *managed =
      dlpack::share<dlpack::ManagedTensor>(output, shareOwner(output));
  void *array = nullptr;
  if (exchange->toPython(managed, &array) != 0)
    throw nb::python_error();
  return nb::steal(static_cast<PyObject *>(array));
}

} // namespace disc::python
