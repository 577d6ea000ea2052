#include "OutputFile.h"

#include "support/Error.h"

#include <cstring>
#include <random>

namespace fs = std::filesystem;

namespace disc {

OutputFile::OutputFile(const fs::path &path) : path(path) {
  if (!fs::exists(path) || fs::is_regular_file(path)) {
    // Replace what a link points to, and keep the link.
    this->path = fs::weakly_canonical(path);
    temporary = this->path.parent_path() /
                concat(".disc-run-", std::random_device()(), ".tmp");
  }
  stream.open(temporary.empty() ? path : temporary, std::ios::binary);
  checkStream();
}

OutputFile::~OutputFile() {
  std::error_code ignored;
  fs::remove(temporary, ignored);
}

void OutputFile::close() {
  stream.close();
  checkStream();
}

void OutputFile::commit() {
  if (!temporary.empty())
    fs::rename(temporary, path);
}

void OutputFile::checkStream() const {
  if (!stream)
    throw Error(DISC_IO_ERROR, "cannot write '", path.string(),
                "': ", std::strerror(errno));
}

} // namespace disc
