// Picks LAPACK's routines by their element type.

#ifndef DISC_LIBRARIES_LAPACK_ROUTINES_H
#define DISC_LIBRARIES_LAPACK_ROUTINES_H

#include "libraries/support/Call.h"

#include <limits>
#include <tuple>

#define lapack_complex_float std::complex<float>   // NOLINT: LAPACKE's name.
#define lapack_complex_double std::complex<double> // NOLINT: LAPACKE's name.
#include <cblas.h>
#include <lapacke.h>

namespace disc::library {

template <typename T>
using RealOf = decltype(std::real(T()));

template <typename T>
constexpr bool kIsComplex = !std::is_floating_point_v<T>;

template <typename T>
constexpr T getNan() {
  constexpr RealOf<T> nan = std::numeric_limits<RealOf<T>>::quiet_NaN();
  if constexpr (kIsComplex<T>)
    return {nan, nan};
  else
    return nan;
}

/// Takes the routines for s, d, c and z.
template <typename T, typename... Routines>
constexpr auto pick(Routines... routines) {
  return std::get<2 * kIsComplex<T> + std::is_same_v<RealOf<T>, double>>(
      std::tuple(routines...));
}

/// Calls `body` with a number of the type of input 0.
template <typename Body>
void withElementType(const Call &call, Body body) {
  switch (call.getInput(0).type) {
  case DISC_F32:
    return body(0.0F);
  case DISC_F64:
    return body(0.0);
  case DISC_COMPLEX_F32:
    return body(std::complex<float>());
  case DISC_COMPLEX_F64:
    return body(std::complex<double>());
  default:
    refuse("input 0 must hold f32, f64 or complex numbers");
  }
}

/// Gives LAPACK's `info`, unless that says that the routine could not start.
inline int32_t checkInfo(lapack_int info) {
  if (info == LAPACK_WORK_MEMORY_ERROR)
    throw std::bad_alloc();
  if (info < 0)
    throw Error(DISC_INTERNAL_ERROR, "LAPACK refused its argument ", -info);
  return info;
}

} // namespace disc::library

/// Calls the routine for `T` on column-major matrices, and gives its `info`.
#define DISC_LAPACK(T, real, complex, ...)                                     \
  checkInfo(pick<T>(scipy_LAPACKE_s##real, scipy_LAPACKE_d##real,              \
                    scipy_LAPACKE_c##complex,                                  \
                    scipy_LAPACKE_z##complex)(LAPACK_COL_MAJOR, __VA_ARGS__))

#endif // DISC_LIBRARIES_LAPACK_ROUTINES_H
