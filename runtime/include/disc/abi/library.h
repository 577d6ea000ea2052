// What the runtime asks of a library of functions that models call by name.
//
// A library is a shared library, `disc/libraries/NAME.so` beside the runtime,
// that exports `disc_get_library`. It is loaded with the first model that names
// it, and never unloaded. Many threads may call its functions at once.

#ifndef DISC_ABI_LIBRARY_H
#define DISC_ABI_LIBRARY_H

#include "disc/abi/ral.h"
#include "disc/runtime.h"

#ifdef __cplusplus
extern "C" {
#endif

#define DISC_LIBRARY_SYMBOL "disc_get_library"

/// Changes only when a function changes. `disc_library` and `disc_library_call`
/// may grow at the end.
enum { DISC_LIBRARY_VERSION = 1 };

typedef struct disc_library_option {
  const char *name;
  int64_t value;
} disc_library_option;

/// The arguments of a function, which last until it returns. The tensors are in
/// host memory, and an output overlaps no other. Types and extents are what the
/// program asked for, so the function must check them.
typedef struct disc_library_call {
  size_t input_count;
  const disc_tensor *inputs;
  size_t output_count;
  const disc_tensor *outputs;
  size_t option_count;
  const disc_library_option *options;

  /// The most threads that the function may use.
  int64_t threads;
  /// Spreads `items` over the context's threads, no fewer than `grain` at a
  /// time, and returns when all are done. Tasks may run one after another, so
  /// none may wait for another. A task may not call this.
  disc_status (*run_in_parallel)(const struct disc_library_call *,
                                 disc_host_task task, void *data, int64_t items,
                                 int64_t grain);
} disc_library_call;

typedef struct disc_library_function {
  const char *name;
  /// Writes all of each output that its options ask for, unless it fails.
  disc_status (*run)(const disc_library_call *);
} disc_library_function;

typedef struct disc_library {
  uint32_t version;
  /// `sizeof(disc_library)` as the library was built.
  uint32_t size;

  /// Says why this thread's last failing function failed.
  const char *(*last_error)(void);

  size_t function_count;
  const disc_library_function *functions;
} disc_library;

__attribute__((visibility("default"))) const disc_library *
disc_get_library(void);

#ifdef __cplusplus
}
#endif

#endif // DISC_ABI_LIBRARY_H
