// The table of the `cuda` and `rocm` drivers. Each of the two adds a Vendor.

#include "disc/abi/driver.h"

#include "drivers/cudahip/Stream.h"

using namespace disc;
using namespace disc::cudahip;

struct disc_driver_device : Device {
  using Device::Device;
};

struct disc_driver_kernels : Module {
  using Module::Module;
};

struct disc_driver_stream : Stream {
  using Stream::Stream;
};

static disc_status countDevices(int64_t *count) {
  return guard([&] { *count = countGpus(); });
}

static disc_status describeDevice(int64_t ordinal,
                                  disc_device_description *description) {
  return guard([&] {
    Gpu gpu(ordinal);
    gpu.getName().copy(description->name, sizeof description->name - 1);
    description->kind = gpu.vendor->isIntegrated(gpu.id)
                            ? DISC_DEVICE_INTEGRATED_GPU
                            : DISC_DEVICE_DISCRETE_GPU;
    description->memory_bytes = gpu.getMemoryBytes();
  });
}

static disc_status openDevice(const disc_driver_options *options,
                              disc_driver_device **device) {
  return guard([&] { *device = new disc_driver_device(options->ordinal); });
}

static void closeDevice(disc_driver_device *device) { delete device; }

static void getProperties(disc_driver_device *,
                          disc_driver_properties *properties) {
  properties->threads = 1;
}

static disc_status allocate(disc_driver_device *device, int64_t bytes,
                            void **handle) {
  return guard([&] { *handle = device->allocate(bytes); });
}

static void deallocate(disc_driver_device *device, void *handle, int64_t) {
  device->deallocate(handle);
}

static disc_status loadKernels(disc_driver_device *device,
                               const disc_driver_binary *binary,
                               disc_driver_kernels **kernels) {
  return guard([&] { *kernels = new disc_driver_kernels(*device, *binary); });
}

static void unloadKernels(disc_driver_device *, disc_driver_kernels *kernels) {
  delete kernels;
}

static disc_status createStream(disc_driver_device *device,
                                disc_driver_stream **stream) {
  return guard([&] { *stream = new disc_driver_stream(*device); });
}

static void destroyStream(disc_driver_stream *stream) { delete stream; }

static disc_status upload(disc_driver_stream *stream, const disc_ral_buffer *to,
                          const void *from, int64_t bytes) {
  return guard([&] { stream->upload(*to, from, bytes); });
}

static disc_status download(disc_driver_stream *stream, void *to,
                            const disc_ral_buffer *from, int64_t bytes) {
  return guard([&] { stream->download(to, *from, bytes); });
}

static disc_status copy(disc_driver_stream *stream, const disc_ral_buffer *to,
                        const disc_ral_buffer *from, int64_t bytes) {
  return guard([&] { stream->copy(*to, *from, bytes); });
}

static disc_status launch(disc_driver_stream *stream,
                          disc_driver_kernels *kernels,
                          const disc_ral_launch *description) {
  return guard([&] {
    stream->launch(kernels->getKernel(description->kernel), *description);
  });
}

static disc_status waitForStream(disc_driver_stream *stream) {
  return guard([&] { stream->wait(); });
}

static disc_status follow(disc_driver_stream *stream, void *foreign) {
  return guard([&] { stream->follow(foreign); });
}

static disc_status waitForDevice(disc_driver_device *device) {
  return guard([&] { device->wait(); });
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
                                          .run_on_host = nullptr,
                                          .follow = follow,
                                          .wait_for_device = waitForDevice};
  return &kDriver;
}
