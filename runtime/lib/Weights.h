#ifndef DISC_LIB_WEIGHTS_H
#define DISC_LIB_WEIGHTS_H

#include "disc/runtime.h"

#include <memory>
#include <span>
#include <string_view>
#include <vector>

namespace disc {

class Device;

/// The values of a model's weights, found by name in the caller's arrays or in
/// a safetensors file, and checked against the signature. Nothing is copied.
class Weights {
public:
  Weights(std::span<const disc_parameter> parameters,
          const disc_context_options &options, const Device &device);
  ~Weights();

  /// In the signature's order.
  std::span<const disc_tensor> getValues() const { return values; }

private:
  class Safetensors;

  std::unique_ptr<Safetensors> file;
  std::vector<disc_tensor> values;
};

} // namespace disc

#endif // DISC_LIB_WEIGHTS_H
