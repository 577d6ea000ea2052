// Gathers what the recorders of all calls in the process have timed.

#ifndef DISC_LIB_PROFILE_H
#define DISC_LIB_PROFILE_H

#include "lib/Recorder.h"

#include <atomic>
#include <map>

namespace disc {

class Profile {
public:
  /// A whole call, or an event in one.
  struct Slice {
    /// Null for a call.
    const disc_profile_row *row;
    size_t model;
    int thread;
    /// In seconds, from the start of the profile.
    double start, duration;
    double flops, bytes;
  };

  /// Later events count in the rows, but are not in the trace.
  static constexpr size_t kMaxSlices = 200'000;

  Profile();
  Profile(const Profile &) = delete;
  ~Profile() { leave(); }

  static bool isAnyRunning() {
    return runningCount.load(std::memory_order_relaxed) != 0;
  }

  /// Gives a finished call to each profile that was running all through it.
  /// `context` is a number that no other context has had.
  static void submit(uint64_t context, const Recorder &call);

  const disc_profile_report &stop();
  const std::string &getTrace();

private:
  struct Key {
    size_t model;
    std::string name, source;
    auto operator<=>(const Key &) const = default;
  };

  void leave() noexcept;
  void add(uint64_t context, const Recorder &call, Clock::time_point end);
  disc_profile_row &getRow(size_t model, const Event &event);
  void keep(const Slice &slice);

  static inline std::atomic<size_t> runningCount = 0;

  const Clock::time_point start = Clock::now();
  /// From a context to its number here.
  std::map<uint64_t, size_t> models;
  std::map<Key, disc_profile_row> rowsByKey;
  std::vector<Slice> slices;
  size_t droppedCount = 0;

  disc_profile_report report{};
  std::vector<disc_profile_row> rows;
  std::string table, trace;
};

} // namespace disc

#endif // DISC_LIB_PROFILE_H
