// Errors travel as exceptions inside a library, and leave it as a status.

#ifndef DISC_SUPPORT_ERROR_H
#define DISC_SUPPORT_ERROR_H

#include "disc/abi/status.h"

#include <locale>
#include <sstream>
#include <stdexcept>
#include <string>

namespace disc {

template <typename... Parts>
std::string concat(const Parts &...parts) {
  std::ostringstream text;
  text.imbue(std::locale::classic());
  (text << ... << parts);
  return text.str();
}

/// Gives "1 input" or "2 inputs".
inline std::string pluralize(size_t count, const char *noun) {
  return concat(count, " ", noun, count == 1 ? "" : "s");
}

class Error : public std::runtime_error {
public:
  template <typename... Parts>
  explicit Error(disc_status status, const Parts &...message)
      : std::runtime_error(concat(message...)), status(status) {}

  disc_status getStatus() const { return status; }

private:
  disc_status status;
};

/// Gives the message of the last error that `guard` caught on this thread.
const char *getLastError() noexcept;

/// Records the exception that is being handled, and gives its status.
disc_status recordCurrentException() noexcept;

/// Runs `body` at a C boundary.
template <typename Body>
disc_status guard(Body &&body) noexcept {
  try {
    body();
    return DISC_OK;
  } catch (...) {
    return recordCurrentException();
  }
}

} // namespace disc

#endif // DISC_SUPPORT_ERROR_H
