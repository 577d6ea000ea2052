// Owning wrappers over a driver's table, which turn a status into an exception.

#ifndef DISC_LIB_DEVICE_H
#define DISC_LIB_DEVICE_H

#include "disc/abi/driver.h"

#include <algorithm>
#include <cstddef>
#include <string>

namespace disc {

struct DeviceName {
  /// Gives such as "cpu:0".
  std::string getText() const { return driver + ":" + std::to_string(ordinal); }

  std::string driver;
  int64_t ordinal = 0;
};

class Device {
public:
  Device(const disc_driver &driver, const DeviceName &name, int threads);
  Device(const Device &) = delete;
  ~Device() { driver.close_device(handle); }

  const std::string &getName() const { return name; }
  bool sharesHostMemory() const { return properties.shares_host_memory != 0; }
  /// Whether other libraries can have memory and streams on it.
  bool takesForeignMemory() const {
    return driver.size > offsetof(disc_driver, wait_for_device) &&
           driver.follow;
  }
  int getThreads() const {
    return std::max(static_cast<int>(properties.threads), 1);
  }

  void *allocate(int64_t bytes) const;
  void deallocate(void *memory, int64_t bytes) const noexcept {
    driver.deallocate(handle, memory, bytes);
  }

  /// Waits for all streams. It needs `takesForeignMemory()`.
  void wait() const { check(driver.wait_for_device(handle)); }

private:
  friend class Kernels;
  friend class Stream;

  void check(disc_status status) const {
    if (status != DISC_OK)
      throwLastError(status);
  }
  [[noreturn]] void throwLastError(disc_status status) const;

  const disc_driver &driver;
  std::string name;
  disc_driver_device *handle = nullptr;
  disc_driver_properties properties{};
};

class Kernels {
public:
  Kernels(const Device &device, const disc_driver_binary &binary);
  Kernels(const Kernels &) = delete;
  ~Kernels();

private:
  friend class Stream;

  const Device &device;
  int64_t count;
  disc_driver_kernels *handle = nullptr;
};

/// A place in host or device memory.
struct Place {
  static Place onHost(const void *pointer, int64_t offset = 0) {
    return {{const_cast<void *>(pointer), offset}, DISC_RAL_HOST_MEMORY};
  }
  static Place onDevice(void *handle, int64_t offset = 0) {
    return {{handle, offset}, DISC_RAL_DEVICE_MEMORY};
  }

  bool isOnHost() const { return memory == DISC_RAL_HOST_MEMORY; }
  char *getPointer() const {
    return static_cast<char *>(buffer.handle) + buffer.byte_offset;
  }

  disc_ral_buffer buffer;
  int64_t memory;
};

inline bool isEmpty(const disc_ral_launch &launch) {
  return std::min({launch.grid[0], launch.grid[1], launch.grid[2]}) <= 0;
}

class Stream {
public:
  explicit Stream(const Device &device);
  Stream(const Stream &) = delete;
  ~Stream() { device.driver.destroy_stream(handle); }

  /// A copy from the device to the host is complete only after `wait`.
  void copy(const Place &to, const Place &from, int64_t bytes);
  void launch(const Kernels &kernels, const disc_ral_launch &launch);
  void wait() { device.check(device.driver.wait(handle)); }
  /// Puts later work after all that is now queued on a stream of the caller's.
  void follow(void *foreign);
  /// Uses only this thread if the device has no CPU threads.
  void runOnHost(disc_host_task task, void *data, int64_t items, int64_t grain);

  const Device &getDevice() const { return device; }

private:
  const Device &device;
  disc_driver_stream *handle = nullptr;
};

} // namespace disc

#endif // DISC_LIB_DEVICE_H
