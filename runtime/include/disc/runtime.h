// The C API that loads and runs compiled models.
//
// No function throws or aborts. One that can fail returns a status, and
// `disc_last_error` then says why. All may be called from any thread.

#ifndef DISC_RUNTIME_H
#define DISC_RUNTIME_H

#include "disc/abi/device.h"
#include "disc/abi/status.h"

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

/// Says why this thread's last failing call failed. Valid until the next one.
const char *disc_last_error(void);

//===----------------------------------------------------------------------===//
// Devices
//===----------------------------------------------------------------------===//

/// A device, or a driver that finds none.
typedef struct disc_device_entry {
  /// Such as "cpu:0". For a driver with no device, it has no ordinal.
  const char *device;
  /// Zeros for a driver with no device.
  disc_device_description description;
  /// Why it cannot be used, or NULL if it can.
  const char *problem;
} disc_device_entry;

typedef struct disc_device_list {
  size_t count;
  const disc_device_entry *entries;
} disc_device_list;

/// Asks every installed driver for its devices, and opens none of them.
disc_status disc_device_list_create(disc_device_list **list);

/// NULL is allowed.
void disc_device_list_release(disc_device_list *list);

/// Gives such as "discrete GPU", or NULL if it is no kind.
const char *disc_device_kind_name(disc_device_kind kind);

//===----------------------------------------------------------------------===//
// Tensors
//===----------------------------------------------------------------------===//

/// An element narrower than a byte lies in the low bits of a byte of its own.
typedef enum disc_type {
  DISC_I1,
  DISC_I4,
  DISC_I8,
  DISC_I16,
  DISC_I32,
  DISC_I64,
  DISC_UI4,
  DISC_UI8,
  DISC_UI16,
  DISC_UI32,
  DISC_UI64,
  DISC_F8E4M3FN,
  DISC_F8E5M2,
  DISC_BF16,
  DISC_F16,
  DISC_F32,
  DISC_F64,
  DISC_COMPLEX_F32,
  DISC_COMPLEX_F64,
  DISC_TYPE_COUNT
} disc_type;

/// Gives MLIR's spelling of a type, or NULL if it is no type.
const char *disc_type_name(disc_type type);

/// Gives the bytes in an element, or 0 if it is no type.
size_t disc_type_size(disc_type type);

typedef struct disc_output disc_output;

/// A dense row-major array, in host memory or on a device.
typedef struct disc_tensor {
  disc_type type;
  size_t rank;
  const int64_t *dims;
  /// On a device, this is its driver's handle. With no `owner` it is a foreign
  /// address in the device's primary context, which only CUDA and ROCm take.
  /// The runtime never writes to an input or a weight.
  void *data;
  /// Keeps the other fields of a tensor from the runtime alive. Ignored in an
  /// input in host memory.
  disc_output *owner;
  /// Where `data` is, such as "cpu:0", or NULL for host memory.
  const char *device;
} disc_tensor;

/// Frees a tensor from the runtime, even after its context has gone. No call
/// may be reading it. NULL is allowed.
void disc_output_release(disc_output *owner);

/// Is `disc_output_release` for a tensor that work on any of the caller's
/// streams may still be using. Its memory is reused only after that work.
void disc_output_release_when_idle(disc_output *owner);

/// Copies a tensor from host memory to the named device, where any model on
/// that device can read it. The caller releases the `owner` of `result`.
disc_status disc_tensor_upload(const disc_tensor *tensor, const char *device,
                               disc_tensor *result);

/// Copies a tensor from its device to host memory. The caller releases the
/// `owner` of `result`. A foreign tensor is read once its device is idle.
disc_status disc_tensor_download(const disc_tensor *tensor,
                                 disc_tensor *result);

//===----------------------------------------------------------------------===//
// Artifacts
//===----------------------------------------------------------------------===//

/// A compiled model, checked but with none of its code loaded.
typedef struct disc_artifact disc_artifact;

enum { DISC_DYNAMIC = -1 };

/// The rank of a parameter that is unranked.
#define DISC_ANY_RANK SIZE_MAX

/// An input, weight or output in a model's signature.
typedef struct disc_parameter {
  /// May be empty.
  const char *name;
  disc_type type;
  /// It may be DISC_ANY_RANK, and then there are no `dims`.
  size_t rank;
  /// Each is an extent, or DISC_DYNAMIC.
  const int64_t *dims;
} disc_parameter;

typedef struct disc_target {
  const char *device;
  const char *architecture;
  size_t kernel_count;
  const char *const *kernel_names;
} disc_target;

typedef struct disc_artifact_info {
  size_t input_count;
  const disc_parameter *inputs;
  size_t weight_count;
  const disc_parameter *weights;
  size_t output_count;
  const disc_parameter *outputs;
  size_t target_count;
  const disc_target *targets;
  /// The whole file. A linked model has none: these are then 0 and NULL.
  size_t size;
  const void *data;
} disc_artifact_info;

