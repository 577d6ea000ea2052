// What an object file from `disc-compile --emit=object` exports.
//
// Structs here only grow at the end, so that an old object runs on a new
// runtime. Each starts with its size, which says what fields it has.

#ifndef DISC_ABI_LINKED_H
#define DISC_ABI_LINKED_H

#include "disc/abi/ral.h"

/// The one symbol of the object is the model's name, followed by this.
#define DISC_LINKED_SYMBOL_SUFFIX "_model"

/// Changes only when a field changes.
enum { DISC_LINKED_VERSION = 1 };

/// The code of one target that the host runs.
typedef struct disc_linked_target {
  uint64_t size;
  /// What a loaded model exports as DISC_RAL_MAIN_SYMBOL.
  disc_ral_entry entry;
  /// Likewise DISC_RAL_INIT_SYMBOL, or null.
  disc_ral_entry initializer;
  /// One for each of the manifest's kernel names, or null if the kernels are a
  /// binary for a device.
  const disc_cpu_kernel *kernels;
} disc_linked_target;

struct disc_linked_model {
  uint32_t version;
  uint32_t size;
  /// For messages.
  const char *name;
  /// A `.disc` file, aligned to DISC_ARTIFACT_ALIGNMENT, whose blobs are empty
  /// where `targets` has the code.
  const void *image;
  uint64_t image_size;
  /// In the order of the manifest.
  uint64_t target_count;
  const disc_linked_target *const *targets;
};

#endif // DISC_ABI_LINKED_H
