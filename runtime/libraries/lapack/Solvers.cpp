// Triangular and tridiagonal systems of equations.

#include "libraries/lapack/Batch.h"
#include "libraries/lapack/Functions.h"
#include "libraries/lapack/Routines.h"

#include <vector>

namespace disc::library {

static CBLAS_TRANSPOSE getTranspose(char letter) {
  if (letter == 'N')
    return CblasNoTrans;
  return letter == 'T' ? CblasTrans : CblasConjTrans;
}

void trsm(const Call &call) {
  withElementType(call, [&]<typename T>(T) {
    Batch batch(call, 2, 1, /*leader=*/1);
    auto side = call.getLetter("side", "LR") == 'L' ? CblasLeft : CblasRight;
    auto uplo = call.getLetter("uplo", "LU") == 'L' ? CblasLower : CblasUpper;
    auto diag = call.getLetter("diag", "NU") == 'U' ? CblasUnit : CblasNonUnit;
    CBLAS_TRANSPOSE transpose = getTranspose(call.getLetter("trans_x", "NTC"));
    int32_t m = batch.rows, n = batch.columns, k = side == CblasLeft ? m : n;
    auto a = batch.read<T>(0, {k, k});
    auto b = batch.read<T>(1, {n, m});
    auto x = batch.write<T>(0, {n, m});
    auto solve = pick<T>(scipy_cblas_strsm, scipy_cblas_dtrsm,
                         scipy_cblas_ctrsm, scipy_cblas_ztrsm);
    const T one = 1;
    batch.forEach(k, [&](int64_t i) {
      solve(CblasColMajor, side, uplo, transpose, diag, m, n,
            pick<T>(one, one, &one, &one), a[i], std::max(k, 1), x.assign(i, b),
            batch.stride);
    });
  });
}

/// Solves in place. Each diagonal has an element for each row, so the first of
/// `lower` and the last of `upper` lie outside the matrix.
template <typename T>
static int32_t solveTridiagonal(const Batch &batch, T *lower, T *diagonal,
                                T *upper, T *b) {
  // Without a column, LAPACK would still touch the first.
  if (batch.rows == 0 || batch.columns == 0)
    return 0;
  return DISC_LAPACK(T, gtsv, gtsv, batch.rows, batch.columns, lower + 1,
                     diagonal, upper, b, batch.stride);
}

constexpr double kTridiagonalPasses = 30;

void gtsv(const Call &call) {
  withElementType(call, [&]<typename T>(T) {
    Batch batch(call, 4, 5, /*leader=*/3);
    int32_t m = batch.rows, n = batch.columns;
    Items<const T> in[] = {batch.read<T>(0, {m}), batch.read<T>(1, {m}),
                           batch.read<T>(2, {m}), batch.read<T>(3, {n, m})};
    Items<T> out[] = {batch.write<T>(0, {m}), batch.write<T>(1, {m}),
                      batch.write<T>(2, {m}), batch.write<T>(3, {n, m})};
    auto info = batch.write<int32_t>(4, {});
    batch.forEach(kTridiagonalPasses, [&](int64_t i) {
      auto copy = [&](size_t k) { return out[k].assign(i, in[k]); };
      *info[i] = solveTridiagonal(batch, copy(0), copy(1), copy(2), copy(3));
    });
  });
}

void gtsv2(const Call &call) {
  withElementType(call, [&]<typename T>(T) {
    Batch batch(call, 4, 1, /*leader=*/3);
    int32_t m = batch.rows, n = batch.columns;
    Items<const T> in[] = {batch.read<T>(0, {m}), batch.read<T>(1, {m}),
                           batch.read<T>(2, {m}), batch.read<T>(3, {n, m})};
    auto x = batch.write<T>(0, {n, m});
    batch.forEach(kTridiagonalPasses, [&](int64_t i) {
      auto copy = [&](size_t k) { return std::vector(in[k][i], in[k][i + 1]); };
      if (solveTridiagonal(batch, copy(0).data(), copy(1).data(),
                           copy(2).data(), x.assign(i, in[3])) != 0)
        x.fill(i, getNan<T>());
    });
  });
}

} // namespace disc::library
