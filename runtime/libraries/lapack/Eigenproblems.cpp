// Eigenvalues and singular values. These routines iterate until they converge,
// and some never would on a matrix that is not finite, so they are given none.

#include "libraries/lapack/Batch.h"
#include "libraries/lapack/Functions.h"
#include "libraries/lapack/Routines.h"

#include <vector>

namespace disc::library {

/// The `info` with which LAPACK itself refuses a NaN, where it looks for one.
constexpr int32_t kNotFinite = -4;

/// These routines take many short steps. Even a tiny matrix is worth a thread,
/// and only a large one is worth several.
static double countPasses(int32_t rows) { return 200.0 + rows; }

template <typename T>
static bool areFinite(const T *begin, const T *end) {
  return std::all_of(begin, end, [](T x) {
    return std::isfinite(std::real(x)) && std::isfinite(std::imag(x));
  });
}

template <typename T>
static bool isTriangleFinite(const T *a, int64_t n, char uplo) {
  for (int64_t column = 0; column < n; ++column, a += n)
    if (!(uplo == 'L' ? areFinite(a + column, a + n)
                      : areFinite(a, a + column + 1)))
      return false;
  return true;
}

/// Makes item `i` of each output NaN, and gives the `info` that says why.
template <typename... T>
static int32_t giveUp(int64_t i, const Items<T> &...outputs) {
  (outputs.fill(i, getNan<T>()), ...);
  return kNotFinite;
}

/// An output of matrices, or no items if the options do not ask for it.
template <typename T>
static Items<T> writeIf(bool isWanted, const Batch &batch, size_t output,
                        Batch::Extents extents) {
  return isWanted ? batch.write<T>(output, extents) : Items<T>{nullptr, 0};
}

void syevd(const Call &call) {
  withElementType(call, [&]<typename T>(T) {
    Batch batch(call, 1, 3);
    int32_t n = batch.rows;
    char mode = call.getLetter("mode", "NV");
    char uplo = call.getLetter("uplo", "LU");
    batch.checkWorkspace(mode == 'V' ? 2.0 * n * n : 0);
    auto a = batch.read<T>(0, {n, n});
    auto vectors = batch.write<T>(0, {n, n});
    auto values = batch.write<RealOf<T>>(1, {n});
    auto info = batch.write<int32_t>(2, {});
    batch.forEach(countPasses(n), [&](int64_t i) {
      *info[i] =
          isTriangleFinite(a[i], n, uplo)
              ? DISC_LAPACK(T, syevd, heevd, mode, uplo, n,
                            vectors.assign(i, a), batch.stride, values[i])
              : giveUp(i, vectors, values);
    });
  });
}

//===----------------------------------------------------------------------===//
// Singular values
//===----------------------------------------------------------------------===//

template <typename T>
static void setToIdentity(T *a, int64_t rows, int64_t columns) {
  for (int64_t column = 0; column < columns; ++column)
    for (int64_t row = 0; row < rows; ++row)
      *a++ = row == column ? 1 : 0;
}

template <typename T>
static void replaceByAdjoint(T *a, int64_t rows, int64_t columns) {
  std::vector<T> old(a, a + rows * columns);
  for (int64_t row = 0; row < rows; ++row)
    for (int64_t column = 0; column < columns; ++column) {
      T element = old[row + column * rows];
      *a++ = pick<T>(element, element, std::conj(element), std::conj(element));
    }
}

template <typename T>
static void decompose(const Call &call, bool givesV) {
  Batch batch(call, 1, 5);
  int32_t m = batch.rows, n = batch.columns, k = std::min(m, n);
  char mode = call.getLetter("mode", "ANS");
  int32_t uCount = mode == 'A' ? m : mode == 'S' ? k : 0;
  int32_t vCount = mode == 'A' ? n : mode == 'S' ? k : 0;
  if (mode == 'N')
    batch.checkWorkspace();
  else
    batch.checkWorkspace(k * (5.0 * k + kIsComplex<T> * 2.0 * std::max(m, n)));
  auto a = batch.read<T>(0, {n, m});
  auto scratch = batch.write<T>(0, {n, m});
  auto values = batch.write<RealOf<T>>(1, {k});
  auto u = writeIf<T>(mode != 'N', batch, 2, {uCount, m});
  auto v = givesV ? writeIf<T>(mode != 'N', batch, 3, {vCount, n})
                  : writeIf<T>(mode != 'N', batch, 3, {n, vCount});
  auto info = batch.write<int32_t>(4, {});
  batch.forEach(countPasses(k), [&](int64_t i) {
    // LAPACK leaves the vectors of an empty matrix unwritten.
    if (k == 0) {
      setToIdentity(u[i], m, uCount);
      setToIdentity(v[i], vCount, n);
    }
    *info[i] = areFinite(a[i], a[i + 1])
                   ? DISC_LAPACK(T, gesdd, gesdd, mode, m, n,
                                 scratch.assign(i, a), batch.stride, values[i],
                                 u[i], batch.stride, v[i], std::max(vCount, 1))
                   : giveUp(i, scratch, values, u, v);
    if (givesV)
      replaceByAdjoint(v[i], vCount, n);
  });
}

void gesdd(const Call &call) {
  withElementType(call, [&]<typename T>(T) { decompose<T>(call, false); });
}

void gesvdj(const Call &call) {
  withElementType(call, [&]<typename T>(T) { decompose<T>(call, true); });
}

//===----------------------------------------------------------------------===//
// General matrices
//===----------------------------------------------------------------------===//

/// The outputs that hold the eigenvalues of a general matrix.
template <typename T>
constexpr size_t kValueOutputs = kIsComplex<T> ? 1 : 2;

/// LAPACK holds a pair of conjugate vectors as two real columns, one for each
/// part. `imaginary` has the imaginary parts of the eigenvalues.
template <typename Real>
static void unpackVectors(const std::vector<Real> &packed,
                          const Real *imaginary, int64_t n,
                          std::complex<Real> *vectors) {
  for (int64_t at = 0; at < std::ssize(packed); at += n) {
    bool isPair = imaginary[at / n] != 0 && at + n < std::ssize(packed);
    for (int64_t k = at; k < at + n; ++k) {
      vectors[k] = {packed[k], isPair ? packed[k + n] : 0};
      if (isPair)
        vectors[k + n] = std::conj(vectors[k]);
    }
    at += isPair ? n : 0;
  }
}

void geev(const Call &call) {
  withElementType(call, [&]<typename T>(T) {
    using Complex = std::complex<RealOf<T>>;
    constexpr size_t next = kValueOutputs<T>;
    Batch batch(call, 1, next + 3);
    int32_t n = batch.rows, stride = batch.stride;
    char leftMode = call.getLetter("compute_left", "NV");
    char rightMode = call.getLetter("compute_right", "NV");
    auto a = batch.read<T>(0, {n, n});
    auto values = batch.write<T>(0, {n});
    auto imaginary = writeIf<T>(!kIsComplex<T>, batch, 1, {n});
    auto left = writeIf<Complex>(leftMode == 'V', batch, next, {n, n});
    auto right = writeIf<Complex>(rightMode == 'V', batch, next + 1, {n, n});
    auto info = batch.write<int32_t>(next + 2, {});
    auto solve = [&](int64_t i) {
      std::vector<T> scratch(a[i], a[i + 1]);
      if constexpr (kIsComplex<T>) {
        return DISC_LAPACK(T, geev, geev, leftMode, rightMode, n,
                           scratch.data(), stride, values[i], left[i], stride,
                           right[i], stride);
      } else {
        std::vector<T> packedLeft(left.size), packedRight(right.size);
        int32_t outcome =
            DISC_LAPACK(T, geev, geev, leftMode, rightMode, n, scratch.data(),
                        stride, values[i], imaginary[i], packedLeft.data(),
                        stride, packedRight.data(), stride);
        unpackVectors(packedLeft, imaginary[i], n, left[i]);
        unpackVectors(packedRight, imaginary[i], n, right[i]);
        return outcome;
      }
    };
    batch.forEach(countPasses(n), [&](int64_t i) {
      *info[i] = areFinite(a[i], a[i + 1])
                     ? solve(i)
                     : giveUp(i, values, imaginary, left, right);
    });
  });
}

void gees(const Call &call) {
  withElementType(call, [&]<typename T>(T) {
    constexpr size_t next = 2 + kValueOutputs<T>;
    Batch batch(call, 1, next + 2);
    int32_t n = batch.rows, stride = batch.stride;
    char mode = call.getLetter("mode", "NV");
    char sort = call.getLetter("sort", "N");
    auto a = batch.read<T>(0, {n, n});
    auto form = batch.write<T>(0, {n, n});
    auto vectors = writeIf<T>(mode == 'V', batch, 1, {n, n});
    auto values = batch.write<T>(2, {n});
    auto imaginary = writeIf<T>(!kIsComplex<T>, batch, 3, {n});
    auto selected = batch.write<int32_t>(next, {});
    auto info = batch.write<int32_t>(next + 1, {});
    batch.forEach(countPasses(n), [&](int64_t i) {
      *selected[i] = 0;
      if (!areFinite(a[i], a[i + 1]))
        *info[i] = giveUp(i, form, vectors, values, imaginary);
      else if constexpr (kIsComplex<T>)
        *info[i] = DISC_LAPACK(T, gees, gees, mode, sort, nullptr, n,
                               form.assign(i, a), stride, selected[i],
                               values[i], vectors[i], stride);
      else
        *info[i] = DISC_LAPACK(T, gees, gees, mode, sort, nullptr, n,
                               form.assign(i, a), stride, selected[i],
                               values[i], imaginary[i], vectors[i], stride);
    });
  });
}

} // namespace disc::library
