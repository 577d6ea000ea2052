#include "lib/OutputPool.h"

#include "lib/Device.h"
#include "support/Error.h"

#include <algorithm>

namespace disc {

/// Only a wait for the whole device shows that no stream uses a block. Letting
/// this much pile up makes those waits rare.
constexpr int64_t kBusyLimit = int64_t{64} << 20;

OutputPool::OutputPool(const Device *device)
    : device(device), pool(device, Pool::Fit::Tight) {
  if (device && device->takesForeignMemory())
    busy.reserve(kBusyLimit / Pool::getWeight({}) + 1);
}

Block OutputPool::take(int64_t bytes, int64_t &callWeight) {
  // Enough for a caller who holds one result while asking for the next, at the
  // largest shape and at all the smaller ones.
  constexpr int64_t kCallsKept = 4;
  std::scoped_lock lock(mutex);
  Block block = pool.take(bytes);
  callWeight += Pool::getWeight(block);
  idleLimit = std::max(idleLimit, kCallsKept * callWeight);
  return block;
}

void OutputPool::give(Block block) noexcept {
  std::scoped_lock lock(mutex);
  pool.give(block);
  trim();
}

void OutputPool::giveBusy(Block block) noexcept {
  std::scoped_lock lock(mutex);
  busy.push_back(block);
  busyWeight += Pool::getWeight(block);
  trim();
}

void OutputPool::reclaimBusy() noexcept {
  // A device that cannot be waited for runs nothing more.
  guard([&] { device->wait(); });
  for (Block block : busy)
    pool.give(block);
  busy.clear();
  busyWeight = 0;
}

void OutputPool::trim() noexcept {
  if (busyWeight > (users != 0 ? kBusyLimit : 0))
    reclaimBusy();
  pool.trim(users != 0 ? idleLimit : 0);
}

void OutputPool::addUser() noexcept {
  std::scoped_lock lock(mutex);
  ++users;
}

void OutputPool::removeUser() noexcept {
  std::scoped_lock lock(mutex);
  --users;
  trim();
}

} // namespace disc
