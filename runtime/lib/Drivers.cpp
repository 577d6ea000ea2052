#include "lib/Drivers.h"

#include "lib/Modules.h"

#include <algorithm>
#include <charconv>
#include <map>

namespace fs = std::filesystem;

namespace disc {

DeviceRequest DeviceRequest::parse(std::string_view text) {
  size_t colon = text.find(':');
  DeviceRequest request{std::string(text.substr(0, colon)), std::nullopt};
  bool isValid = isModuleName(request.driver);
  if (colon != std::string_view::npos) {
    const char *end = text.data() + text.size();
    int64_t &ordinal = request.ordinal.emplace();
    auto parsed = std::from_chars(text.data() + colon + 1, end, ordinal);
    isValid &= parsed.ec == std::errc() && parsed.ptr == end && ordinal >= 0;
  }
  if (!isValid)
    throw Error(DISC_INVALID_ARGUMENT, "'", text,
                "' is not a device; write one as 'cpu' or 'cpu:0'");
  return request;
}

std::vector<std::string> listDrivers() {
  std::vector<std::string> names;
  fs::path folder = getModuleFolder("drivers");
  std::error_code error;
  for (const fs::path &path : fs::directory_iterator(folder, error))
    if (path.extension() == ".so")
      names.push_back(path.stem());
  if (names.empty())
    throw Error(DISC_UNAVAILABLE, "there is no driver in ", folder);
  std::ranges::sort(names);
  return names;
}

static const disc_driver &loadDriver(const std::string &name) {
  return loadTable<disc_driver>(
      "drivers", name, DISC_DRIVER_SYMBOL, DISC_DRIVER_VERSION,
      concat("there is no driver for the device '", name, "'"),
      offsetof(disc_driver, follow));
}

static FoundDevice describe(const disc_driver &driver, DeviceName name) {
  FoundDevice found{&driver, std::move(name), {}, std::nullopt};
  if (driver.describe_device(found.name.ordinal, &found.description) != DISC_OK)
    found.problem = driver.last_error();
  return found;
}

std::vector<FoundDevice> findDevices(const DeviceRequest &request) try {
  const disc_driver &driver = loadDriver(request.driver);
  int64_t count = 0;
  if (driver.count_devices(&count) != DISC_OK)
    throw Error(DISC_UNAVAILABLE, driver.last_error());
  int64_t first = request.ordinal.value_or(0);
  if (first >= count)
    throw Error(DISC_UNAVAILABLE, "there is no device ", request.driver, ":",
                first, "; the driver finds ", pluralize(count, "device"));
  std::vector<FoundDevice> devices;
  for (int64_t i = first; i < (request.ordinal ? first + 1 : count); ++i)
    devices.push_back(describe(driver, {request.driver, i}));
  return devices;
} catch (const Error &error) {
  return {{nullptr, {request.driver}, {}, error.what()}};
}

void useBestDevice(const std::vector<FoundDevice> &devices,
                   const std::function<void(const FoundDevice &)> &use) {
  // Devices of one kind keep their order.
  std::multimap<disc_device_kind, FoundDevice, std::greater<>> ranked;
  for (const FoundDevice &device : devices)
    ranked.emplace(device.description.kind, device);
  std::string reasons;
  for (auto &[kind, device] : ranked) {
    try {
      if (!device.problem)
        return use(device);
    } catch (const Error &error) {
      if (error.getStatus() != DISC_UNAVAILABLE)
        throw;
      device.problem = error.what();
    }
    reasons += concat(reasons.empty() ? "" : "; ", "cannot use ",
                      device.getLabel(), ": ", device.problem.value_or(""));
  }
  throw Error(DISC_UNAVAILABLE, reasons);
}

} // namespace disc
