// The arrays of other libraries than NumPy, which cross by DLPack.
//
// What is particular to a framework is in `disc/_kinds.py`.

#ifndef DISC_PYTHON_NATIVE_KINDS_H
#define DISC_PYTHON_NATIVE_KINDS_H

#include "DLPack.h"

namespace disc::python {

/// How the arrays of one type cross. See `Kind` in `disc/_kinds.py`.
class Kind {
public:
  /// Gives null for a value that is no DLPack producer. A kind lasts for good.
  static const Kind *of(nb::handle value);

  /// Gives a capsule, or else a value for NumPy to convert.
  nb::object exportArray(nb::handle array) const;

  /// Gives the stream after whose queued work an exported array is ready.
  void *getStream(dlpack::Device device) const;

  /// Makes an array of the same kind as `like` that takes over `output.owner`,
  /// and sets that to null.
  nb::object adopt(disc_tensor &output, nb::handle like) const;

  /// Whether the buffer protocol gives an array's own memory or fails.
  const bool hasBuffer;

private:
  explicit Kind(nb::handle description);

  nb::object exportByExchange(nb::handle array) const;

  nb::object exporter, adopter;
  nb::tuple lazyTests, lazyComplexTests;
  const dlpack::Exchange *exchange = nullptr;
};

} // namespace disc::python

#endif // DISC_PYTHON_NATIVE_KINDS_H
