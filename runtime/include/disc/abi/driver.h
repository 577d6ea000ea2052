// What the runtime asks of a device.
//
// A driver is a shared library, `disc/drivers/NAME.so` beside the runtime, that
// exports `disc_get_driver`. It is a thin layer over the device's own API: the
// runtime checks arguments and pools memory and streams. It is never unloaded.
//
// A device and its kernels are used by many threads at once. A stream is used
// by one thread at a time, though not always by the same one. Memory belongs to
// the device: once `wait` returns, every stream sees what that stream wrote.

#ifndef DISC_ABI_DRIVER_H
#define DISC_ABI_DRIVER_H

#include "disc/abi/device.h"
#include "disc/abi/ral.h"
#include "disc/abi/status.h"

#ifdef __cplusplus
extern "C" {
#endif

#define DISC_DRIVER_SYMBOL "disc_get_driver"

/// Changes only when a function changes. Structs may grow at the end.
enum { DISC_DRIVER_VERSION = 1 };

typedef struct disc_driver_device disc_driver_device;
typedef struct disc_driver_kernels disc_driver_kernels;

/// A queue whose work happens in order, perhaps after the call that adds it.
typedef struct disc_driver_stream disc_driver_stream;

typedef struct disc_driver_options {
  int64_t ordinal;
  /// The most CPU threads that one launch may use, or 0 for the default.
  int64_t threads;
} disc_driver_options;

/// The runtime zeroes this before a driver fills it.
typedef struct disc_driver_properties {
  /// Nonzero if handles are pointers and any host pointer serves as a handle,
  /// so that inputs and outputs need no copy.
  int64_t shares_host_memory;
  /// The most CPU threads that one launch uses.
  int64_t threads;
} disc_driver_properties;

/// A target's kernels, as the artifact holds them.
typedef struct disc_driver_binary {
  const char *architecture;
  const void *data;
  int64_t bytes;
  int64_t kernel_count;
  const char *const *kernel_names;
  /// Where the kernels are linked into the program, `bytes` is 0 and this has
  /// one for each name. Otherwise it is null.
  const disc_cpu_kernel *linked_kernels;
} disc_driver_binary;

typedef struct disc_driver {
  uint32_t version;
  /// `sizeof(disc_driver)` as the driver was built.
  uint32_t size;

  /// Says why this thread's last failing call failed.
  const char *(*last_error)(void);

  /// Gives DISC_UNAVAILABLE, with the reason, rather than a count of 0. Devices
  /// that are refused count too.
  disc_status (*count_devices)(int64_t *count);
  /// Is cheap, and opens nothing. If `open_device` would refuse the device,
  /// this fills in the description and then gives DISC_UNAVAILABLE, with the
  /// reason. Here and below, the ordinal is less than the count.
  disc_status (*describe_device)(int64_t ordinal, disc_device_description *);
  /// A device may be open several times at once.
  disc_status (*open_device)(const disc_driver_options *,
                             disc_driver_device **device);
  /// Comes after the device's memory, kernels and streams are released.
  void (*close_device)(disc_driver_device *);
  void (*get_properties)(disc_driver_device *, disc_driver_properties *);

  /// `bytes` is a positive multiple of 64. The memory is aligned to 64 bytes or
  /// more, and its handle is not null. Too large a size is DISC_OUT_OF_MEMORY.
  disc_status (*allocate)(disc_driver_device *, int64_t bytes, void **handle);
  /// Takes the size that was allocated. Queued work may still use the memory.
  void (*deallocate)(disc_driver_device *, void *handle, int64_t bytes);

  /// Gives DISC_UNAVAILABLE if the binary is for another architecture, and the
  /// runtime then tries the artifact's next target. Gives DISC_BAD_FORMAT if it
  /// is no binary, or lacks a kernel, which the message then names in quotes.
  /// There is at least one kernel. Has finished with the binary on return.
  disc_status (*load_kernels)(disc_driver_device *, const disc_driver_binary *,
                              disc_driver_kernels **kernels);
  void (*unload_kernels)(disc_driver_device *, disc_driver_kernels *);

  disc_status (*create_stream)(disc_driver_device *,
                               disc_driver_stream **stream);
  /// Work may still be queued, but no download.
  void (*destroy_stream)(disc_driver_stream *);

  /// Has finished with `from` on return. In all three copies, `bytes` is
  /// positive, nothing need be aligned, and the ranges do not overlap.
  disc_status (*upload)(disc_driver_stream *, const disc_ral_buffer *to,
                        const void *from, int64_t bytes);
  /// Reads `from` in its turn, and fills `to` by the time that `wait` returns,
  /// so that several downloads can share a round trip. If `wait` fails, `to` is
  /// not touched after that.
  disc_status (*download)(disc_driver_stream *, void *to,
                          const disc_ral_buffer *from, int64_t bytes);
  disc_status (*copy)(disc_driver_stream *, const disc_ral_buffer *to,
                      const disc_ral_buffer *from, int64_t bytes);

  /// Has finished with the description on return. The grid is not empty.
  disc_status (*launch)(disc_driver_stream *, disc_driver_kernels *,
                        const disc_ral_launch *);

  /// Returns when the stream's work is done.
  disc_status (*wait)(disc_driver_stream *);

  /// Lends the device's CPU threads to a library, and is null if there are
  /// none. Runs `task` on each of `items`, of which `grain` are worth a thread,
  /// and returns when all are done. A task that is alone may call this again.
  disc_status (*run_on_host)(disc_driver_stream *, disc_host_task task,
                             void *data, int64_t items, int64_t grain);

  // The next two are null, or absent, unless handles are addresses that other
  // libraries in the process can make and use too.

  /// Puts the stream's later work after all that is now queued on `foreign`,
  /// which is a stream of the device's own API. It does not block.
  disc_status (*follow)(disc_driver_stream *, void *foreign);
  /// Returns when the work of all streams is done, foreign ones included.
  disc_status (*wait_for_device)(disc_driver_device *);
} disc_driver;

__attribute__((visibility("default"))) const disc_driver *disc_get_driver(void);

#ifdef __cplusplus
}
#endif

#endif // DISC_ABI_DRIVER_H
