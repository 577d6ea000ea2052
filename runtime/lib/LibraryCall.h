// Calls of the functions in libraries, which `disc/abi/library.h` describes.

#ifndef DISC_LIB_LIBRARYCALL_H
#define DISC_LIB_LIBRARYCALL_H

#include "disc/abi/library.h"
#include "lib/Device.h"

#include <vector>

namespace disc {

/// A call as the manifest describes it.
struct CallSite {
  std::string library;
  std::string function;
  std::vector<disc_library_option> options;
  /// The inputs, then the outputs.
  std::vector<disc_parameter> tensors;
  size_t inputCount = 0;
};

/// A call whose function has been found.
class LibraryCall {
public:
  /// Loads the library. `site` must outlive this.
  explicit LibraryCall(const CallSite &site);

  /// Such as "lapack.cholesky".
  std::string getName() const { return site.library + "." + site.function; }

  /// Takes what RAL's `call` takes. `tensors` is room that the caller keeps, so
  /// that a warm call allocates nothing.
  void run(Stream &stream, const disc_ral_buffer *buffers, const int64_t *dims,
           std::vector<disc_tensor> &tensors) const;

private:
  const CallSite &site;
  const disc_library &library;
  const disc_library_function &function;
};

} // namespace disc

#endif // DISC_LIB_LIBRARYCALL_H
