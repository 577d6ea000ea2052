// Orders the calls of a library that has state of its own.

#ifndef DISC_LIBRARIES_SUPPORT_GATE_H
#define DISC_LIBRARIES_SUPPORT_GATE_H

#include <mutex>
#include <shared_mutex>

namespace disc::library {

/// Admits a call beside others. `fork` waits until all calls have left, so a
/// child never inherits a lock of a thread that it does not have.
std::shared_lock<std::shared_mutex> enterTogether();

/// Admits a call once all others have left, and keeps them out.
std::unique_lock<std::shared_mutex> enterAlone();

} // namespace disc::library

#endif // DISC_LIBRARIES_SUPPORT_GATE_H
