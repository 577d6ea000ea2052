#ifndef DISC_LIB_POOL_H
#define DISC_LIB_POOL_H

#include <cstdint>
#include <vector>

namespace disc {

class Device;

struct Block {
  void *handle;
  int64_t capacity;
};

/// Keeps freed blocks for reuse. It is not thread-safe.
///
/// A request takes the smallest idle block that fits. If none does, the new
/// block replaces an idle one that it can stand in for. So blocks grow to the
/// largest shapes seen but do not multiply, however many shapes go by.
class Pool {
public:
  enum class Fit {
    /// Any larger block will do, since it soon comes back.
    Loose,
    /// At most half of a block goes to waste, since it may be held for long.
    Tight
  };

  /// Pools host memory if `device` is null.
  Pool(const Device *device, Fit fit) : device(device), fit(fit) {}
  Pool(const Pool &) = delete;
  ~Pool() { trim(0); }

  Block take(int64_t bytes);
  void give(Block block) noexcept;

  /// Frees the longest idle blocks until the rest weigh at most `limit`.
  void trim(int64_t limit) noexcept;

  /// Gives the block's size, but no less than a floor, so that a limit on
  /// weight is also one on the number of blocks.
  static int64_t getWeight(Block block);

  int64_t getIdleWeight() const { return idleWeight; }

private:
  struct IdleBlock : Block {
    uint64_t since;
  };
  using Position = std::vector<IdleBlock>::iterator;

  bool suits(int64_t capacity, int64_t wanted) const;
  Position findFirstLarger(int64_t bytes);
  Block remove(Position position) noexcept;
  Block allocate(int64_t capacity);
  void deallocate(Block block) noexcept;

  const Device *device;
  Fit fit;
  /// Sorted by capacity, then by age. It has room for every block there is.
  std::vector<IdleBlock> idle;
  int64_t blockCount = 0;
  int64_t idleWeight = 0;
  uint64_t clock = 0;
};

} // namespace disc

#endif // DISC_LIB_POOL_H
