#include "support/Error.h"

#include <optional>

namespace disc {

// Copying a runtime_error shares its message, and so cannot fail.
static thread_local std::optional<std::runtime_error> lastError;

const char *getLastError() noexcept {
  return lastError ? lastError->what() : "";
}

disc_status recordCurrentException() noexcept {
  static const std::runtime_error outOfMemory("out of memory");
  try {
    try {
      throw;
    } catch (const Error &error) {
      lastError = error;
      return error.getStatus();
    } catch (const std::bad_alloc &) {
      throw;
    } catch (const std::exception &error) {
      lastError.emplace(error.what());
      return DISC_INTERNAL_ERROR;
    }
  } catch (...) {
    lastError = outOfMemory;
    return DISC_OUT_OF_MEMORY;
  }
}

} // namespace disc
