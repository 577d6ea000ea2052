// The C API that loads and runs compiled models.
//
// No function throws or aborts. One that can fail returns a status, and
// `disc_last_error` then says why. All may be called from any thread.

#ifndef DISC_RUNTIME_H
#define DISC_RUNTIME_H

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

/// A dense row-major array in host memory.
typedef struct disc_tensor {
  disc_type type;
  size_t rank;
  const int64_t *dims;
  /// The runtime never writes to an input or a weight.
  void *data;
  /// Keeps an output's `dims` and `data` alive. Ignored in an input.
  disc_output *owner;
} disc_tensor;

/// Frees an output, even after its context has gone. NULL is allowed.
void disc_output_release(disc_output *owner);

//===----------------------------------------------------------------------===//
// Artifacts
//===----------------------------------------------------------------------===//

/// A compiled model, checked but with none of its code loaded.
typedef struct disc_artifact disc_artifact;

enum { DISC_DYNAMIC = -1 };

/// An input, weight or output in a model's signature.
typedef struct disc_parameter {
  /// May be empty.
  const char *name;
  disc_type type;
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
  /// The whole file.
  size_t size;
  const void *data;
} disc_artifact_info;

/// Maps a `.disc` file. While in use it may be removed or replaced by a rename,
/// but not written to.
disc_status disc_artifact_load_file(const char *path, disc_artifact **artifact);

/// Loads a copy of the bytes of a `.disc` file.
disc_status disc_artifact_load_memory(const void *data, size_t size,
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
  /// A driver's name and perhaps an ordinal, as in "cpu:0". By default, "cpu".
  const char *device;
  /// The most threads that a call uses. By default, one per usable core.
  int threads;
  /// Those that the model does not name are ignored.
  size_t weight_count;
  const disc_weight *weights;
  /// A safetensors file, for the weights that `weights` lacks.
  const char *weights_path;
} disc_context_options;

typedef struct disc_context_info {
  /// The artifact's target that runs.
  const disc_target *target;
  int threads;
} disc_context_info;

/// Loads the artifact's native code, which takes the same trust as loading a
/// library. `options` may be NULL. Nothing in it is needed afterwards.
disc_status disc_context_create(const disc_artifact *artifact,
                                const disc_context_options *options,
                                disc_context **context);

/// The result lasts as long as the context.
const disc_context_info *disc_context_get_info(const disc_context *context);

/// Runs the model. The caller releases the `owner` of each output, whose data
/// is aligned to 64 bytes. On failure, `outputs` is left as it was. Any number
/// of threads may call one context at once.
disc_status disc_context_call(disc_context *context, const disc_tensor *inputs,
                              size_t input_count, disc_tensor *outputs,
                              size_t output_count);

/// No call may be in progress. NULL is allowed.
void disc_context_release(disc_context *context);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif // DISC_RUNTIME_H
