#ifndef DISC_TOOLS_DISC_RUN_NPYHEADER_H
#define DISC_TOOLS_DISC_RUN_NPYHEADER_H

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace disc {

/// What precedes the elements of a `.npy` file: a magic string, a version, a
/// length, and a Python dictionary such as
///
///   {'descr': '<f4', 'fortran_order': False, 'shape': (2, 3), }
struct NpyHeader {
  /// Removes the header from the front of `file`.
  static NpyHeader consume(std::string_view &file);

  std::string serialize() const;

  std::string descr;
  bool isFortranOrder = false;
  std::vector<int64_t> shape;
};

} // namespace disc

#endif // DISC_TOOLS_DISC_RUN_NPYHEADER_H
