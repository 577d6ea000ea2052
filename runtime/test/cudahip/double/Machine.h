// A machine with GPUs, behind the functions that CUDA and HIP have in common.
//
// It is as unforgiving as the vendors' documentation allows. Queued work runs
// only when it is waited for, all host memory behaves as if it were pinned, and
// releasing something waits for nothing.

#ifndef DISC_TEST_CUDAHIP_DOUBLE_MACHINE_H
#define DISC_TEST_CUDAHIP_DOUBLE_MACHINE_H

#include "Launch.h"
#include "drivers/cudahip/Constants.h"

#include <deque>
#include <functional>
#include <mutex>
#include <unistd.h>

namespace disc::doubles {

using cudahip::Context;
using cudahip::Result;

/// Thrown to end a call with one of the vendor's own errors.
struct Refusal {
  Result result;
};

constexpr Result kInvalidValue = 1;

class Machine {
public:
  struct Gpu {
    std::string architecture;
    bool isIntegrated = false;
  };

  /// Each of the two doubles defines this.
  static Machine &get();

  /// Runs `body` as one call into the library.
  Result enter(const std::function<void()> &body);

  // These are the functions of drivers/cudahip/Functions.def.
  void init(unsigned flags);
  void countDevices(int *count);
  void getDevice(int *device, int ordinal);
  void getName(char *name, int capacity, int device);
  void getMemory(size_t *bytes, int device);
  void waitForDevice();
  void allocate(void **address, size_t bytes);
  void deallocate(void *address);
  void allocatePinned(void **address, size_t bytes, unsigned flags);
  void deallocatePinned(void *address);
  void loadModule(void **module, const void *image);
  void unloadModule(void *module);
  void getKernel(void **kernel, void *module, const char *name);
  void createStream(void **stream, unsigned flags);
  void destroyStream(void *stream);
  void waitForStream(void *stream);
  void createEvent(void **event, unsigned flags);
  void destroyEvent(void *event);
  void recordEvent(void *event, void *stream);
  void waitForEvent(void *stream, void *event, unsigned flags);
  void upload(void *to, const void *from, size_t bytes, void *stream);
  void download(void *to, void *from, size_t bytes, void *stream);
  void copy(void *to, void *from, size_t bytes, void *stream);
  void launch(void *kernel, unsigned gridX, unsigned gridY, unsigned gridZ,
              unsigned blockX, unsigned blockY, unsigned blockZ,
              unsigned sharedBytes, void *stream, void **pointers,
              void **options);

  // These serve Control.h.
  virtual std::string listHeld() const;
  std::mutex mutex;
  std::string violations;
  int64_t callsUntilFailure = -1;
  Result failure = 0;
  int64_t launchCount = 0, waitCount = 0;
  /// The process that initialized the library, or 0.
  pid_t process = 0;

protected:
  Machine(std::vector<Gpu> gpus, const Limits &limits, uintptr_t endKey)
      : gpus(std::move(gpus)), limits(limits), endKey(endKey) {}
  ~Machine() = default;

  /// Requires that the calling thread has one.
  virtual int getCurrentGpu() const = 0;
  virtual std::optional<Signatures> readImage(const char *image,
                                              const Gpu &gpu) const = 0;
  virtual void noteError(Result result) {}

  /// Fails if it is this call's turn. A call that acquires or queues something
  /// does this first. One that releases, waits or switches does it last, as
  /// when it reports the error of an earlier kernel.
  void mayFail();

  const Gpu &getGpu(int device) const;

  const std::vector<Gpu> gpus;

private:
  struct Work {
    /// The memory and the module that must outlast this.
    std::vector<Address> uses;
    std::function<void()> run;
  };
  struct Stream {
    int device;
    std::deque<Work> queue;
    bool isDestroyed = false;
    size_t doneCount = 0;
  };
  /// Stands for the first `count` pieces of work that `stream` was ever given.
  struct Event {
    int device;
    Stream *stream = nullptr;
    size_t count = 0;
  };
  struct Module {
    int device;
    Signatures kernels;
  };
  struct Kernel {
    void *module;
    std::string name;
  };

  void *makeHandle();
  Stream &getStream(void *handle);
  Module &getModule(void *handle);
  Event &getEvent(void *handle);
  void drain(Stream &stream, size_t count = SIZE_MAX);
  void requireUnused(const void *start, size_t bytes, const char *what) const;
  void queueCopy(void *to, bool isToDevice, const void *from, bool isFromDevice,
                 size_t bytes, void *stream);
  std::vector<uint64_t> readArguments(void **options) const;

  const Limits limits;
  const uintptr_t endKey;
  Memory memory;
  std::map<void *, std::vector<char>> pinned;
  std::map<void *, Stream> streams;
  std::map<void *, Event> events;
  std::map<void *, Module> modules;
  std::map<void *, Kernel> kernels;
  Address lastHandle = 0x6861'0000'0000'0000;
};

/// `Entry<&Machine::method>::call` is a method as a function of the library.
template <auto method>
struct Entry;

template <typename Class, typename... Parameters,
          void (Class::*method)(Parameters...)>
struct Entry<method> {
  static Result call(Parameters... arguments) {
    auto &machine = static_cast<Class &>(Machine::get());
    return machine.enter([&] { (machine.*method)(arguments...); });
  }
};

/// Exports `method` as `symbol`. An indirect function needs no parameter list.
#define DISC_EXPORT(method, symbol)                                            \
  extern "C" auto *resolve_##symbol() { return Entry<&method>::call; }         \
  extern "C" [[gnu::visibility("default"), gnu::ifunc("resolve_" #symbol)]]    \
  decltype(Entry<&method>::call) symbol;

} // namespace disc::doubles

#endif // DISC_TEST_CUDAHIP_DOUBLE_MACHINE_H
