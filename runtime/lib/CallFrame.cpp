#include "lib/CallFrame.h"

#include "support/Error.h"

#include <algorithm>

namespace disc {

CallFrame::CallFrame(const Resources &resources, SharedDevice &device,
                     const disc_artifact_info &model)
    : Frame(resources), device(device), arguments(model),
      signature(arguments.getSignature()), isSent(signature.size()) {}

void CallFrame::call(disc_ral_entry entry, const disc_call_options &options,
                     std::span<const disc_tensor> inputs,
                     std::span<disc_tensor> outputs, Recorder *timer) {
  areOutputsOnDevice = options.outputs_on_device != 0;
  for (void *foreign : std::span(options.streams, options.stream_count))
    stream.follow(foreign);
  try {
    run(entry, arguments.split(inputs), timer);
    checkAllSent();
  } catch (...) {
    reset();
    throw;
  }
  std::span<disc_tensor> sent = arguments.getOutputs(outputs);
  std::erase_if(candidates, [&](const Candidate &candidate) {
    auto [output, index, isResult] = candidate;
    if (isResult)
      sent[index] =
          output->getTensor(signature[index].type, signature[index].rank);
    return isResult;
  });
  arguments.join(outputs);
  reset();
}

void CallFrame::checkAllSent() const {
  for (size_t index = 0; index < isSent.size(); ++index)
    if (!isSent[index])
      throw Error(DISC_INTERNAL_ERROR, "the model gave no output ", index);
}

void CallFrame::reset() noexcept {
  for (const Candidate &candidate : candidates)
    SharedDevice::releaseOutput(candidate.output);
  candidates.clear();
  isSent.assign(isSent.size(), false);
  outputWeight = 0;
}

CallFrame::Candidate &CallFrame::addCandidate(int64_t index, int64_t bytes) {
  checkIndex(index, signature.size(), "output");
  // Reserving first means that a failure cannot lose the output.
  candidates.reserve(candidates.size() + 1);
  disc_output *output = device.allocateOutput(bytes, signature[index].rank,
                                              areOutputsOnDevice, outputWeight);
  return candidates.emplace_back(Candidate{output, index, /*isSent=*/false});
}

std::vector<CallFrame::Candidate>::iterator
CallFrame::findCandidate(void *handle) {
  return std::ranges::find_if(candidates, [&](const Candidate &candidate) {
    return candidate.output->data == handle && !candidate.isSent;
  });
}

void *CallFrame::allocateOutput(int64_t index, int64_t bytes) {
  if (!areOutputsOnDevice && !device.sharesHostMemory())
    return nullptr;
  return addCandidate(index, bytes).output->data;
}

void CallFrame::deallocateOutput(void *handle) {
  auto found = findCandidate(handle);
  if (found == candidates.end())
    return;
  // Another frame may take the block at once.
  stream.wait();
  outputWeight -= found->output->getWeight();
  SharedDevice::releaseOutput(found->output);
  candidates.erase(found);
}

void CallFrame::sendOutput(int64_t index, const Place &from, int64_t bytes,
                           const int64_t *dims) {
  checkIndex(index, signature.size(), "output");
  if (isSent[index])
    throw Error(DISC_INTERNAL_ERROR, "the model gave output ", index, " twice");
  auto found = findCandidate(from.buffer.handle);
  bool isInPlace = found != candidates.end() && found->index == index &&
                   from.buffer.byte_offset == 0;
  Candidate &result = isInPlace ? *found : addCandidate(index, bytes);
  if (!isInPlace)
    stream.copy(result.output->getPlace(), from, bytes);
  std::copy_n(dims, signature[index].rank, result.output->getDims());
  result.isSent = true;
  isSent[index] = true;
}

} // namespace disc
