// The math functions of every backend, on f32 and f64. Each is within 4 ULP,
// and may take a subnormal for zero. docs/numerics.md has the measured errors.

#ifndef MLIR_HLO_EMITTER_MATH_H
#define MLIR_HLO_EMITTER_MATH_H

#include "mlir-hlo/Emitter/Number.h"

namespace mlir::hlo {

Number exp(Number x);
Number expm1(Number x);
Number log(Number x);
Number log1p(Number x);
Number tanh(Number x);
Number erf(Number x);
Number pow(Number x, Number y);
Number cbrt(Number x);

Number sin(Number x);
Number cos(Number x);
Number tan(Number x);
Number atan2(Number y, Number x);

Number asin(Number x);
Number acos(Number x);
Number sinh(Number x);
Number cosh(Number x);
Number asinh(Number x);
Number acosh(Number x);
Number atanh(Number x);

Number erfc(Number x);
Number erfInv(Number x);
Number besselI1e(Number x);

Number lgamma(Number x);
Number digamma(Number x);
Number polygamma(Number n, Number x);
Number zeta(Number s, Number q);

/// These two are exact. `round` takes ties away from zero.
Number round(Number x);
Number fmod(Number x, Number y);

} // namespace mlir::hlo

#endif // MLIR_HLO_EMITTER_MATH_H
