#include "support/HostMemory.h"

#include "support/Error.h"

#include <cstdlib>
#include <sys/mman.h>
#include <unistd.h>

namespace disc {

static Error outOfMemory(int64_t bytes) {
  return Error(DISC_OUT_OF_MEMORY, "out of memory: cannot allocate ", bytes,
               " bytes");
}

void checkAllocationSize(int64_t bytes) {
  if (bytes < 0 || bytes == INT64_MAX)
    throw Error(DISC_OUT_OF_MEMORY, "the size of a tensor overflows");
  if (bytes > int64_t{1} << 56)
    throw outOfMemory(bytes);
}

/// Linux gives huge pages only to aligned ranges, so this maps one page too
/// many and cuts off both ends.
static void *mapHugePages(int64_t bytes) {
  bytes = alignUp(bytes, getpagesize());
  void *mapping = mmap(nullptr, bytes + kHugePageBytes, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapping == MAP_FAILED)
    return nullptr;
  int64_t lead = -reinterpret_cast<uintptr_t>(mapping) % kHugePageBytes;
  char *start = static_cast<char *>(mapping) + lead;
  if (lead != 0)
    munmap(mapping, lead);
  munmap(start + bytes, kHugePageBytes - lead);
  madvise(start, bytes, MADV_HUGEPAGE);
  return start;
}

void *allocateHostMemory(int64_t bytes) {
  checkAllocationSize(bytes);
  void *memory =
      bytes >= kHugePageBytes
          ? mapHugePages(bytes)
          : std::aligned_alloc(kAlignment, alignUp(bytes, kAlignment));
  if (!memory)
    throw outOfMemory(bytes);
  return memory;
}

void freeHostMemory(void *memory, int64_t bytes) noexcept {
  if (bytes >= kHugePageBytes)
    munmap(memory, bytes);
  else
    std::free(memory);
}

} // namespace disc
