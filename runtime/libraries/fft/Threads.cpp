#include "libraries/fft/Threads.h"

#include <utility>

namespace ducc0::detail_threading {

static thread_local thread_pool *activePool = nullptr;

thread_pool *get_active_pool() { return activePool; }

thread_pool *
set_active_pool(thread_pool *pool) { // NOLINT: DUCC's name differs.
  return std::exchange(activePool, pool);
}

} // namespace ducc0::detail_threading

namespace disc::library {

size_t Threads::adjust_nthreads(size_t wanted) const {
  if (ducc0::detail_threading::in_parallel_region)
    return 1;
  size_t all = call.getThreads();
  return wanted == 0 ? all : std::min(wanted, all);
}

void Threads::parallel_for(size_t parts, std::function<void(size_t)> work) {
  call.runInParallel(static_cast<int64_t>(parts), /*grain=*/1, work);
}

} // namespace disc::library
