#include "lib/ForkSafeMutex.h"

#include <pthread.h>
#include <unordered_set>

namespace disc {
namespace {
struct Registry {
  std::mutex mutex;
  std::unordered_set<std::mutex *> members;
};
} // namespace

// Never destroyed, since outputs may be released while the process exits.
static Registry &registry = *new Registry;

static void lockAll() {
  registry.mutex.lock();
  for (std::mutex *member : registry.members)
    member->lock();
}

static void unlockAll() {
  for (std::mutex *member : registry.members)
    member->unlock();
  registry.mutex.unlock();
}

[[maybe_unused]] static const int registered =
    pthread_atfork(lockAll, unlockAll, unlockAll);

ForkSafeMutex::ForkSafeMutex() {
  std::scoped_lock lock(registry.mutex);
  registry.members.insert(this);
}

ForkSafeMutex::~ForkSafeMutex() {
  std::scoped_lock lock(registry.mutex);
  registry.members.erase(this);
}

} // namespace disc
