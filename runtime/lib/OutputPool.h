#ifndef DISC_LIB_OUTPUTPOOL_H
#define DISC_LIB_OUTPUTPOOL_H

#include "lib/ForkSafeMutex.h"
#include "lib/Pool.h"

namespace disc {

/// The memory that callers receive. It is thread-safe, and keeps idle blocks
/// only while it has users, such as contexts, who may ask for more.
class OutputPool {
public:
  /// Pools host memory if `device` is null.
  explicit OutputPool(const Device *device);

  /// `callWeight` adds up what the calling frame holds, from which the pool
  /// learns how much is worth keeping.
  Block take(int64_t bytes, int64_t &callWeight);
  void give(Block block) noexcept;

  /// Takes back a block that work on a foreign stream may still be using.
  void giveBusy(Block block) noexcept;

  void addUser() noexcept;
  void removeUser() noexcept;

private:
  void trim() noexcept;
  void reclaimBusy() noexcept;

  const Device *device;
  ForkSafeMutex mutex;
  Pool pool;
  std::vector<Block> busy;
  int64_t busyWeight = 0;
  int64_t users = 0;
  int64_t idleLimit = int64_t{64} << 20;
};

} // namespace disc

#endif // DISC_LIB_OUTPUTPOOL_H
