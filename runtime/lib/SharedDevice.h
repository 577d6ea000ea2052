// An open device, and the tensors that callers own on it and on the host.

#ifndef DISC_LIB_SHAREDDEVICE_H
#define DISC_LIB_SHAREDDEVICE_H

#include "disc/runtime.h"
#include "lib/Device.h"
#include "lib/OutputPool.h"

#include <memory>
#include <optional>

namespace disc {
class SharedDevice;
} // namespace disc

/// Starts a block of host memory. The extents follow it, and then the elements,
/// unless those have a block of device memory.
struct disc_output {
  int64_t *getDims() { return reinterpret_cast<int64_t *>(this + 1); }
  disc_tensor getTensor(disc_type type, size_t rank);
  disc::Place getPlace() const;
  /// Gives what `SharedDevice::allocateOutput` added to the call's weight.
  int64_t getWeight() const;

  std::shared_ptr<disc::SharedDevice> device;
  disc::Block hostBlock, deviceBlock;
  void *data;
  int64_t bytes;
  bool isOnDevice;
};

namespace disc {

/// A device that stays open for as long as a context or a tensor uses it. It is
/// thread-safe.
class SharedDevice : public Device,
                     public std::enable_shared_from_this<SharedDevice> {
public:
  using Device::Device;

  /// A device with memory of its own is opened once for the whole process, so
  /// that its tensors can pass between models.
  static std::shared_ptr<SharedDevice>
  open(const disc_driver &driver, const DeviceName &name, int threads);

  /// Gives null unless a device with memory of its own is open as `name`.
  static std::shared_ptr<SharedDevice> findOpen(const std::string &name);

  /// `callWeight` is as for `OutputPool::take`.
  disc_output *allocateOutput(int64_t bytes, size_t rank, bool isOnDevice,
                              int64_t &callWeight);
  static void releaseOutput(disc_output *output) noexcept;
  /// The same, for one that work on a foreign stream may still be using.
  static void releaseBusyOutput(disc_output *output) noexcept;

  /// Copies a checked tensor to this device from the host, or back.
  disc_tensor transfer(const disc_tensor &tensor);

  /// Keeps a device open, and its released outputs pooled.
  class User {
  public:
    explicit User(std::shared_ptr<SharedDevice> device);
    User(const User &) = delete;
    ~User();

    SharedDevice &operator*() const { return *device; }
    SharedDevice *operator->() const { return device.get(); }

  private:
    std::shared_ptr<SharedDevice> device;
  };

private:
  OutputPool hostPool{nullptr}, devicePool{this};
  ForkSafeMutex transferMutex;
  std::optional<Stream> transferStream;
};

} // namespace disc

#endif // DISC_LIB_SHAREDDEVICE_H
