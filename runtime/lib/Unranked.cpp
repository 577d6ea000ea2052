#include "lib/Unranked.h"

#include "lib/SharedDevice.h"
#include "support/Types.h"

#include <algorithm>

namespace disc {

constexpr size_t kCarrierRank = DISC_RAL_MAX_RANK + 2;

RankedArguments::RankedArguments(const disc_artifact_info &model)
    : model(model) {
  for (const disc_parameter &input : std::span(model.inputs, model.input_count))
    if (input.rank == DISC_ANY_RANK)
      extents.emplace_back();
  for (disc_parameter output : std::span(model.outputs, model.output_count)) {
    if (output.rank != DISC_ANY_RANK) {
      signature.push_back(output);
      continue;
    }
    signature.push_back({output.name, output.type, 1, nullptr});
    signature.push_back({output.name, DISC_I1, kCarrierRank, nullptr});
  }
  if (signature.size() != model.output_count)
    outputs.resize(signature.size());
}

std::span<const disc_tensor>
RankedArguments::split(std::span<const disc_tensor> given) {
  if (extents.empty())
    return given;
  inputs.clear();
  auto next = extents.begin();
  for (size_t index = 0; index < given.size(); ++index) {
    disc_tensor &input = inputs.emplace_back(given[index]);
    if (model.inputs[index].rank != DISC_ANY_RANK)
      continue;
    auto &[count, carrier] = *next++;
    count = getByteSize(input) /
            static_cast<int64_t>(getTypeInfo(input.type)->size);
    carrier.fill(1);
    carrier[0] = 0;
    carrier[1] = static_cast<int64_t>(input.rank);
    std::copy_n(input.dims, input.rank, carrier.end() - input.rank);
    input.rank = 1;
    input.dims = &count;
    // It is never read, so any handle serves.
    inputs.push_back({DISC_I1, kCarrierRank, carrier.data(), input.data,
                      input.owner, input.device});
  }
  return inputs;
}

std::span<disc_tensor>
RankedArguments::getOutputs(std::span<disc_tensor> wanted) {
  return outputs.empty() ? wanted : outputs;
}

void RankedArguments::join(std::span<disc_tensor> wanted) {
  if (outputs.empty())
    return;
  auto next = outputs.begin();
  for (size_t index = 0; index < wanted.size(); ++index) {
    disc_tensor &output = wanted[index] = *next++;
    if (model.outputs[index].rank != DISC_ANY_RANK)
      continue;
    const disc_tensor &carrier = *next++;
    output.rank = carrier.dims[1];
    std::copy_n(carrier.dims + kCarrierRank - output.rank, output.rank,
                output.owner->getDims());
    SharedDevice::releaseOutput(carrier.owner);
  }
}

} // namespace disc
