#include "lib/Recorder.h"

namespace disc {

const Site &Recorder::getSite(int64_t index) const {
  static const Site kUnknown;
  return static_cast<size_t>(index) < sites.size() ? sites[index] : kUnknown;
}

// The work of a fusion cannot be divided among its launches, so they share an
// event. On a GPU most of them are variants for other sizes, and are empty.
void Recorder::launch(Stream &stream, const Kernels &kernels,
                      const disc_ral_launch &launch, int64_t index) {
  const Site &site = getSite(index);
  std::span scalars(launch.scalars, launch.scalar_count);
  bool isLaterRound = site.repeats && !scalars.empty() && scalars.back() > 0;
  if (!(site.continues || isLaterRound) || events.empty() ||
      events.back().source != site.source)
    events.push_back({"", site.source});
  Event &event = events.back();
  if (!isLaterRound) {
    event.flops += site.flops.evaluate(scalars);
    event.bytes += site.bytes.evaluate(scalars);
  }
  if (isEmpty(launch))
    return;
  measure(stream, event, [&] { stream.launch(kernels, launch); });
  if (!isLaterRound)
    event.name.append(event.name.empty() ? "" : "+")
        .append(target.kernel_names[launch.kernel]);
}

} // namespace disc
