#ifndef DISC_LIB_OUTPUTPOOL_H
#define DISC_LIB_OUTPUTPOOL_H

#include "disc/runtime.h"
#include "lib/ForkSafeMutex.h"
#include "lib/Pool.h"

#include <memory>

namespace disc {
class OutputPool;
} // namespace disc

/// Starts an output's block. The extents follow it, and then the elements.
struct disc_output {
  int64_t *getDims() { return reinterpret_cast<int64_t *>(this + 1); }

  std::shared_ptr<disc::OutputPool> pool;
  disc::Block block;
  void *data;
};

namespace disc {

/// The host memory that callers receive. It is thread-safe, and lasts until its
/// context and all of its outputs are released.
class OutputPool : public std::enable_shared_from_this<OutputPool> {
public:
  /// `callWeight` adds up what the calling frame holds, from which the pool
  /// learns how much is worth keeping.
  disc_output *allocate(int64_t bytes, size_t rank, int64_t &callWeight);

  static void release(disc_output *output) noexcept;

  /// Keeps no idle memory from now on.
  void close() noexcept;

private:
  ForkSafeMutex mutex;
  Pool pool{nullptr, Pool::Fit::Tight};
  int64_t idleLimit = int64_t{64} << 20;
};

} // namespace disc

#endif // DISC_LIB_OUTPUTPOOL_H
