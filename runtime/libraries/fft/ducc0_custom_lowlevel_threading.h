// What DUCC includes, by this name, so as to use threads that are not its own.

#ifndef DISC_LIBRARIES_FFT_DUCC0_CUSTOM_LOWLEVEL_THREADING_H
#define DISC_LIBRARIES_FFT_DUCC0_CUSTOM_LOWLEVEL_THREADING_H

#include <condition_variable>
#include <mutex>

namespace ducc0::detail_threading {

using Mutex = std::mutex;
using UniqueLock = std::unique_lock<std::mutex>;
using LockGuard = std::lock_guard<std::mutex>;
using CondVar = std::condition_variable;

inline thread_local bool in_parallel_region = false; // NOLINT: DUCC sets this.

} // namespace ducc0::detail_threading

#endif // DISC_LIBRARIES_FFT_DUCC0_CUSTOM_LOWLEVEL_THREADING_H
