// Whether a copy to or from the user's memory blocks is up to the vendor: one
// with pinned memory does not, and any other may. So a small copy goes through
// pinned memory of the stream's own, which lets the host run ahead, and a large
// one is waited for.

#include "drivers/cudahip/Stream.h"

#include <algorithm>
#include <cstring>
#include <span>
#include <utility>

namespace disc::cudahip {

/// Past this size, a wait costs little beside the transfer.
constexpr size_t kStagingBytes = 1 << 20;

/// Copy engines are fastest from aligned sources.
constexpr size_t kStagingAlignment = 256;

static int64_t getAddress(const disc_ral_buffer &buffer) {
  return reinterpret_cast<intptr_t>(buffer.handle) + buffer.byte_offset;
}

static void *getPointer(const disc_ral_buffer &buffer) {
  return reinterpret_cast<void *>(getAddress(buffer));
}

Stream::Stream(const Device &device) : device(device), vendor(*device.vendor) {
  device.use(
      [&] { vendor.call(vendor.createStream, &handle, kNonBlockingStream); });
}

Stream::~Stream() {
  device.release([&] {
    vendor.waitForStream(handle);
    vendor.destroyStream(handle);
    if (event)
      vendor.destroyEvent(event);
    if (staging)
      vendor.deallocatePinned(staging);
  });
}

void Stream::drain() {
  vendor.call(vendor.waitForStream, handle);
  for (auto [to, from, bytes] : deliveries)
    std::memcpy(to, from, bytes);
  deliveries.clear();
  stagedBytes = 0;
}

void *Stream::reserveStaging(size_t bytes) {
  if (!staging) {
    void *memory = nullptr;
    vendor.call(vendor.allocatePinned, &memory, kStagingBytes, /*flags=*/0);
    staging = memory;
  }
  if (stagedBytes + bytes > kStagingBytes)
    drain();
  void *place = static_cast<char *>(staging) + stagedBytes;
  stagedBytes += (bytes + kStagingAlignment - 1) & -kStagingAlignment;
  return place;
}

void Stream::upload(const disc_ral_buffer &to, const void *from, size_t bytes) {
  device.use([&] {
    if (bytes > kStagingBytes) {
      vendor.call(vendor.upload, getPointer(to), from, bytes, handle);
      return drain();
    }
    void *staged = std::memcpy(reserveStaging(bytes), from, bytes);
    vendor.call(vendor.upload, getPointer(to), staged, bytes, handle);
  });
}

void Stream::download(void *to, const disc_ral_buffer &from, size_t bytes) {
  device.use([&] {
    if (bytes > kStagingBytes) {
      vendor.call(vendor.download, to, getPointer(from), bytes, handle);
      return drain();
    }
    void *staged = reserveStaging(bytes);
    vendor.call(vendor.download, staged, getPointer(from), bytes, handle);
    deliveries.push_back({to, staged, bytes});
  });
}

void Stream::copy(const disc_ral_buffer &to, const disc_ral_buffer &from,
                  size_t bytes) {
  device.use([&] {
    vendor.call(vendor.copy, getPointer(to), getPointer(from), bytes, handle);
  });
}

/// The vendor checks its own limits, but cannot see a value that was cut short.
static unsigned narrow(int64_t value) {
  if (!std::in_range<unsigned>(value)) [[unlikely]]
    throw Error(DISC_INTERNAL_ERROR, "cannot launch with a size of ", value);
  return static_cast<unsigned>(value);
}

// The arguments go as one block and not as a list of pointers, since only a
// block has a size that the vendor can check, and HIP documents no other way.
void Stream::launch(const Module::Kernel &kernel,
                    const disc_ral_launch &launch) {
  arguments.resize(launch.buffer_count + launch.scalar_count);
  auto scalars =
      std::transform(launch.buffers, launch.buffers + launch.buffer_count,
                     arguments.begin(), getAddress);
  std::copy_n(launch.scalars, launch.scalar_count, scalars);
  size_t bytes = std::span(arguments).size_bytes();
  void *options[] = {reinterpret_cast<void *>(kArgumentsKey), arguments.data(),
                     reinterpret_cast<void *>(kArgumentBytesKey), &bytes,
                     reinterpret_cast<void *>(vendor.endKey)};
  try {
    device.use([&] {
      vendor.call(vendor.launch, kernel.handle, narrow(launch.grid[0]),
                  narrow(launch.grid[1]), narrow(launch.grid[2]),
                  narrow(launch.block[0]), narrow(launch.block[1]),
                  narrow(launch.block[2]), narrow(launch.scratch_bytes), handle,
                  nullptr, bytes != 0 ? options : nullptr);
    });
  } catch (const VendorError &error) {
    throw error.explain(DISC_INTERNAL_ERROR, "cannot launch '", kernel.name,
                        "'");
  }
}

// A wait is for the event's latest record at that time, so one event serves.
void Stream::follow(void *foreign) {
  device.use([&] {
    if (!event) {
      void *created = nullptr;
      vendor.call(vendor.createEvent, &created, kUntimedEvent);
      event = created;
    }
    vendor.call(vendor.recordEvent, event, foreign);
    vendor.call(vendor.waitForEvent, handle, event, /*flags=*/0);
  });
}

void Stream::wait() {
  try {
    device.use([&] { drain(); });
  } catch (...) {
    // The caller is now free to release where these were going.
    deliveries.clear();
    throw;
  }
}

} // namespace disc::cudahip
