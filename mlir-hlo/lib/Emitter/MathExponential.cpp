// Exponentials, logarithms, and the functions that are made of them.

#include "MathCoefficients.h"
#include "MathWide.h"
#include "SpecialCoefficients.h"
#include "mlir-hlo/Emitter/Math.h"
#include "mlir/Dialect/Arith/IR/Arith.h"

#include <cmath>
#include <numbers>

namespace mlir::hlo {

using std::numbers::ln2;
using std::numbers::log2e;

/// Adding this to a small n rounds it to an integer, and leaves the biased
/// exponent of 2^n in the lowest bits of the sum.
static double getShifter(Number like) {
  return std::ldexp(1.5, like.getFractionBits()) + like.getBias();
}

/// 2^n from n + shifter. That is 0 just below the normal range, and infinity
/// just above it.
static Number exp2OfShifted(Number shifted) {
  return shifted.withBits(shifted.toBits() << shifted.getFractionBits());
}

static Number exp2OfInteger(Number n) {
  return exp2OfShifted(n + getShifter(n));
}

/// x - n ln 2. The first product is exact, so it need not be fused.
static Number subtractLn2s(Number x, Number n) {
  for (double part : x.lookUp(kLn2))
    x = fma(n, -part, x);
  return x;
}

/// expm1(r) for |r| <= ln(2) / 2.
static Number expm1NearZero(Number r) {
  return fma(r * r, polynomial(r, kExpm1), r);
}

// exp(x) = 2^n exp(r). Rounding n down puts exp(r) in [1, 2), so 2^n leaves the
// normal range just when the result does, and neither needs a test.
Number exp(Number x) {
  x = clamp(x, (0.5 - x.getBias()) * ln2, (1.5 + x.getBias()) * ln2);
  // With log2e itself, the last f64 whose result is finite would get n = 1024.
  Number n = floor(x * std::nextafter(log2e, 0.0));
  Number r = subtractLn2s(x, n);
  return fma(polynomial(r, kExp), r, 1) * exp2OfInteger(n);
}

// expm1(x) = 2^n expm1(r) + (2^n - 1), halved so that 2^n cannot overflow.
Number expm1(Number x) {
  int digits = x.getFractionBits() + 1;
  Number bounded = clamp(x, -digits, (1.25 + x.getBias()) * ln2);
  Number n = roundEven(bounded * log2e);
  Number scale = exp2OfInteger(n - 1);
  Number half =
      fma(scale, expm1NearZero(subtractLn2s(bounded, n)), scale - 0.5);
  return select(abs(x) < std::ldexp(1.0, -digits), x, half + half);
}

// With x = h + n ln(2)/2 and t = tanh(h), the addition theorem gives
//   tanh(x) = ((1 + 2^n) t - (1 - 2^n)) / ((1 + 2^n) - (1 - 2^n) t).
// One part of ln 2 is enough, since tanh is flat where n is large.
Number tanh(Number x) {
  x = clamp(x, -20, 20);
  Number shifted = fma(x, 2 * log2e, getShifter(x));
  Number h = fma(shifted - getShifter(x), -ln2 / 2, x);
  Number square = h * h;
  Number t = h * fma(polynomial(square, kTanh), square, 1);
  Number scale = exp2OfShifted(shifted);
  Number sum = 1 + scale, difference = 1 - scale;
  return fma(sum, t, -difference) / fma(-difference, t, sum);
}

/// The cubic with slope 1 at 0 that levels off at `top`, at 2/3 of `top`.
static Number flatten(Number y, double top) {
  // Adding +0 keeps the sign of a zero y.
  return fma(y, fma(y * y, -1 / (3 * top * top), 0), y);
}

// A polynomial cannot follow the flat tail of erf, but two cubics make that
// tail out of a gentle curve and damp its rounding errors. No division is
// needed.
Number erf(Number x) {
  double limit = x.lookUp(kErfLimit).front();
  x = clamp(x, -limit, limit);
  return flatten(flatten(x * polynomial(x * x, kErf), 2.25), 1.5);
}

namespace {
/// 2^exponent (1 + fraction), where 1 + fraction is in [sqrt(1/2), sqrt(2)).
struct Factors {
  Number exponent, fraction;
};
} // namespace

/// Factors a positive normal number.
static Factors factor(Number x) {
  int shift = x.getFractionBits();
  Number low = x.constant(std::sqrt(0.5)).toBits();
  Number exponent = apply<arith::ShRSIOp>(x.toBits() - low, shift);
  Number mantissa = x.withBits(x.toBits() - (exponent << shift));
  // Few CPUs convert vectors of i64.
  Number narrow =
      x.getWidth() == 32
          ? exponent
          : exponent.cast<arith::TruncIOp>(x.getBuilder().getI32Type());
  return {narrow.cast<arith::SIToFPOp>(x.getElementType()), mantissa - 1};
}

/// log(x) + correction, for a positive normal x.
/// log(1 + f) = 2 atanh(s), where s = f / (2 + f) and so 2s = f - sf.
static Number logOfNormal(Number x, std::optional<Number> correction = {}) {
  auto [exponent, f] = factor(x);
  Number s = f / (2 + f);
  Number square = s * s;
  Number tail = fma(polynomial(square, kAtanh), square + square, -f);
  Number sum = correction ? f + fma(s, tail, *correction) : fma(s, tail, f);
  for (double part : llvm::reverse(x.lookUp(kLn2)))
    sum = fma(exponent, part, sum);
  return sum;
}

/// `usual` for a positive normal x, and log(x) for any other.
static Number withLogEdges(Number x, Number usual) {
  Number result = select(x < 0, NAN, select(x < INFINITY, usual, x));
  return select(flushesToZero(x), -INFINITY, result);
}

Number log(Number x) { return withLogEdges(x, logOfNormal(x)); }

// log(sum + lost) is log(sum) + lost / sum, as the part lost to rounding is
// tiny.
Number log1p(Number x) {
  Number sum = 1 + x;
  Number lost = x - (sum - 1);
  return select(sum == 1, x, withLogEdges(sum, logOfNormal(sum, lost / sum)));
}

Wide wideLog(Number x) {
  auto [exponent, f] = factor(x);
  Number reciprocal = 1 / (2 + f);
  Number quotient = f * reciprocal;
  Number residual = cancellingFma(-quotient, f, fma(quotient, -2, f));
  Wide s = {quotient, residual * reciprocal};
  Wide square = s * s;
  Wide third = wideConstant(x, x.lookUp(kThird));
  Wide series = third + square.high * polynomial(square.high, kAtanhTail);
  Wide atanh = s + s * square * series;
  return wideConstant(x, x.lookUp(kLn2)) * exponent +
         Wide{atanh.high * 2, atanh.low * 2};
}

Wide preciseLog(Wide x) {
  auto [exponent, f] = factor(x.high);
  Wide s = widen(f) / exactSum(f, f.constant(2));
  Wide fraction = evaluatePreciseFit(s * s, kPreciseAtanh) * s + x.low / x.high;
  return wideConstant(f, f.lookUp(kPreciseLn2)) * exponent + fraction;
}

Number wideExp(Wide x) {
  double limit = 1.5 * x.high.getBias() * ln2;
  Number high = clamp(x.high, -limit, limit);
  Number n = roundEven(high * log2e);
  Number r = subtractLn2s(high, n) + select(high == x.high, x.low, 0);
  Number half = floor(n * 0.5);
  return (1 + expm1NearZero(r)) * exp2OfInteger(half) * exp2OfInteger(n - half);
}

Number pow(Number x, Number y) {
  Number base = abs(x);
  Number isNormal = isFinite(x) & ~flushesToZero(x);
  Wide logarithm = wideLog(base);
  logarithm.high = withLogEdges(base, logarithm.high);
  Number magnitude = select(base == 1, 1, wideExp(logarithm * y));

  Number isInteger = trunc(y) == y;
  Number isOdd = isInteger & (trunc(y * 0.5) != y * 0.5);
  Number result = select(isOdd, copySign(magnitude, x), magnitude);
  Number isUndefined = (x < 0) & ~isInteger & isNormal;
  return select(y == 0, 1, select(isUndefined, NAN, result));
}

// One step of Newton's method repairs what the logarithm lost.
Number cbrt(Number x) {
  Number magnitude = abs(x);
  Number guess = exp(logOfNormal(magnitude) * (1.0 / 3));
  Number root = fma(magnitude / (guess * guess) - guess, 1.0 / 3, guess);
  return copySign(
      select(flushesToZero(x), 0, select(isFinite(x), root, magnitude)), x);
}

} // namespace mlir::hlo
