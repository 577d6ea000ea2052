// Factorizations that take a fixed number of steps.

#include "libraries/lapack/Batch.h"
#include "libraries/lapack/Functions.h"
#include "libraries/lapack/Routines.h"

#include <numeric>
#include <utility>

namespace disc::library {

void potrf(const Call &call) {
  withElementType(call, [&]<typename T>(T) {
    Batch batch(call, 1, 2);
    int32_t n = batch.rows;
    char uplo = call.getLetter("uplo", "LU");
    auto a = batch.read<T>(0, {n, n});
    auto factor = batch.write<T>(0, {n, n});
    auto info = batch.write<int32_t>(1, {});
    batch.forEach(n / 3.0, [&](int64_t i) {
      *info[i] = DISC_LAPACK(T, potrf, potrf, uplo, n, factor.assign(i, a),
                             batch.stride);
    });
  });
}

/// Copies one triangle of a matrix, and clears the other.
template <typename T>
static void copyTriangle(const T *from, T *to, int64_t n, char uplo) {
  for (int64_t column = 0; column < n; ++column, from += n, to += n) {
    int64_t begin = uplo == 'L' ? column : 0;
    int64_t end = uplo == 'L' ? n : column + 1;
    std::fill(to, to + begin, T());
    std::copy(from + begin, from + end, to + begin);
    std::fill(to + end, to + n, T());
  }
}

void cholesky(const Call &call) {
  withElementType(call, [&]<typename T>(T) {
    Batch batch(call, 1, 1);
    int32_t n = batch.rows;
    char uplo = call.getLetter("uplo", "LU");
    auto a = batch.read<T>(0, {n, n});
    auto factor = batch.write<T>(0, {n, n});
    batch.forEach(n / 3.0, [&](int64_t i) {
      copyTriangle(a[i], factor[i], n, uplo);
      int32_t info =
          DISC_LAPACK(T, potrf, potrf, uplo, n, factor[i], batch.stride);
      // OpenBLAS takes NaN for positive. It reaches the end of the diagonal.
      if (info != 0 ||
          (n > 0 && std::isnan(std::real(factor[i][factor.size - 1]))))
        factor.fill(i, getNan<T>());
    });
  });
}

void getrf(const Call &call) {
  withElementType(call, [&]<typename T>(T) {
    Batch batch(call, 1, 3);
    int32_t m = batch.rows, n = batch.columns, k = std::min(m, n);
    auto a = batch.read<T>(0, {n, m});
    auto factors = batch.write<T>(0, {n, m});
    auto pivots = batch.write<int32_t>(1, {k});
    auto info = batch.write<int32_t>(2, {});
    batch.forEach(k, [&](int64_t i) {
      *info[i] = DISC_LAPACK(T, getrf, getrf, m, n, factors.assign(i, a),
                             batch.stride, pivots[i]);
    });
  });
}

void pivotsToPermutation(const Call &call) {
  call.checkCounts(1, 1);
  Dims from = getDims(call.getInput(0)), to = getDims(call.getOutput(0));
  if (from.empty() || to.empty() || from.back() > to.back() ||
      !std::in_range<int32_t>(to.back()))
    refuse("it needs no more pivots than rows, and fewer than 2^31 of those");
  Dims batch = from.first(from.size() - 1);
  Items<const int32_t> pivots{call.read<int32_t>(0, batch, from.last(1)),
                              from.back()};
  Items<int32_t> rows{call.write<int32_t>(0, batch, to.last(1)), to.back()};
  for (int64_t i = 0, count = countElements(batch); i < count; ++i) {
    std::iota(rows[i], rows[i + 1], 0);
    for (int64_t row = 0; row < pivots.size; ++row)
      if (int32_t other = pivots[i][row]; other >= 0 && other < rows.size)
        std::swap(rows[i][row], rows[i][other]);
  }
}

/// Reflections have an overhead that makes even a tiny matrix worth a thread.
static double countPasses(int32_t reflections) {
  return 150 + 2.0 * reflections;
}

void geqrf(const Call &call) {
  withElementType(call, [&]<typename T>(T) {
    Batch batch(call, 1, 2);
    batch.checkWorkspace();
    int32_t m = batch.rows, n = batch.columns, k = std::min(m, n);
    auto a = batch.read<T>(0, {n, m});
    auto reflectors = batch.write<T>(0, {n, m});
    auto tau = batch.write<T>(1, {k});
    batch.forEach(countPasses(k), [&](int64_t i) {
      DISC_LAPACK(T, geqrf, geqrf, m, n, reflectors.assign(i, a), batch.stride,
                  tau[i]);
    });
  });
}

void orgqr(const Call &call) {
  withElementType(call, [&]<typename T>(T) {
    Batch batch(call, 2, 1);
    batch.checkWorkspace();
    int32_t m = batch.rows, n = batch.columns;
    Dims tauDims = getDims(call.getInput(1));
    int64_t k = tauDims.empty() ? 0 : tauDims.back();
    if (k > n || n > m)
      refuse("it needs reflectors <= columns <= rows, but got ", k, ", ", n,
             " and ", m);
    auto reflectors = batch.read<T>(0, {n, m});
    auto tau = batch.read<T>(1, {k});
    auto q = batch.write<T>(0, {n, m});
    batch.forEach(countPasses(n), [&](int64_t i) {
      DISC_LAPACK(T, orgqr, ungqr, m, n, static_cast<int32_t>(k),
                  q.assign(i, reflectors), batch.stride, tau[i]);
    });
  });
}

void sytrd(const Call &call) {
  withElementType(call, [&]<typename T>(T) {
    Batch batch(call, 1, 5);
    int32_t n = batch.rows, steps = std::max(n - 1, 0);
    char uplo = call.getLetter("uplo", "LU");
    auto a = batch.read<T>(0, {n, n});
    auto reflectors = batch.write<T>(0, {n, n});
    auto diagonal = batch.write<RealOf<T>>(1, {n});
    auto subdiagonal = batch.write<RealOf<T>>(2, {steps});
    auto tau = batch.write<T>(3, {steps});
    auto info = batch.write<int32_t>(4, {});
    batch.forEach(countPasses(n), [&](int64_t i) {
      *info[i] = DISC_LAPACK(T, sytrd, hetrd, uplo, n, reflectors.assign(i, a),
                             batch.stride, diagonal[i], subdiagonal[i], tau[i]);
    });
  });
}

void gehrd(const Call &call) {
  withElementType(call, [&]<typename T>(T) {
    Batch batch(call, 1, 3);
    int32_t n = batch.rows;
    int64_t low = call.getOption("low"), high = call.getOption("high");
    if (low < 1 || low > std::max(n, 1) || high < std::min<int64_t>(low, n) ||
        high > n)
      refuse("it needs 1 <= low <= high <= rows, but got ", low, ", ", high,
             " and ", n);
    auto a = batch.read<T>(0, {n, n});
    auto reflectors = batch.write<T>(0, {n, n});
    auto tau = batch.write<T>(1, {std::max(n - 1, 0)});
    auto info = batch.write<int32_t>(2, {});
    batch.forEach(countPasses(n), [&](int64_t i) {
      *info[i] = DISC_LAPACK(T, gehrd, gehrd, n, static_cast<int32_t>(low),
                             static_cast<int32_t>(high),
                             reflectors.assign(i, a), batch.stride, tau[i]);
    });
  });
}

} // namespace disc::library
