#include "libraries/support/Gate.h"

#include <pthread.h>

namespace disc::library {

/// Whoever waits for the others to leave holds this, or calls that overlap
/// could keep it waiting for ever.
static std::mutex entrance;
static std::shared_mutex inside;

std::shared_lock<std::shared_mutex> enterTogether() {
  std::scoped_lock turn(entrance);
  return std::shared_lock(inside);
}

std::unique_lock<std::shared_mutex> enterAlone() {
  std::scoped_lock turn(entrance);
  return std::unique_lock(inside);
}

// A child could not release `inside`, which knows its owner's thread.
static void closeAndDrain() {
  entrance.lock();
  std::scoped_lock drained(inside);
}

static void reopen() { entrance.unlock(); }

[[maybe_unused]] static const int registered =
    pthread_atfork(closeAndDrain, reopen, reopen);

} // namespace disc::library
