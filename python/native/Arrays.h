// Between Python's arrays and the runtime's tensors, with no copy.
//
// For NumPy this uses its own C API: it is several times quicker than the
// buffer and DLPack protocols, and it carries the types of ml_dtypes.

#ifndef DISC_PYTHON_NATIVE_ARRAYS_H
#define DISC_PYTHON_NATIVE_ARRAYS_H

#include "Kinds.h"

namespace disc::python {

/// Comes before any other function here.
void importNumpy();

nb::handle getDtype(disc_type type);

/// A tensor, and the object that holds its elements.
struct Argument {
  disc_tensor tensor;
  nb::object array;
  /// Null unless the value came from another library than NumPy.
  const Kind *kind = nullptr;
  /// Set if the value was in foreign device memory.
  std::optional<dlpack::Device> device = std::nullopt;
};

/// Views `value` as an argument for `parameter`. An array is copied if it is
/// strided or byte-swapped, and never cast. `role` and `index` are for
/// messages.
Argument viewAsTensor(nb::handle value, const disc_parameter &parameter,
                      const char *role, size_t index);

/// Views `value` as a tensor of its own type.
Argument viewAsTensor(nb::handle value);

/// Makes an array that takes over `output.owner`, and sets that to null.
nb::object adoptOutput(disc_tensor &output);

/// Makes a NumPy array of a tensor, wherever that is.
nb::object copyToArray(const disc_tensor &tensor);

} // namespace disc::python

#endif // DISC_PYTHON_NATIVE_ARRAYS_H
