#ifndef DISC_LIB_RECORDER_H
#define DISC_LIB_RECORDER_H

#include "disc/runtime.h"
#include "lib/Device.h"
#include "lib/Sites.h"

#include <chrono>

namespace disc {

using Clock = std::chrono::steady_clock;

/// One run of a fusion's kernels, a call of a library, or a copy.
struct Event {
  std::string name;
  std::string_view source;
  Clock::time_point start = {};
  Clock::duration duration = {};
  double flops = 0, bytes = 0;
};

/// Times the work of one call. It waits for the device around each piece, which
/// serves every driver alike. A `site` is an index, or -1 for none.
class Recorder {
public:
  Recorder(const disc_target &target, std::span<const Site> sites)
      : target(target), sites(sites) {}

  void launch(Stream &stream, const Kernels &kernels,
              const disc_ral_launch &launch, int64_t site);

  /// Times `work` as an event of its own. The result lasts until the next one.
  Event &record(Stream &stream, std::string name, int64_t site,
                const auto &work) {
    Event &event =
        events.emplace_back(Event{std::move(name), getSite(site).source});
    measure(stream, event, work);
    return event;
  }

  /// A fusion that had nothing to do has an event with no name.
  std::span<const Event> getEvents() const { return events; }

  const Clock::time_point start = Clock::now();

private:
  const Site &getSite(int64_t index) const;

  static void measure(Stream &stream, Event &event, const auto &work) {
    stream.wait();
    Clock::time_point before = Clock::now();
    work();
    stream.wait();
    event.duration += Clock::now() - before;
    if (event.start == Clock::time_point())
      event.start = before;
  }

  const disc_target &target;
  std::span<const Site> sites;
  std::vector<Event> events;
};

} // namespace disc

#endif // DISC_LIB_RECORDER_H
