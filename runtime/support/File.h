#ifndef DISC_SUPPORT_FILE_H
#define DISC_SUPPORT_FILE_H

#include <string>
#include <string_view>
#include <utility>

namespace disc {

/// An open file descriptor.
class File {
public:
  static File openForReading(const std::string &path);

  /// Makes a file that has no path and lives in memory.
  static File createInMemory(const char *name, std::string_view contents);

  File(File &&other) noexcept
      : descriptor(std::exchange(other.descriptor, -1)) {}
  ~File();

  int getDescriptor() const { return descriptor; }

private:
  explicit File(int descriptor) : descriptor(descriptor) {}

  int descriptor;
};

/// A whole file, mapped read-only.
class MappedFile {
public:
  /// `name` is for messages.
  MappedFile(const File &file, const std::string &name);
  MappedFile(const MappedFile &) = delete;
  ~MappedFile();

  std::string_view getBytes() const { return {data, size}; }

  /// Gives back the pages that were read. They return if they are read again.
  void releasePages() const;

private:
  char *data = nullptr;
  size_t size = 0;
};

} // namespace disc

#endif // DISC_SUPPORT_FILE_H
