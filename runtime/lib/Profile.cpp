#include "lib/Profile.h"

#include "lib/ForkSafeMutex.h"
#include "lib/ProfileText.h"

#include <unistd.h>

namespace disc {
namespace {
struct Running {
  /// It guards the contents of those profiles too.
  ForkSafeMutex mutex;
  std::vector<Profile *> profiles;
};
} // namespace

static Running &getRunning() {
  // Never destroyed, since other threads may run while the process exits.
  static Running &running = *new Running;
  return running;
}

static double toSeconds(Clock::duration duration) {
  return std::chrono::duration<double>(duration).count();
}

Profile::Profile() {
  auto &[mutex, profiles] = getRunning();
  std::scoped_lock lock(mutex);
  profiles.push_back(this);
  runningCount = profiles.size();
}

void Profile::leave() noexcept {
  auto &[mutex, profiles] = getRunning();
  std::scoped_lock lock(mutex);
  std::erase(profiles, this);
  runningCount = profiles.size();
}

void Profile::submit(uint64_t context, const Recorder &call) {
  Clock::time_point end = Clock::now();
  auto &[mutex, profiles] = getRunning();
  std::scoped_lock lock(mutex);
  for (Profile *profile : profiles)
    if (profile->start <= call.start)
      profile->add(context, call, end);
}

disc_profile_row &Profile::getRow(size_t model, const Event &event) {
  auto [entry, isNew] =
      rowsByKey.try_emplace({model, event.name, std::string(event.source)});
  auto &[key, row] = *entry;
  if (isNew)
    row = {model, key.name.c_str(), key.source.c_str(), 0, 0, 0, 0};
  return row;
}

void Profile::keep(const Slice &slice) {
  if (slices.size() < kMaxSlices)
    slices.push_back(slice);
  else
    ++droppedCount;
}

void Profile::add(uint64_t context, const Recorder &call,
                  Clock::time_point end) {
  size_t model = models.try_emplace(context, models.size()).first->second;
  int thread = gettid();
  double seconds = toSeconds(end - call.start);
  ++report.call_count;
  report.call_seconds += seconds;
  keep({nullptr, model, thread, toSeconds(call.start - start), seconds, 0, 0});
  for (const Event &event : call.getEvents()) {
    if (event.name.empty())
      continue;
    disc_profile_row &row = getRow(model, event);
    ++row.runs;
    row.seconds += toSeconds(event.duration);
    row.flops += event.flops;
    row.bytes += event.bytes;
    keep({&row, model, thread, toSeconds(event.start - start),
          toSeconds(event.duration), event.flops, event.bytes});
  }
}

const disc_profile_report &Profile::stop() {
  leave();
  if (report.table)
    return report;
  rows.clear();
  for (const auto &[key, row] : rowsByKey)
    rows.push_back(row);
  std::ranges::sort(rows, std::greater(), &disc_profile_row::seconds);
  report.row_count = rows.size();
  report.rows = rows.data();
  table = formatTable(report, /*showsModels=*/models.size() > 1);
  report.table = table.c_str();
  return report;
}

const std::string &Profile::getTrace() {
  leave();
  if (trace.empty())
    trace = formatTrace(slices, droppedCount);
  return trace;
}

} // namespace disc
