// The Vulkan driver's table. Kernels reach memory by device address, so there
// are no descriptors, and tensors are in memory that only the device touches.

#include "disc/abi/driver.h"

#include "drivers/vulkan/Requirements.h"
#include "drivers/vulkan/Stream.h"
#include "support/Error.h"

using namespace disc;
using namespace disc::vulkan;

struct disc_driver_device : Device {
  using Device::Device;

  Heap heap{*this};
};

/// Queued work shares the kernels.
struct disc_driver_kernels {
  std::shared_ptr<Kernels> shared;
};

struct disc_driver_stream : Stream {
  using Stream::Stream;
};

template <typename Body>
static disc_status enter(Body &&body) {
  return guard([&] {
    if (isForked())
      throw Error(DISC_UNAVAILABLE,
                  "Vulkan cannot be used in a process that was forked after it "
                  "had started");
    body();
  });
}

/// A forked process leaves its objects be, since they are its parent's.
template <typename Object>
static void release(Object *object) {
  if (!isForked())
    delete object;
}

static void checkUsable(const PhysicalDevice &physical) {
  if (std::optional<std::string> refusal = findRefusal(physical))
    throw Error(DISC_UNAVAILABLE, *refusal);
}

static disc_status countDevices(int64_t *count) {
  return enter([&] { *count = std::ssize(PhysicalDevice::getAll()); });
}

static disc_status describeDevice(int64_t ordinal,
                                  disc_device_description *description) {
  return enter([&] {
    const PhysicalDevice &physical = PhysicalDevice::getAll()[ordinal];
    *description = physical.describe();
    checkUsable(physical);
  });
}

static disc_status openDevice(const disc_driver_options *options,
                              disc_driver_device **device) {
  return enter([&] {
    const PhysicalDevice &physical = PhysicalDevice::getAll()[options->ordinal];
    checkUsable(physical);
    *device = new disc_driver_device(physical);
  });
}

static void getProperties(disc_driver_device *,
                          disc_driver_properties *properties) {
  properties->threads = 1;
}

static disc_status allocate(disc_driver_device *device, int64_t bytes,
                            void **handle) {
  return enter([&] {
    *handle =
        new Allocation(std::make_shared<Heap::Block>(device->heap, bytes));
  });
}

static void deallocate(disc_driver_device *, void *handle, int64_t) {
  release(static_cast<Allocation *>(handle));
}

static disc_status loadKernels(disc_driver_device *device,
                               const disc_driver_binary *binary,
                               disc_driver_kernels **kernels) {
  return enter([&] {
    *kernels =
        new disc_driver_kernels{std::make_shared<Kernels>(*device, *binary)};
  });
}

static void unloadKernels(disc_driver_device *, disc_driver_kernels *kernels) {
  release(kernels);
}

static disc_status createStream(disc_driver_device *device,
                                disc_driver_stream **stream) {
  return enter([&] { *stream = new disc_driver_stream(*device); });
}

static disc_status upload(disc_driver_stream *stream, const disc_ral_buffer *to,
                          const void *from, int64_t bytes) {
  return enter(
      [&] { stream->upload(*to, static_cast<const char *>(from), bytes); });
}

static disc_status download(disc_driver_stream *stream, void *to,
                            const disc_ral_buffer *from, int64_t bytes) {
  return enter(
      [&] { stream->download(static_cast<char *>(to), *from, bytes); });
}

static disc_status copy(disc_driver_stream *stream, const disc_ral_buffer *to,
                        const disc_ral_buffer *from, int64_t bytes) {
  return enter([&] { stream->copy(*to, *from, bytes); });
}

static disc_status launch(disc_driver_stream *stream,
                          disc_driver_kernels *kernels,
                          const disc_ral_launch *description) {
  return enter([&] { stream->launch(kernels->shared, *description); });
}

static disc_status waitForStream(disc_driver_stream *stream) {
  return enter([&] { stream->wait(); });
}

const disc_driver *disc_get_driver() {
  static constexpr disc_driver kDriver = {.version = DISC_DRIVER_VERSION,
                                          .size = sizeof(disc_driver),
                                          .last_error = getLastError,
                                          .count_devices = countDevices,
                                          .describe_device = describeDevice,
                                          .open_device = openDevice,
                                          .close_device = release,
                                          .get_properties = getProperties,
                                          .allocate = allocate,
                                          .deallocate = deallocate,
                                          .load_kernels = loadKernels,
                                          .unload_kernels = unloadKernels,
                                          .create_stream = createStream,
                                          .destroy_stream = release,
                                          .upload = upload,
                                          .download = download,
                                          .copy = copy,
                                          .launch = launch,
                                          .wait = waitForStream,
                                          .run_on_host = nullptr,
                                          .follow = nullptr,
                                          .wait_for_device = nullptr};
  return &kDriver;
}
