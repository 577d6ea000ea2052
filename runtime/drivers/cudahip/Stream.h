#ifndef DISC_DRIVERS_CUDAHIP_STREAM_H
#define DISC_DRIVERS_CUDAHIP_STREAM_H

#include "drivers/cudahip/Module.h"

namespace disc::cudahip {

/// A non-blocking stream of the vendor's.
class Stream {
public:
  explicit Stream(const Device &device);
  Stream(const Stream &) = delete;
  ~Stream();

  void upload(const disc_ral_buffer &to, const void *from, size_t bytes);
  void download(void *to, const disc_ral_buffer &from, size_t bytes);
  void copy(const disc_ral_buffer &to, const disc_ral_buffer &from,
            size_t bytes);
  void launch(const Module::Kernel &kernel, const disc_ral_launch &launch);
  void follow(void *foreign);
  void wait();

private:
  /// A download that is on its way to `staging`.
  struct Delivery {
    void *to;
    const void *from;
    size_t bytes;
  };

  /// Waits and delivers, with the device already current.
  void drain();

  /// Gives pinned memory, which lasts until the stream is drained.
  void *reserveStaging(size_t bytes);

  const Device &device;
  const Vendor &vendor;
  void *handle = nullptr;
  void *event = nullptr;
  void *staging = nullptr;
  size_t stagedBytes = 0;
  std::vector<Delivery> deliveries;
  std::vector<int64_t> arguments;
};

} // namespace disc::cudahip

#endif // DISC_DRIVERS_CUDAHIP_STREAM_H
