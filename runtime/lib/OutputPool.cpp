#include "lib/OutputPool.h"

#include "support/HostMemory.h"

#include <algorithm>

namespace disc {

disc_output *OutputPool::allocate(int64_t bytes, size_t rank,
                                  int64_t &callWeight) {
  // Enough for a caller who holds one result while asking for the next, at the
  // largest shape and at all the smaller ones.
  constexpr int64_t kCallsKept = 4;
  checkAllocationSize(bytes);
  int64_t headerBytes = alignUp(
      static_cast<int64_t>(sizeof(disc_output) + rank * sizeof(int64_t)),
      kAlignment);
  std::scoped_lock lock(mutex);
  Block block = pool.take(headerBytes + bytes);
  callWeight += Pool::getWeight(block);
  idleLimit = std::max(idleLimit, kCallsKept * callWeight);
  return new (block.handle)
      disc_output{shared_from_this(), block,
                  static_cast<char *>(block.handle) + headerBytes};
}

void OutputPool::release(disc_output *output) noexcept {
  std::shared_ptr<OutputPool> self = std::move(output->pool);
  Block block = output->block;
  std::destroy_at(output);
  std::scoped_lock lock(self->mutex);
  self->pool.give(block);
  self->pool.trim(self->idleLimit);
}

void OutputPool::close() noexcept {
  std::scoped_lock lock(mutex);
  idleLimit = 0;
  pool.trim(0);
}

} // namespace disc
