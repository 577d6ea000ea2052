// What DUCC includes, by this name, so as to use threads that are not its own.

#ifndef DISC_LIBRARIES_FFT_DUCC0_CUSTOM_LOWLEVEL_THREADING_H
#define DISC_LIBRARIES_FFT_DUCC0_CUSTOM_LOWLEVEL_THREADING_H

#include <mutex>

namespace ducc0::detail_threading {

using Mutex = std::mutex;
using UniqueLock = std::unique_lock<std::mutex>;
using LockGuard = std::lock_guard<std::mutex>;

/// DUCC waits only for work that it submits, and `Threads` does that at once.
/// The standard class would need the C++ library of GCC 12.
struct CondVar {
  template <typename Predicate>
  void wait(UniqueLock &, Predicate) {}
  void notify_one() {} // NOLINT: DUCC calls this.
  void notify_all() {} // NOLINT: DUCC calls this.
};

inline thread_local bool in_parallel_region = false; // NOLINT: DUCC sets this.

} // namespace ducc0::detail_threading

#endif // DISC_LIBRARIES_FFT_DUCC0_CUSTOM_LOWLEVEL_THREADING_H
