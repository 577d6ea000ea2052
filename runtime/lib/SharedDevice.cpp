#include "lib/SharedDevice.h"

#include "support/HostMemory.h"
#include "support/Types.h"

#include <algorithm>
#include <map>
#include <utility>

disc_tensor disc_output::getTensor(disc_type type, size_t rank) {
  return {type, rank, getDims(),
          data, this, isOnDevice ? device->getName().c_str() : nullptr};
}

disc::Place disc_output::getPlace() const {
  return isOnDevice ? disc::Place::onDevice(data) : disc::Place::onHost(data);
}

int64_t disc_output::getWeight() const {
  return disc::Pool::getWeight(hostBlock) +
         (deviceBlock.handle ? disc::Pool::getWeight(deviceBlock) : 0);
}

namespace disc {
namespace {
struct OpenDevices {
  ForkSafeMutex mutex;
  std::map<std::string, std::weak_ptr<SharedDevice>> byName;
};
} // namespace

static OpenDevices &getOpenDevices() {
  // Never destroyed, since other threads may run while the process exits.
  static OpenDevices &devices = *new OpenDevices;
  return devices;
}

std::shared_ptr<SharedDevice> SharedDevice::findOpen(const std::string &name) {
  auto &[mutex, byName] = getOpenDevices();
  std::scoped_lock lock(mutex);
  auto found = byName.find(name);
  return found != byName.end() ? found->second.lock() : nullptr;
}

std::shared_ptr<SharedDevice> SharedDevice::open(const disc_driver &driver,
                                                 const DeviceName &name,
                                                 int threads) {
  if (auto device = findOpen(name.getText()))
    return device;
  // Opening takes locks of its own, so it is done outside this one.
  auto device = std::make_shared<SharedDevice>(driver, name, threads);
  if (device->sharesHostMemory())
    return device;
  auto &[mutex, byName] = getOpenDevices();
  std::scoped_lock lock(mutex);
  std::weak_ptr<SharedDevice> &entry = byName[device->getName()];
  if (auto earlier = entry.lock())
    return earlier;
  entry = device;
  return device;
}

disc_output *SharedDevice::allocateOutput(int64_t bytes, size_t rank,
                                          bool isOnDevice,
                                          int64_t &callWeight) {
  checkAllocationSize(bytes);
  bool isApart = isOnDevice && !sharesHostMemory();
  // The elements of an unranked output get their shape later.
  rank = std::max<size_t>(rank, DISC_RAL_MAX_RANK);
  int64_t headerBytes = alignUp(
      static_cast<int64_t>(sizeof(disc_output) + rank * sizeof(int64_t)),
      kAlignment);
  Block block = hostPool.take(headerBytes + (isApart ? 0 : bytes), callWeight);
  auto *output = new (block.handle)
      disc_output{.device = shared_from_this(),
                  .hostBlock = block,
                  .deviceBlock = {},
                  .data = static_cast<char *>(block.handle) + headerBytes,
                  .bytes = bytes,
                  .isOnDevice = isOnDevice};
  if (isApart) {
    try {
      output->deviceBlock = devicePool.take(bytes, callWeight);
    } catch (...) {
      releaseOutput(output);
      throw;
    }
    output->data = output->deviceBlock.handle;
  }
  return output;
}

void SharedDevice::releaseOutput(disc_output *output) noexcept {
  disc_output moved = std::move(*output);
  std::destroy_at(output);
  if (moved.deviceBlock.handle)
    moved.device->devicePool.give(moved.deviceBlock);
  moved.device->hostPool.give(moved.hostBlock);
}

void SharedDevice::releaseBusyOutput(disc_output *output) noexcept {
  if (output->deviceBlock.handle && output->device->takesForeignMemory())
    output->device->devicePool.giveBusy(std::exchange(output->deviceBlock, {}));
  releaseOutput(output);
}

disc_tensor SharedDevice::transfer(const disc_tensor &tensor) {
  int64_t bytes = getByteSize(tensor), weight = 0;
  bool isUpload = !tensor.device;
  std::unique_ptr<disc_output, decltype(&releaseOutput)> output(
      allocateOutput(bytes, tensor.rank, isUpload, weight), releaseOutput);
  std::copy_n(tensor.dims, tensor.rank, output->getDims());
  {
    std::scoped_lock lock(transferMutex);
    Stream &stream =
        transferStream ? *transferStream : transferStream.emplace(*this);
    stream.copy(output->getPlace(),
                isUpload ? Place::onHost(tensor.data)
                         : Place::onDevice(tensor.data),
                bytes);
    stream.wait();
  }
  return output.release()->getTensor(tensor.type, tensor.rank);
}

SharedDevice::User::User(std::shared_ptr<SharedDevice> device)
    : device(std::move(device)) {
  this->device->hostPool.addUser();
  this->device->devicePool.addUser();
}

SharedDevice::User::~User() {
  device->hostPool.removeUser();
  device->devicePool.removeUser();
}

} // namespace disc
