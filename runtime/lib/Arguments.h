// Checks of the tensors that callers pass.

#ifndef DISC_LIB_ARGUMENTS_H
#define DISC_LIB_ARGUMENTS_H

#include "disc/runtime.h"

namespace disc {

class Device;

/// Whether `tensor` is in device memory that another library allocated.
inline bool isForeign(const disc_tensor &tensor) {
  return tensor.device && !tensor.owner;
}

/// Throws unless `tensor` can be passed for `parameter` of a model on `device`.
/// The message calls it by `role` ("input" or "weight"), `index` and its name.
void checkArgument(const disc_tensor &tensor, const disc_parameter &parameter,
                   const Device &device, const char *role, size_t index);

/// Throws unless `tensor` is well formed.
void checkTensor(const disc_tensor &tensor);

/// Throws unless `device` can read `tensor`, which is well formed.
void checkPlace(const disc_tensor &tensor, const Device &device);

} // namespace disc

#endif // DISC_LIB_ARGUMENTS_H
