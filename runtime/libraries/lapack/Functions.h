// The functions of the library. Each takes a batch of column-major matrices, of
// f32, f64 or complex numbers. Options are LAPACK's letters, `info` is its i32
// for each item, and a name stands for its complex twin as well.

#ifndef DISC_LIBRARIES_LAPACK_FUNCTIONS_H
#define DISC_LIBRARIES_LAPACK_FUNCTIONS_H

#include "libraries/support/Call.h"

namespace disc::library {

// In Factorizations.cpp.

/// (a) -> (factor, info), with `uplo`.
void potrf(const Call &call);
/// (a) -> (factor), with `uplo`. The other triangle is zero, or all is NaN.
void cholesky(const Call &call);
/// (a) -> (factors, pivots from 1, info).
void getrf(const Call &call);
/// (pivots from 0) -> (permutation), all of i32.
void pivotsToPermutation(const Call &call);
/// (a) -> (reflectors, tau).
void geqrf(const Call &call);
/// (reflectors, tau) -> (q).
void orgqr(const Call &call);
/// (a) -> (reflectors, diagonal, subdiagonal, tau, info), with `uplo`.
void sytrd(const Call &call);
/// (a) -> (reflectors, tau, info), with the numbers `low` and `high`.
void gehrd(const Call &call);

// In Solvers.cpp.

/// (a, b) -> (x), with `side`, `uplo`, `trans_x` and `diag`.
void trsm(const Call &call);
/// (lower, diagonal, upper, b) -> (lower, diagonal, upper, x, info).
void gtsv(const Call &call);
/// (lower, diagonal, upper, b) -> (x), which is NaN for a singular matrix.
void gtsv2(const Call &call);

// In Eigenproblems.cpp. Vectors that the options do not ask for are not
// written. A matrix that is not finite gives NaNs, and an `info` other than 0.

/// (a) -> (vectors, values, info), with `mode` and `uplo`.
void syevd(const Call &call);
/// (a) -> (scratch, values, u, adjoint of v, info), with `mode`.
void gesdd(const Call &call);
/// Is `gesdd`, but gives v.
void gesvdj(const Call &call);
/// (a) -> (values, left, right, info), with `compute_left` and `compute_right`.
/// The values of a real matrix are two outputs, one for each part.
void geev(const Call &call);
/// (a) -> (form, vectors, values, selected, info), with `mode` and `sort`. The
/// values are as for `geev`.
void gees(const Call &call);

} // namespace disc::library

#endif // DISC_LIBRARIES_LAPACK_FUNCTIONS_H
