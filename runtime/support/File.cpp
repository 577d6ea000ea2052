#include "support/File.h"

#include "support/Error.h"

#include <cerrno>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <system_error>
#include <unistd.h>

namespace disc {

static Error systemError(const char *action, std::string_view name) {
  int code = errno;
  return Error(DISC_IO_ERROR, "cannot ", action, " '", name,
               "': ", std::generic_category().message(code));
}

File File::openForReading(const std::string &path) {
  // Without O_NONBLOCK, opening a pipe would wait for a writer.
  File file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  if (file.descriptor < 0)
    throw systemError("open", path);
  return file;
}

File File::createInMemory(const char *name, std::string_view contents) {
  File file(memfd_create(name, MFD_CLOEXEC));
  if (file.descriptor < 0)
    throw systemError("create the memory file", name);
  while (!contents.empty()) {
    ssize_t written = write(file.descriptor, contents.data(), contents.size());
    if (written < 0)
      throw systemError("write the memory file", name);
    contents.remove_prefix(written);
  }
  return file;
}

File::~File() {
  if (descriptor >= 0)
    close(descriptor);
}

MappedFile::MappedFile(const File &file, const std::string &name) {
  struct stat status{};
  if (fstat(file.getDescriptor(), &status) != 0)
    throw systemError("read", name);
  if (!S_ISREG(status.st_mode))
    throw Error(DISC_IO_ERROR, "'", name, "' is not a regular file");
  size = status.st_size;
  if (size == 0)
    return;
  void *mapping =
      mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file.getDescriptor(), 0);
  if (mapping == MAP_FAILED)
    throw systemError("map", name);
  data = static_cast<char *>(mapping);
}

MappedFile::~MappedFile() {
  if (data)
    munmap(data, size);
}

void MappedFile::releasePages() const { madvise(data, size, MADV_DONTNEED); }

} // namespace disc
