#include "lib/Device.h"

#include "support/Error.h"

#include <algorithm>
#include <charconv>
#include <cstring>
#include <dlfcn.h>
#include <filesystem>

namespace fs = std::filesystem;

namespace disc {

DeviceName DeviceName::parse(std::string_view text) {
  // The name becomes part of a path.
  constexpr std::string_view kLetters = "abcdefghijklmnopqrstuvwxyz0123456789_";
  size_t colon = text.find(':');
  DeviceName name{std::string(text.substr(0, colon))};
  bool isValid = !name.driver.empty() &&
                 name.driver.find_first_not_of(kLetters) == std::string::npos;
  if (colon != std::string_view::npos) {
    const char *end = text.data() + text.size();
    auto parsed = std::from_chars(text.data() + colon + 1, end, name.ordinal);
    isValid &= parsed.ec == std::errc() && parsed.ptr == end;
  }
  if (!isValid || name.ordinal < 0)
    throw Error(DISC_INVALID_ARGUMENT, "'", text,
                "' is not a device; write one as 'cpu' or 'cpu:0'");
  return name;
}

static fs::path findDriverFolder() {
  Dl_info self{};
  dladdr(reinterpret_cast<void *>(&findDriverFolder), &self);
  std::error_code ignored;
  return fs::canonical(self.dli_fname, ignored).parent_path() / "disc/drivers";
}

// The library's own path may be relative, so it is resolved before the program
// can change its working directory.
static const fs::path driverFolder = findDriverFolder();

const disc_driver &loadDriver(const std::string &name) {
  fs::path path = driverFolder / (name + ".so");
  void *library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  void *symbol = library ? dlsym(library, DISC_DRIVER_SYMBOL) : nullptr;
  if (!symbol)
    throw Error(DISC_UNAVAILABLE, "there is no driver for the device '", name,
                "': ", dlerror());
  const disc_driver &driver =
      *reinterpret_cast<decltype(&disc_get_driver)>(symbol)();
  if (driver.version != DISC_DRIVER_VERSION || driver.size < sizeof driver)
    throw Error(DISC_UNAVAILABLE, path.string(), " has interface version ",
                driver.version, ", but this runtime needs version ",
                DISC_DRIVER_VERSION);
  return driver;
}

Device::Device(const disc_driver &driver, const DeviceName &name, int threads)
    : driver(driver) {
  if (threads < 0)
    throw Error(DISC_INVALID_ARGUMENT, "cannot run on ", threads, " threads");
  int64_t count = 0;
  check(driver.count_devices(&count));
  if (name.ordinal >= count)
    throw Error(DISC_UNAVAILABLE, "there is no device ", name.driver, ":",
                name.ordinal, "; the driver finds ",
                pluralize(count, "device"));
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
  if (std::min({launch.grid[0], launch.grid[1], launch.grid[2]}) > 0)
    device.check(device.driver.launch(handle, kernels.handle, &launch));
}

} // namespace disc
