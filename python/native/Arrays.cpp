#include "Arrays.h"

#include "Tensor.h"
#include "support/Handles.h"

#include <array>
#include <optional>
#include <vector>

#define NPY_NO_DEPRECATED_API NPY_API_VERSION
#include <numpy/arrayobject.h>

namespace disc::python {

static_assert(std::is_same_v<npy_intp, int64_t>);

namespace {
struct DtypeName {
  const char *module;
  const char *name;
};
} // namespace

/// In the order of `disc_type`.
static constexpr DtypeName kDtypeNames[] = {
    {"numpy", "bool"},
    {"ml_dtypes", "int4"},
    {"numpy", "int8"},
    {"numpy", "int16"},
    {"numpy", "int32"},
    {"numpy", "int64"},
    {"ml_dtypes", "uint4"},
    {"numpy", "uint8"},
    {"numpy", "uint16"},
    {"numpy", "uint32"},
    {"numpy", "uint64"},
    {"ml_dtypes", "float8_e4m3fn"},
    {"ml_dtypes", "float8_e5m2"},
    {"ml_dtypes", "bfloat16"},
    {"numpy", "float16"},
    {"numpy", "float32"},
    {"numpy", "float64"},
    {"numpy", "complex64"},
    {"numpy", "complex128"},
};
static_assert(std::size(kDtypeNames) == DISC_TYPE_COUNT);

static nb::object stealOrThrow(PyObject *object) {
  if (!object)
    throw nb::python_error();
  return nb::steal(object);
}

void importNumpy() {
  if (_import_array() < 0)
    throw nb::python_error();
}

nb::handle getDtype(disc_type type) {
  // Filled on demand, so that only its types need ml_dtypes.
  static std::array<nb::handle, DISC_TYPE_COUNT> dtypes;
  if (!dtypes[type]) {
    auto [module, name] = kDtypeNames[type];
    nb::object scalarType = nb::module_::import_(module).attr(name);
    dtypes[type] =
        nb::module_::import_("numpy").attr("dtype")(scalarType).release();
  }
  return dtypes[type];
}

static PyArrayObject *asArray(nb::handle array) {
  return reinterpret_cast<PyArrayObject *>(array.ptr());
}

/// `describe()` names the value in a message.
static nb::object makeDense(nb::handle value, const auto &describe) {
  if (PyArray_Check(value.ptr()) && PyArray_ISCARRAY_RO(asArray(value)))
    return nb::borrow(value);
  try {
    return stealOrThrow(PyArray_FROM_OF(value.ptr(), NPY_ARRAY_CARRAY_RO |
                                                         NPY_ARRAY_NOTSWAPPED));
  } catch (const nb::python_error &error) {
    if (!error.matches(PyExc_ValueError) && !error.matches(PyExc_TypeError))
      throw;
    throw Error(DISC_INVALID_ARGUMENT, describe(),
                " is not an array: ", nb::str(error.value()).c_str());
  }
}

static disc_type findType(nb::handle dtype, std::optional<disc_type> expected,
                          const auto &describe) {
  if (expected && dtype.is(getDtype(*expected)))
    return *expected;
  nb::str name(dtype.attr("name"));
  for (int type = 0; type < DISC_TYPE_COUNT; ++type)
    if (std::string_view(name.c_str()) == kDtypeNames[type].name)
      return static_cast<disc_type>(type);
  throw Error(DISC_INVALID_ARGUMENT, describe(), " has type ", name.c_str(),
              expected
                  ? concat(", but the model takes ", disc_type_name(*expected))
                  : ", which no model takes");
}

static Argument viewByNumpy(nb::handle value, std::optional<disc_type> expected,
                            const auto &describe) {
  nb::object dense = makeDense(value, describe);
  PyArrayObject *array = asArray(dense);
  nb::handle dtype(reinterpret_cast<PyObject *>(PyArray_DESCR(array)));
  return {{findType(dtype, expected, describe),
           static_cast<size_t>(PyArray_NDIM(array)), PyArray_DIMS(array),
           PyArray_DATA(array), /*owner=*/nullptr, /*device=*/nullptr},
          std::move(dense)};
}

/// Makes an array over memory that it does not own. `strides` are in bytes.
static nb::object wrap(const disc_tensor &tensor, const int64_t *strides) {
  auto *dtype =
      reinterpret_cast<PyArray_Descr *>(getDtype(tensor.type).inc_ref().ptr());
  return stealOrThrow(PyArray_NewFromDescr(
      &PyArray_Type, dtype, static_cast<int>(tensor.rank), tensor.dims, strides,
      tensor.data, NPY_ARRAY_WRITEABLE, nullptr));
}

static nb::object copyInOrder(nb::handle array) {
  return stealOrThrow(PyArray_NewCopy(asArray(array), NPY_CORDER));
}

/// Copies the elements of a tensor that is not empty to a dense NumPy array.
/// From a device, it first downloads the whole range that they lie in.
static nb::object gather(disc_tensor tensor, const int64_t *elementStrides) {
  auto size = static_cast<int64_t>(disc_type_size(tensor.type));
  std::vector<int64_t> strides;
  int64_t first = 0, last = 0;
  for (size_t dim = 0; dim < tensor.rank; ++dim) {
    int64_t stride = strides.emplace_back(elementStrides[dim] * size);
    (stride < 0 ? first : last) += stride * (tensor.dims[dim] - 1);
  }
  nb::object range;
  if (tensor.device) {
    int64_t bytes = last - first + size;
    range = copyToArray({DISC_UI8, 1, &bytes,
                         static_cast<char *>(tensor.data) + first,
                         /*owner=*/nullptr, tensor.device});
    tensor.data = PyArray_BYTES(asArray(range)) - first;
  }
  return copyInOrder(wrap(tensor, strides.data()));
}

static disc_tensor translate(const dlpack::Tensor &given,
                             const auto &describe) {
  std::optional<disc_type> type = dlpack::findType(given.dtype);
  if (!type)
    throw Error(DISC_INVALID_ARGUMENT, describe(),
                " has a type that no model takes: DLPack's code ",
                +given.dtype.code, ", of ",
                given.dtype.bits * given.dtype.lanes, " bits");
  std::optional<const char *> device = dlpack::findDevice(given.device);
  if (!device)
    throw Error(DISC_INVALID_ARGUMENT, describe(),
                " is in memory that no driver can read: DLPack's device type ",
                given.device.device_type);
  return {*type,
          static_cast<size_t>(given.ndim),
          given.shape,
          given.data ? static_cast<char *>(given.data) + given.byte_offset
                     : nullptr,
          /*owner=*/nullptr,
          *device};
}

static nb::object exportArray(nb::handle value, const Kind &kind,
                              const auto &describe) {
  try {
    return kind.exportArray(value);
  } catch (const nb::python_error &error) {
    if (!error.matches(PyExc_Exception))
      throw;
    throw Error(DISC_INVALID_ARGUMENT, describe(),
                " cannot be read: ", nb::str(error.value()).c_str());
  }
}

static Argument viewByDlpack(nb::handle value, const Kind &kind,
                             std::optional<disc_type> expected,
                             const auto &describe) {
  nb::object exported = exportArray(value, kind, describe);
  const dlpack::Tensor *given = dlpack::peek(exported);
  if (!given)
    return viewByNumpy(exported, expected, describe);
  disc_tensor tensor = translate(*given, describe);
  dlpack::Device device = given->device;
  // Null data is for the runtime to refuse.
  Argument argument =
      dlpack::isDense(*given) || !tensor.data
          ? Argument{tensor, std::move(exported)}
          : viewByNumpy(gather(tensor, given->strides), expected, describe);
  if (tensor.device)
    argument.device = device;
  return argument;
}

/// Gives nothing unless `value` has a dense buffer of the `expected` type.
static std::optional<Argument> viewByBuffer(nb::handle value,
                                            disc_type expected) {
  // The buffer protocol lacks the types of ml_dtypes, and is slow to say so.
  if (std::string_view(kDtypeNames[expected].module) != "numpy")
    return std::nullopt;
  nb::object memory = nb::steal(PyMemoryView_FromObject(value.ptr()));
  if (!memory) {
    PyErr_Clear();
    return std::nullopt;
  }
  const Py_buffer &buffer = *PyMemoryView_GET_BUFFER(memory.ptr());
  std::string_view format = buffer.format;
  if (format.starts_with('='))
    format.remove_prefix(1);
  const auto *dtype =
      reinterpret_cast<PyArray_Descr *>(getDtype(expected).ptr());
  if (format != std::string_view(&dtype->type, 1) ||
      static_cast<size_t>(buffer.itemsize) != disc_type_size(expected) ||
      !PyBuffer_IsContiguous(&buffer, 'C'))
    return std::nullopt;
  return Argument{{expected, static_cast<size_t>(buffer.ndim), buffer.shape,
                   buffer.buf, /*owner=*/nullptr, /*device=*/nullptr},
                  std::move(memory)};
}

static Argument view(nb::handle value, std::optional<disc_type> expected,
                     const auto &describe) {
  if (PyArray_Check(value.ptr()))
    return viewByNumpy(value, expected, describe);
  if (const disc_tensor *tensor = getDeviceTensor(value))
    return {*tensor, nb::borrow(value)};
  const Kind *kind = Kind::of(value);
  if (!kind)
    return viewByNumpy(value, expected, describe);
  std::optional<Argument> argument;
  if (kind->hasBuffer && expected)
    argument = viewByBuffer(value, *expected);
  if (!argument)
    argument = viewByDlpack(value, *kind, expected, describe);
  argument->kind = kind;
  return std::move(*argument);
}

Argument viewAsTensor(nb::handle value, const disc_parameter &parameter,
                      const char *role, size_t index) {
  return view(value, parameter.type, [&] { return concat(role, " ", index); });
}

Argument viewAsTensor(nb::handle value) {
  return view(value, std::nullopt, [] { return "the value"; });
}

static void releaseOutput(PyObject *capsule) {
  disc_output_release(
      static_cast<disc_output *>(PyCapsule_GetPointer(capsule, nullptr)));
}

nb::object adoptOutput(disc_tensor &output) {
  nb::object owner =
      stealOrThrow(PyCapsule_New(output.owner, nullptr, releaseOutput));
  output.owner = nullptr;
  nb::object array = wrap(output, /*strides=*/nullptr);
  if (PyArray_SetBaseObject(asArray(array), owner.release().ptr()) < 0)
    throw nb::python_error();
  return array;
}

nb::object copyToArray(const disc_tensor &tensor) {
  if (!tensor.device)
    return copyInOrder(wrap(tensor, /*strides=*/nullptr));
  disc_tensor result{};
  {
    nb::gil_scoped_release unlocked;
    throwIfFailed(disc_tensor_download(&tensor, &result));
  }
  return adoptOutput(result);
}

} // namespace disc::python
