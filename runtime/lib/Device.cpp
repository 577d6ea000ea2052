#include "lib/Device.h"

#include "support/Error.h"

#include <algorithm>
#include <cstring>

namespace disc {

Device::Device(const disc_driver &driver, const DeviceName &name, int threads)
    : driver(driver), name(name.getText()) {
  disc_driver_options options{name.ordinal, threads};
  check(driver.open_device(&options, &handle));
  driver.get_properties(handle, &properties);
}

void *Device::allocate(int64_t bytes) const {
  void *memory = nullptr;
  check(driver.allocate(handle, bytes, &memory));
  return memory;
}

void Device::throwLastError(disc_status status) const {
  throw Error(status, driver.last_error());
}

Kernels::Kernels(const Device &device, const disc_driver_binary &binary)
    : device(device), count(binary.kernel_count) {
  if (count != 0)
    device.check(device.driver.load_kernels(device.handle, &binary, &handle));
}

Kernels::~Kernels() {
  if (count != 0)
    device.driver.unload_kernels(device.handle, handle);
}

Stream::Stream(const Device &device) : device(device) {
  device.check(device.driver.create_stream(device.handle, &handle));
}

void Stream::copy(const Place &to, const Place &from, int64_t bytes) {
  if (bytes == 0)
    return;
  const disc_driver &driver = device.driver;
  if (to.isOnHost() && from.isOnHost())
    std::memmove(to.getPointer(), from.getPointer(), bytes);
  else if (to.isOnHost())
    device.check(driver.download(handle, to.getPointer(), &from.buffer, bytes));
  else if (from.isOnHost())
    device.check(driver.upload(handle, &to.buffer, from.getPointer(), bytes));
  else
    device.check(driver.copy(handle, &to.buffer, &from.buffer, bytes));
}

void Stream::launch(const Kernels &kernels, const disc_ral_launch &launch) {
  if (launch.kernel < 0 || launch.kernel >= kernels.count)
    throw Error(DISC_INTERNAL_ERROR, "the model has no kernel ", launch.kernel);
  if (!isEmpty(launch))
    device.check(device.driver.launch(handle, kernels.handle, &launch));
}

void Stream::follow(void *foreign) {
  if (!device.takesForeignMemory())
    throw Error(DISC_INVALID_ARGUMENT, device.name,
                " cannot follow a stream of the caller's");
  device.check(device.driver.follow(handle, foreign));
}

void Stream::runOnHost(disc_host_task task, void *data, int64_t items,
                       int64_t grain) {
  if (items <= 0)
    return;
  if (!device.driver.run_on_host)
    return task(data, 0, items);
  device.check(device.driver.run_on_host(handle, task, data, items,
                                         std::max<int64_t>(grain, 1)));
}

} // namespace disc
