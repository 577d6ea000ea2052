#ifndef DISC_TOOLS_DISC_RUN_OUTPUTFILE_H
#define DISC_TOOLS_DISC_RUN_OUTPUTFILE_H

#include <filesystem>
#include <fstream>

namespace disc {

/// A file that appears at its path only on `commit`. A device or a pipe cannot
/// be replaced, and is written directly.
class OutputFile {
public:
  explicit OutputFile(const std::filesystem::path &path);
  ~OutputFile();

  std::ostream &getStream() { return stream; }

  /// Throws if anything could not be written.
  void close();
  void commit();

private:
  void checkStream() const;

  std::filesystem::path path, temporary;
  std::ofstream stream;
};

} // namespace disc

#endif // DISC_TOOLS_DISC_RUN_OUTPUTFILE_H
