// `disc.Tensor`: an array that stays on a device.

#ifndef DISC_PYTHON_NATIVE_TENSOR_H
#define DISC_PYTHON_NATIVE_TENSOR_H

#include "Arrays.h"

namespace disc::python {

void bindTensor(nb::module_ &module);

/// Gives null unless `value` is a `disc.Tensor`.
const disc_tensor *getDeviceTensor(nb::handle value);

/// Takes over `output.owner` for other libraries to share, and sets it to null.
std::shared_ptr<disc_output> shareOwner(disc_tensor &output);

/// Makes a `disc.Tensor` that takes over `output.owner`, and sets that to null.
nb::object adoptTensor(disc_tensor &output);

} // namespace disc::python

#endif // DISC_PYTHON_NATIVE_TENSOR_H
