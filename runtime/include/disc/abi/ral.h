// What compiled host code sees of the runtime.
//
// Host code needs no symbol of the runtime, and has no state: it reaches RAL
// through the table in its context. Structs here only grow at the end, so that
// an old artifact runs on a new runtime.

#ifndef DISC_ABI_RAL_H
#define DISC_ABI_RAL_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/// Runs the model once. Its type is `disc_ral_entry`.
#define DISC_RAL_MAIN_SYMBOL "disc_main"

/// Optional, of the same type, and run once per context. Its inputs are the
/// bound weights, in the signature's order. Its outputs are the prepared
/// weights, which last as long as the context and are read by `recv_weight`.
#define DISC_RAL_INIT_SYMBOL "disc_init"

/// Host code sees an unranked input or output as two in a row. The first is a
/// vector of its elements. The second is an empty tensor of i1, whose extents
/// are 0, the rank, and DISC_RAL_MAX_RANK more: 1s, and then those of the
/// shape.
enum { DISC_RAL_MAX_RANK = 8 };

typedef struct disc_ral_api disc_ral_api;

/// The start of one call's frame.
typedef struct disc_ral_context {
  const disc_ral_api *api;
  /// Set by the first RAL call that fails. Later calls do nothing, and give
  /// null handles. Host code must test this before it reads a buffer itself.
  int64_t failed;
  /// The state of `rng`, which all calls on one `disc_context` share. Host code
  /// adds to it atomically.
  uint64_t *rng_counter;
  /// Before a launch or a call of a library, host code may set this to
  /// an index into the target's sites. Only a profile reads it.
  int64_t site;
} disc_ral_context;

typedef void (*disc_ral_entry)(disc_ral_context *context);

/// Where a buffer lives. Only a handle to host memory is a pointer.
enum { DISC_RAL_DEVICE_MEMORY = 0, DISC_RAL_HOST_MEMORY = 1 };

/// A place in an allocation.
typedef struct disc_ral_buffer {
  void *handle;
  int64_t byte_offset;
} disc_ral_buffer;

/// One run of a kernel. A launch with an extent of 0 in `grid` does nothing.
typedef struct disc_ral_launch {
  /// An index into the target's list of kernels.
  int64_t kernel;
  /// Workgroups on a GPU. On a CPU, grid[0] work items.
  int64_t grid[3];
  /// Threads per workgroup on a GPU. On a CPU, block[0] is the fewest items
  /// that are worth a thread of their own.
  int64_t block[3];
  /// Memory private to each workgroup or CPU thread.
  int64_t scratch_bytes;
  int64_t buffer_count;
  const disc_ral_buffer *buffers;
  int64_t scalar_count;
  const int64_t *scalars;
  /// The bytes of each buffer, past which the kernel touches nothing that
  /// another launch uses. If this is null, the kernel may read and write all
  /// the rest of each allocation. A driver may overlap launches that do not
  /// clash.
  const int64_t *buffer_bytes;
  /// With `buffer_bytes`, how many of the first buffers are only read.
  int64_t input_count;
} disc_ral_launch;

struct disc_ral_api {
  /// Gives input `index` in device memory, and writes its extents to `dims`.
  /// Its type, rank and static extents already match the signature.
  void *(*recv_input)(disc_ral_context *, int64_t index, int64_t *dims);

  /// Gives output `index` of the initializer, in device memory.
  void *(*recv_weight)(disc_ral_context *, int64_t index);

  /// Gives constant `index` of the artifact, in device memory.
  void *(*recv_constant)(disc_ral_context *, int64_t index);

  /// Makes a place in device memory output `index`. The caller takes over an
  /// allocation that was made for this output; anything else is copied.
  void (*send_output)(disc_ral_context *, int64_t index, void *handle,
                      int64_t byte_offset, int64_t bytes, const int64_t *dims);

  /// Allocates until `dealloc` or the end of the call. `output` is the index of
  /// the output that this memory will become, or -1. A size whose computation
  /// overflowed arrives as INT64_MAX.
  void *(*alloc)(disc_ral_context *, int64_t bytes, int64_t memory,
                 int64_t output);

  void (*dealloc)(disc_ral_context *, void *handle);

  /// Copies between any two kinds of memory, in order with launches. A copy to
  /// host memory is complete on return.
  void (*copy)(disc_ral_context *, const disc_ral_buffer *to, int64_t to_memory,
               const disc_ral_buffer *from, int64_t from_memory, int64_t bytes);

  void (*launch)(disc_ral_context *, const disc_ral_launch *launch);

  /// Fails the call. `{0}`, `{1}`, ... in `message` stand for `values`.
  void (*fail)(disc_ral_context *, const char *message, int64_t value_count,
               const int64_t *values);

  /// Makes call `index` of the target's list, on `buffers` in host memory: its
  /// inputs, then its outputs. `dims` holds all extents of each in turn.
  void (*call)(disc_ral_context *, int64_t index,
               const disc_ral_buffer *buffers, const int64_t *dims);
};

/// Work that a library gives to threads: the items from `begin` up to `end`.
typedef void (*disc_host_task)(void *data, int64_t begin, int64_t end);

/// A CPU target's kernel binary is a shared object that exports each kernel
/// under its name, with this type. A kernel computes the work items from
/// `begin` up to `end`, and gives the same bits however the items are divided.
/// `buffers` are aligned to their elements, and `scratch` to 64 bytes.
typedef void (*disc_cpu_kernel)(void *const *buffers, const int64_t *scalars,
                                int64_t begin, int64_t end, void *scratch);

#ifdef __cplusplus
}
#endif

#endif // DISC_ABI_RAL_H
