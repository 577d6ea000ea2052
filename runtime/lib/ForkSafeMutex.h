#ifndef DISC_LIB_FORKSAFEMUTEX_H
#define DISC_LIB_FORKSAFEMUTEX_H

#include <mutex>

namespace disc {

/// A mutex that `fork` waits for, so that a child never inherits it locked by
/// a thread that the child does not have. No thread may hold two at once.
class ForkSafeMutex : public std::mutex {
public:
  ForkSafeMutex();
  ~ForkSafeMutex();
};

} // namespace disc

#endif // DISC_LIB_FORKSAFEMUTEX_H
