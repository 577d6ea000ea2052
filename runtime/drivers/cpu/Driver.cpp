// The CPU driver. Its streams do all work at once, on the calling thread and a
// team of workers.

#include "disc/abi/driver.h"

#include "drivers/cpu/Cores.h"
#include "drivers/cpu/Processor.h"
#include "drivers/cpu/Scratch.h"
#include "drivers/cpu/Team.h"
#include "support/Error.h"
#include "support/SharedObject.h"

#include <algorithm>
#include <cstring>
#include <optional>
#include <span>
#include <unistd.h>
#include <vector>

using namespace disc;
using namespace disc::cpu;

struct disc_driver_device {
  int threads;
  int cores;
};

struct disc_driver_kernels {
  explicit disc_driver_kernels(const disc_driver_binary &binary) {
    if (const disc_cpu_kernel *linked = binary.linked_kernels) {
      functions.assign(linked, linked + binary.kernel_count);
      return;
    }
    library.emplace(
        "disc-kernels",
        std::string_view(static_cast<const char *>(binary.data), binary.bytes));
    for (const char *name : std::span(binary.kernel_names, binary.kernel_count))
      if (!functions.emplace_back(library->find<disc_cpu_kernel>(name)))
        throw Error(DISC_BAD_FORMAT, "the model has no kernel '", name, "'");
  }

  std::optional<SharedObject> library;
  std::vector<disc_cpu_kernel> functions;
};

struct disc_driver_stream {
  explicit disc_driver_stream(const disc_driver_device &device)
      : device(device) {}

  void run(const Job &job, int64_t items);

  disc_driver_device device;
  Scratch scratch;
  std::vector<void *> pointers;
  Team *lastTeam = nullptr;
};

void disc_driver_stream::run(const Job &job, int64_t items) {
  void *memory = scratch.reserve(job.scratchBytes);
  KernelFloatMode mode;
  int64_t begin = 0;
  while (device.threads > 1 && items - begin > job.grain) {
    if (Team *team = Team::claim(device.threads, device.cores, lastTeam)) {
      lastTeam = team;
      return team->runAndRelease(job, begin, items, memory);
    }
    // Other callers have every team, so this one starts alone and asks again.
    int64_t end = begin + std::max(job.grain, (items - begin) / 4);
    job.run(begin, end, memory);
    begin = end;
  }
  job.run(begin, items, memory);
}

static char *getPointer(const disc_ral_buffer &buffer) {
  return static_cast<char *>(buffer.handle) + buffer.byte_offset;
}

static disc_status countDevices(int64_t *count) {
  *count = 1;
  return DISC_OK;
}

static disc_status describeDevice(int64_t,
                                  disc_device_description *description) {
  return guard([&] {
    readProcessorName().copy(description->name, sizeof description->name - 1);
    description->kind = DISC_DEVICE_CPU;
    description->memory_bytes = sysconf(_SC_PHYS_PAGES) * getpagesize();
  });
}

static disc_status openDevice(const disc_driver_options *options,
                              disc_driver_device **device) {
  constexpr int64_t kMostThreads = 8192;
  return guard([&] {
    if (options->threads > kMostThreads)
      throw Error(DISC_INVALID_ARGUMENT, "cannot run on ", options->threads,
                  " threads; the limit is ", kMostThreads);
    int cores = countUsableCores();
    auto threads = static_cast<int>(options->threads);
    *device = new disc_driver_device{threads != 0 ? threads : cores, cores};
  });
}

static void closeDevice(disc_driver_device *device) { delete device; }

static void getProperties(disc_driver_device *device,
                          disc_driver_properties *properties) {
  properties->shares_host_memory = 1;
  properties->threads = device->threads;
}

static disc_status allocate(disc_driver_device *, int64_t bytes,
                            void **handle) {
  return guard([&] { *handle = allocateHostMemory(bytes); });
}

static void deallocate(disc_driver_device *, void *handle, int64_t bytes) {
  freeHostMemory(handle, bytes);
}

static disc_status loadKernels(disc_driver_device *,
                               const disc_driver_binary *binary,
                               disc_driver_kernels **kernels) {
  return guard([&] { *kernels = new disc_driver_kernels(*binary); });
}

static void unloadKernels(disc_driver_device *, disc_driver_kernels *kernels) {
  delete kernels;
}

static disc_status createStream(disc_driver_device *device,
                                disc_driver_stream **stream) {
  return guard([&] { *stream = new disc_driver_stream(*device); });
}

static void destroyStream(disc_driver_stream *stream) { delete stream; }

static disc_status upload(disc_driver_stream *, const disc_ral_buffer *to,
                          const void *from, int64_t bytes) {
  std::memmove(getPointer(*to), from, bytes);
  return DISC_OK;
}

static disc_status download(disc_driver_stream *, void *to,
                            const disc_ral_buffer *from, int64_t bytes) {
  std::memmove(to, getPointer(*from), bytes);
  return DISC_OK;
}

static disc_status copy(disc_driver_stream *stream, const disc_ral_buffer *to,
                        const disc_ral_buffer *from, int64_t bytes) {
  return upload(stream, to, getPointer(*from), bytes);
}

static disc_status launch(disc_driver_stream *stream,
                          disc_driver_kernels *kernels,
                          const disc_ral_launch *description) {
  return guard([&] {
    std::span buffers(description->buffers, description->buffer_count);
    if (stream->pointers.size() < buffers.size())
      stream->pointers.resize(buffers.size());
    std::ranges::transform(buffers, stream->pointers.begin(), getPointer);
    stream->run({.kernel = kernels->functions[description->kernel],
                 .buffers = stream->pointers.data(),
                 .scalars = description->scalars,
                 .grain = std::max<int64_t>(description->block[0], 1),
                 .scratchBytes = description->scratch_bytes},
                description->grid[0]);
  });
}

static disc_status waitForStream(disc_driver_stream *) { return DISC_OK; }

static disc_status runOnHost(disc_driver_stream *stream, disc_host_task task,
                             void *data, int64_t items, int64_t grain) {
  void *const closure[] = {reinterpret_cast<void *>(task), data};
  auto kernel = [](void *const *given, const int64_t *, int64_t begin,
                   int64_t end, void *) {
    reinterpret_cast<disc_host_task>(given[0])(given[1], begin, end);
  };
  return guard([&] {
    stream->run({.kernel = kernel,
                 .buffers = closure,
                 .scalars = nullptr,
                 .grain = grain,
                 .scratchBytes = 0},
                items);
  });
}

const disc_driver *disc_get_driver() {
  static constexpr disc_driver kDriver = {.version = DISC_DRIVER_VERSION,
                                          .size = sizeof(disc_driver),
                                          .last_error = getLastError,
                                          .count_devices = countDevices,
                                          .describe_device = describeDevice,
                                          .open_device = openDevice,
                                          .close_device = closeDevice,
                                          .get_properties = getProperties,
                                          .allocate = allocate,
                                          .deallocate = deallocate,
                                          .load_kernels = loadKernels,
                                          .unload_kernels = unloadKernels,
                                          .create_stream = createStream,
                                          .destroy_stream = destroyStream,
                                          .upload = upload,
                                          .download = download,
                                          .copy = copy,
                                          .launch = launch,
                                          .wait = waitForStream,
                                          .run_on_host = runOnHost,
                                          .follow = nullptr,
                                          .wait_for_device = nullptr};
  return &kDriver;
}
