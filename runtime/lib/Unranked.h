// Passes unranked tensors to and from host code, which sees each as two ranked
// ones: see DISC_RAL_MAX_RANK.

#ifndef DISC_LIB_UNRANKED_H
#define DISC_LIB_UNRANKED_H

#include "disc/abi/ral.h"
#include "disc/runtime.h"

#include <array>
#include <span>
#include <vector>

namespace disc {

/// Holds the tensors of one call after another, as host code sees them.
class RankedArguments {
public:
  explicit RankedArguments(const disc_artifact_info &model);

  /// The outputs that host code gives.
  std::span<const disc_parameter> getSignature() const { return signature; }

  /// The inputs must have been checked.
  std::span<const disc_tensor> split(std::span<const disc_tensor> given);
  /// Where to put the outputs of host code, for `join` to make those `wanted`.
  std::span<disc_tensor> getOutputs(std::span<disc_tensor> wanted);
  void join(std::span<disc_tensor> wanted);

private:
  struct Extents {
    int64_t count;
    std::array<int64_t, DISC_RAL_MAX_RANK + 2> carrier;
  };

  const disc_artifact_info &model;
  std::vector<disc_parameter> signature;
  /// One for each unranked input.
  std::vector<Extents> extents;
  std::vector<disc_tensor> inputs, outputs;
};

} // namespace disc

#endif // DISC_LIB_UNRANKED_H
