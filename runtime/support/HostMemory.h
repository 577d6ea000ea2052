#ifndef DISC_SUPPORT_HOSTMEMORY_H
#define DISC_SUPPORT_HOSTMEMORY_H

#include <cstdint>

namespace disc {

constexpr int64_t kAlignment = 64;
constexpr int64_t kHugePageBytes = int64_t{2} << 20;

constexpr int64_t alignUp(int64_t value, int64_t alignment) {
  return (value + alignment - 1) / alignment * alignment;
}

/// Throws if no machine has `bytes` of memory. A size that passes can be
/// rounded up with no overflow.
void checkAllocationSize(int64_t bytes);

/// Allocates at `kAlignment`, on huge pages if the block is large.
void *allocateHostMemory(int64_t bytes);

void freeHostMemory(void *memory, int64_t bytes) noexcept;

} // namespace disc

#endif // DISC_SUPPORT_HOSTMEMORY_H
