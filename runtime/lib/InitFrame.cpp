#include "lib/InitFrame.h"

namespace disc {

std::vector<void *> InitFrame::prepare(disc_ral_entry initializer,
                                       std::span<const disc_tensor> weights) {
  run(initializer, weights);
  std::vector<void *> prepared(sent.size());
  for (auto [index, handle] : sent) {
    checkIndex(index, prepared.size(), "prepared weight");
    prepared[index] = handle;
  }
  return prepared;
}

void *InitFrame::allocateOutput(int64_t index, int64_t bytes) {
  // Lasting memory is never freed, so each output gets it only once.
  void *&handle = allocated[index];
  if (handle)
    return nullptr;
  handle = memory.allocate(bytes);
  return handle;
}

void InitFrame::sendOutput(int64_t index, const Place &from, int64_t bytes,
                           const int64_t *) {
  void *handle = allocated[index];
  if (!handle || handle != from.buffer.handle || from.buffer.byte_offset != 0) {
    handle = memory.allocate(bytes);
    stream.copy(Place::onDevice(handle), from, bytes);
  }
  sent[index] = handle;
}

} // namespace disc
