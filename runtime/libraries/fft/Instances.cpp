// DUCC's templates take long to compile, so they have a file of their own.

#include <ducc0/fft/fftnd_impl.h>

namespace ducc0::detail_fft {

#define DISC_INSTANTIATE(Real)                                                 \
  template void c2c(const cfmav<std::complex<Real>> &,                         \
                    const vfmav<std::complex<Real>> &, const shape_t &, bool,  \
                    Real, size_t);                                             \
  template void r2c(const cfmav<Real> &, const vfmav<std::complex<Real>> &,    \
                    const shape_t &, bool, Real, size_t);                      \
  template void c2r(const cfmav<std::complex<Real>> &, const vfmav<Real> &,    \
                    const shape_t &, bool, Real, size_t);

DISC_INSTANTIATE(float)
DISC_INSTANTIATE(double)

} // namespace ducc0::detail_fft