/// Maps a `.disc` file. While in use it may be removed or replaced by a rename,
/// but not written to.
disc_status disc_artifact_load_file(const char *path, disc_artifact **artifact);

/// Loads a copy of the bytes of a `.disc` file.
disc_status disc_artifact_load_memory(const void *data, size_t size,
                                      disc_artifact **artifact);

/// What an object file from `disc-compile --emit=object` exports.
typedef struct disc_linked_model disc_linked_model;

/// Makes an artifact of a model that is linked into the program, with no copy.
/// If that is in a shared library, the library must stay loaded as long as the
/// artifact or any context made from it.
disc_status disc_artifact_load_linked(const disc_linked_model *model,
                                      disc_artifact **artifact);

/// The result lasts as long as the artifact or any context made from it.
const disc_artifact_info *disc_artifact_get_info(const disc_artifact *artifact);

/// Contexts made from the artifact stay valid. NULL is allowed.
void disc_artifact_release(disc_artifact *artifact);

//===----------------------------------------------------------------------===//
// Contexts
//===----------------------------------------------------------------------===//

/// A model on a device, with its weights prepared.
typedef struct disc_context disc_context;

typedef struct disc_weight {
  const char *name;
  disc_tensor value;
} disc_weight;

/// Zero is the default of each field.
typedef struct disc_context_options {
  /// One device, as in "cpu:0"; or a driver, as in "cpu", for the best of its
  /// devices that can run the model; or by default "auto", for the best of all.
  const char *device;
  /// The most threads that a call uses. By default, one per usable core.
  int threads;
  /// Those that the model does not name are ignored. A foreign one is read once
  /// its device is idle.
  size_t weight_count;
  const disc_weight *weights;
  /// A safetensors file, for the weights that `weights` lacks.
  const char *weights_path;
} disc_context_options;

typedef struct disc_context_info {
  /// The artifact's target that runs.
  const disc_target *target;
  int threads;
  /// The device that was chosen, such as "cpu:0".
  const char *device;
} disc_context_info;

/// Zero is the default of each field.
typedef struct disc_call_options {
  /// Nonzero to leave the outputs on the context's device.
  int outputs_on_device;
  /// The caller's streams on that device, each a `CUstream` or a `hipStream_t`.
  /// The call's work comes after all that is queued on them.
  size_t stream_count;
  void *const *streams;
} disc_call_options;

/// Loads the artifact's native code, which takes the same trust as loading a
/// library. `options` may be NULL. Nothing in it is needed afterwards.
disc_status disc_context_create(const disc_artifact *artifact,
                                const disc_context_options *options,
                                disc_context **context);

/// The result lasts as long as the context.
const disc_context_info *disc_context_get_info(const disc_context *context);

/// Runs the model. Each input is in host memory or on the context's device. The
/// caller releases the `owner` of each output, whose data is aligned to 64
/// bytes. On failure, `outputs` is left as it was. Any number of threads may
/// call one context at once.
disc_status disc_context_call(disc_context *context, const disc_tensor *inputs,
                              size_t input_count, disc_tensor *outputs,
                              size_t output_count);

/// Is `disc_context_call` with options, which may be NULL.
disc_status disc_context_call_with(disc_context *context,
                                   const disc_call_options *options,
                                   const disc_tensor *inputs,
                                   size_t input_count, disc_tensor *outputs,
                                   size_t output_count);

/// No call may be in progress. NULL is allowed.
void disc_context_release(disc_context *context);

//===----------------------------------------------------------------------===//
// Profiles
//===----------------------------------------------------------------------===//

/// The times of kernels, over all calls in the process. One thread at a time
/// may use it.
typedef struct disc_profile disc_profile;

/// The totals of one kernel at one line of the source. A call of a library and
/// a copy count as kernels.
typedef struct disc_profile_row {
  /// Contexts count from 0, in the order in which their first calls ended.
  size_t model;
  /// Kernels that together compute one fusion are joined by "+".
  const char *name;
  /// Such as "model.py:12". It is empty if that is not known.
  const char *source;
  size_t runs;
  double seconds;
  /// These are 0 if they are not known.
  double flops, bytes;
} disc_profile_row;

typedef struct disc_profile_report {
  size_t call_count;
  double call_seconds;
  /// The slowest is first.
  size_t row_count;
  const disc_profile_row *rows;
  /// All this, as lines of text.
  const char *table;
} disc_profile_report;

/// Records each successful call that starts and ends before the profile is
/// stopped. Such a call waits for its device after every kernel.
disc_status disc_profile_start(disc_profile **profile);

/// It may be called again. The report lasts as long as the profile.
disc_status disc_profile_stop(disc_profile *profile,
                              const disc_profile_report **report);

/// Stops the profile, and gives JSON that Perfetto opens. That lasts as long as
/// the profile.
disc_status disc_profile_get_trace(disc_profile *profile, const char **trace);

/// NULL is allowed.
void disc_profile_release(disc_profile *profile);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif // DISC_RUNTIME_H
