#ifndef DISC_LIBRARIES_LAPACK_BATCH_H
#define DISC_LIBRARIES_LAPACK_BATCH_H

#include "libraries/support/Call.h"

#include <algorithm>

namespace disc::library {

/// The matrices, vectors or scalars of a batch, one after another.
template <typename T>
struct Items {
  T *operator[](int64_t item) const { return data + item * size; }

  /// Gives a copy of an input's item, since LAPACK works in place.
  T *assign(int64_t item, const Items<const T> &from) const {
    std::copy_n(from[item], size, (*this)[item]);
    return (*this)[item];
  }
  void fill(int64_t item, T value) const {
    std::fill_n((*this)[item], size, value);
  }

  T *data;
  int64_t size;
};

/// A call whose tensors all start with the same batch dimensions. A matrix is
/// column-major, so its extents are the columns and then the rows.
class Batch {
public:
  using Extents = std::initializer_list<int64_t>;

  /// The input `leader` holds the matrices that `rows` and `columns` describe.
  Batch(const Call &call, size_t inputs, size_t outputs, size_t leader = 0);

  template <typename T>
  Items<const T> read(size_t input, Extents extents) const {
    return {call.read<T>(input, dims, extents), countElements(extents)};
  }
  template <typename T>
  Items<T> write(size_t output, Extents extents) const {
    return {call.write<T>(output, dims, extents), countElements(extents)};
  }

  /// Throws unless LAPACK can count the workspace of a blocked algorithm, with
  /// `more` elements.
  void checkWorkspace(double more = 0) const;

  /// Runs `body` on each item. One takes about `passes` operations for each
  /// element of the leader's matrix.
  void forEach(double passes, const std::function<void(int64_t)> &body) const;

  int32_t rows, columns;
  /// The distance between columns, which LAPACK wants to be positive.
  int32_t stride;

private:
  const Call &call;
  Dims dims;
  /// 0 if all outputs are empty, which a batch of any length can be.
  int64_t count = 0;
};

} // namespace disc::library

#endif // DISC_LIBRARIES_LAPACK_BATCH_H
