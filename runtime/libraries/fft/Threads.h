#ifndef DISC_LIBRARIES_FFT_THREADS_H
#define DISC_LIBRARIES_FFT_THREADS_H

#include "libraries/support/Call.h"

#include <ducc0/infra/threading.h>

namespace disc::library {

/// While this lives, DUCC works on the threads of the call's context. It cuts
/// its work by their number alone, so the bits do not depend on which are idle.
class Threads : private ducc0::thread_pool {
public:
  explicit Threads(const Call &call) : call(call), use(*this) {}

private:
  size_t nthreads() const override { return call.getThreads() - 1; }
  size_t adjust_nthreads(size_t wanted) const override;
  void submit(std::function<void()> work) override { work(); }
  void parallel_for(size_t parts, std::function<void(size_t)> work) override;

  const Call &call;
  ducc0::ScopedUseThreadPool use;
};

} // namespace disc::library

#endif // DISC_LIBRARIES_FFT_THREADS_H
