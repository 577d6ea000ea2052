// Devices, memory and modules. Streams are in Streams.cpp.

#include "Machine.h"

#include <algorithm>
#include <cstdio>

namespace disc::doubles {

Result Machine::enter(const std::function<void()> &body) {
  if (process != 0 && process != getpid()) {
    std::fputs("a forked child calls the library, and would hang\n", stderr);
    std::abort();
  }
  std::scoped_lock lock(mutex);
  Result result = kInvalidValue;
  try {
    body();
    return cudahip::kSuccess;
  } catch (Refusal refusal) {
    result = refusal.result;
  } catch (const std::exception &violation) {
    std::fprintf(stderr, "protocol violation: %s\n", violation.what());
    violations += concat(violation.what(), "\n");
  }
  noteError(result);
  return result;
}

void Machine::mayFail() {
  require(process != 0, "the library is not initialized");
  if (callsUntilFailure >= 0 && callsUntilFailure-- == 0)
    throw Refusal{failure};
}

std::string Machine::listHeld() const {
  size_t streamCount = std::ranges::count_if(
      streams, [](const auto &each) { return !each.second.isDestroyed; });
  std::string list;
  for (auto [count, noun] :
       {std::pair(memory.countAllocations(), "allocation"),
        std::pair(pinned.size(), "pinned allocation"),
        std::pair(modules.size(), "module"), std::pair(streamCount, "stream"),
        std::pair(events.size(), "event")})
    if (count != 0)
      list += pluralize(count, noun) + "\n";
  return list;
}

void *Machine::makeHandle() { return reinterpret_cast<void *>(++lastHandle); }

void Machine::init(unsigned flags) {
  require(flags == 0, "initializing takes no flags");
  process = getpid();
  mayFail();
}

const Machine::Gpu &Machine::getGpu(int device) const {
  require(device >= 0 && device < std::ssize(gpus), "there is no GPU ", device);
  return gpus[device];
}

void Machine::countDevices(int *count) {
  mayFail();
  *count = static_cast<int>(gpus.size());
}

void Machine::getDevice(int *device, int ordinal) {
  mayFail();
  getGpu(ordinal);
  *device = ordinal;
}

void Machine::getName(char *name, int capacity, int device) {
  mayFail();
  getGpu(device);
  std::snprintf(name, capacity, "Double %d", device);
}

void Machine::getMemory(size_t *bytes, int device) {
  mayFail();
  getGpu(device);
  *bytes = Memory::kCapacity;
}

void Machine::allocate(void **address, size_t bytes) {
  mayFail();
  Address start = memory.allocate(getCurrentGpu(), bytes);
  if (!start)
    throw Refusal{cudahip::kOutOfMemory};
  *address = reinterpret_cast<void *>(start);
}

void Machine::deallocate(void *address) {
  auto start = reinterpret_cast<Address>(address);
  requireUnused(address, memory.getSize(getCurrentGpu(), start), "memory");
  memory.deallocate(getCurrentGpu(), start);
  mayFail();
}

void Machine::allocatePinned(void **address, size_t bytes, unsigned flags) {
  mayFail();
  getCurrentGpu();
  require(flags == 0, "the double has no special kinds of pinned memory");
  std::vector<char> contents(bytes);
  *address = contents.data();
  pinned[*address] = std::move(contents);
}

void Machine::deallocatePinned(void *address) {
  getCurrentGpu();
  require(pinned.contains(address), address, " is no pinned allocation");
  requireUnused(address, pinned[address].size(), "pinned memory");
  pinned.erase(address);
  mayFail();
}

Machine::Module &Machine::getModule(void *handle) {
  auto found = modules.find(handle);
  require(found != modules.end() && found->second.device == getCurrentGpu(),
          handle, " is no module of the current GPU");
  return found->second;
}

void Machine::loadModule(void **module, const void *image) {
  mayFail();
  int device = getCurrentGpu();
  require(reinterpret_cast<Address>(image) % 8 == 0, "an image is not aligned");
  auto signatures = readImage(static_cast<const char *>(image), gpus[device]);
  if (!signatures)
    throw Refusal{cudahip::kNoBinaryForGpu};
  modules[ *module = makeHandle()] = {device, std::move(*signatures)};
}

void Machine::unloadModule(void *module) {
  getModule(module);
  requireUnused(module, 0, "a module");
  modules.erase(module);
  std::erase_if(kernels,
                [&](const auto &each) { return each.second.module == module; });
  mayFail();
}

void Machine::getKernel(void **kernel, void *module, const char *name) {
  mayFail();
  if (!getModule(module).kernels.contains(name))
    throw Refusal{cudahip::kNotFound};
  kernels[ *kernel = makeHandle()] = {module, name};
}

} // namespace disc::doubles
