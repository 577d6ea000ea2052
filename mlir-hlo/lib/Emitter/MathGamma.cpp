// The logarithm of the gamma function, its derivatives, and Hurwitz's zeta.
//
// All have zeros at negative arguments. At the float nearest to one, the terms
// cancel in about as many digits as a float has, so there each is computed to
// twice that many.

#include "MathCoefficients.h"
#include "MathWide.h"
#include "SpecialCoefficients.h"
#include "mlir-hlo/Emitter/Math.h"

#include <cmath>
#include <functional>

namespace mlir::hlo {

static Number isInteger(Number x) { return floor(x) == x; }
static Number isEven(Number x) { return isInteger(x * 0.5); }

/// Whether `x` is 0, -1, -2 and so on.
static Number isPole(Number x) {
  return flushesToZero(x) | ((x < 0) & isInteger(x));
}

/// Nearer to 0, the pole there is all that counts, and reflecting would
/// underflow.
static Number needsReflection(Number x) {
  return x < -std::ldexp(0.25, -x.getFractionBits());
}

//===----------------------------------------------------------------------===//
// Sums of (a + k)^-s
//===----------------------------------------------------------------------===//

/// term(count - 1) + ... + term(0), in a loop.
static Wide sumTerms(Number count, function_ref<Wide(Number)> term) {
  Number zero = count.constant(0);
  Numbers end = repeatWhile(
      {count, zero, zero}, [](ArrayRef<Number> state) { return state[0] > 0; },
      [&](ArrayRef<Number> state) -> Numbers {
        Number k = state[0] - 1;
        Wide sum = Wide{state[1], state[2]} + term(k);
        return {k, sum.high, sum.low};
      });
  return {end[1], end[2]};
}

/// How many terms to sum before the formula below is good to a float's digits,
/// and to twice as many.
static Number getHeadLength(Number like) {
  return like.constant(like.getWidth() == 32 ? 6 : 12);
}
static Number getPreciseHeadLength(Number like) {
  return like.constant(like.getWidth() == 32 ? 12 : 30);
}

/// What the sum over all k has beyond its integral, divided by a^(1 - s). This
/// is the formula of Euler and Maclaurin, which needs an `a` that is not small.
static Wide getExcess(Number s, Wide a) {
  ArrayRef<double> coefficients = s.lookUp(kBernoulli);
  Wide inverse = widen(s.constant(1)) / a;
  Wide sum = wideConstant(s, coefficients.take_back(2));
  for (size_t n = coefficients.size() - 2; n > 0; n -= 2)
    sum = sum * (inverse * (s + (n - 1))) * (inverse * (s + n)) +
          wideConstant(s, coefficients.drop_front(n - 2));
  return (sum * (inverse * s) + s.constant(0.5)) * inverse;
}

/// The sum over all k, divided by a^(1 - s).
static Wide getTailFactor(Number s, Wide a) {
  // The series overflows only where the tail is nothing beside the head.
  s = atMost(s, a.high * 4);
  return widen(s.constant(1)) / exactSum(s, s.constant(-1)) + getExcess(s, a);
}

//===----------------------------------------------------------------------===//
// lgamma and digamma
//===----------------------------------------------------------------------===//

// Below 5/2, gamma(x + 1) = x gamma(x) leads to a fit around the zero at 2.
// From there on it is Stirling's formula, with a fitted remainder.
static Wide lgammaOfPositive(Number x) {
  Number nearest = roundEven(x);
  Number r = x - nearest;
  Wide skipped = select(nearest == 0, exactProduct(x, x) + x,
                        widen(select(nearest == 2, 1, x)));
  Wide logarithm = normalize(wideLog(skipped));
  Wide small = evaluateFit(r, kLgamma) * r - logarithm;

  Number inverse = 1 / x;
  Wide large = exactSum(x, x.constant(-0.5)) * (logarithm + x.constant(-1)) +
               evaluateFit(inverse, kStirling);
  return select(nearest <= 2, small, large);
}

// gamma(x) gamma(-x) = -pi / (x sin(pi x)).
static Number reflectLgamma(Number x, Wide ofSize) {
  Number r = abs(x - roundEven(x));
  return narrow(-wideLog(evaluateFit(r * r, kSinc) * r * -x) - ofSize);
}

// 1 / gamma(x) = x (x + 1) ... (r + 1) / gamma(r + 2), and below -2 each of
// those factors is exact.
static Number lgammaByProduct(Number x) {
  Number r = x - roundEven(x);
  Wide first = evaluatePreciseFit(widen(r), kInverseGamma);
  Numbers end = repeatWhile(
      {x, first.high, first.low},
      [&](ArrayRef<Number> state) { return state[0] <= r + 1; },
      [](ArrayRef<Number> state) -> Numbers {
        Wide product = normalize(Wide{state[1], state[2]} * state[0]);
        return {state[0] + 1, product.high, product.low};
      });
  return narrow(-wideLog(abs(Wide{end[1], end[2]})));
}

Number lgamma(Number x) {
  Wide positive = lgammaOfPositive(abs(x));
  Numbers result = selectRarely(
      needsReflection(x),
      [&]() -> Numbers { return {reflectLgamma(x, positive)}; },
      narrow(positive));
  // Further out, the zeros are nearer to the poles than any float is.
  result = selectRarely(
      (x < -2) & (x > -20),
      [&]() -> Numbers { return {lgammaByProduct(clamp(x, -20, -2))}; },
      result);
  return select(isPole(x) | (x == INFINITY), INFINITY, result[0]);
}

/// digamma(x) for x >= 1.
static Wide digammaFromOne(Wide x) {
  // Its zero is factored out, so that the error is small beside it too.
  Wide fromZero =
      normalize(x - wideConstant(x.high, x.high.lookUp(kDigammaZero)));
  Wide small = evaluateFit(x.high, kDigamma) * fromZero;
  Number inverse = 1 / x.high;
  Wide large = wideLog(x) - evaluateFit(inverse, kDigammaTail) * inverse;
  return select(x.high < 2, small, large);
}

// digamma(x) = digamma(1 - x) - pi cot(pi x).
static Number reflectDigamma(Number x) {
  Number one = x.constant(1), count = getPreciseHeadLength(x);
  Wide head = sumTerms(
      count, [&](Number k) { return widen(one) / exactSum(k + 1, -x); });
  Wide a = exactSum(count + 1, -x);
  Wide mirrored = normalize(preciseLog(a) - (head + getExcess(one, a)));

  auto sinPiOverPi = [](Number r) {
    return normalize(evaluatePreciseFit(exactProduct(r, r), kPreciseSinc) * r);
  };
  Number r = x - roundEven(x);
  Wide cosine = sinPiOverPi(0.5 - abs(r)) * wideConstant(x, x.lookUp(kPi));
  return narrow(mirrored - normalize(cosine) / sinPiOverPi(r));
}

// digamma(x) = digamma(1 + x) - 1/x.
Number digamma(Number x) {
  Wide shifted =
      digammaFromOne(select(x < 1, exactSum(abs(x), x.constant(1)), widen(x)));
  Numbers result = selectRarely(
      needsReflection(x), [&]() -> Numbers { return {reflectDigamma(x)}; },
      narrow(select(x < 1, shifted + -1 / x, shifted)));
  return select(isPole(x), NAN, select(x == INFINITY, x, result[0]));
}

//===----------------------------------------------------------------------===//
// zeta and polygamma
//===----------------------------------------------------------------------===//

/// From here on every term is 0, 1 or infinite.
constexpr double kLargestOrder = 1e30;

/// exp(logScale) zeta(s, q), for a positive q. The scale goes into the exponent
/// of each term, since alone it might overflow.
static Number zetaOfPositive(Number s, Wide q, Wide logScale) {
  // Terms can underflow where their sum does not, so small ones are lifted.
  Number zero = s.constant(0);
  int lift = (s.getBias() + 1) / 2;
  Number isSmall = s * wideLog(q.high).high > logScale.high;
  logScale = normalize(logScale + wideConstant(s, s.lookUp(kLn2)) *
                                      select(isSmall, lift, zero));
  auto power = [&](Wide base, Wide exponent) {
    return wideExp(normalize(wideLog(base)) * exponent + logScale);
  };
  Number count = getHeadLength(s);
  Wide head =
      sumTerms(count, [&](Number k) { return widen(power(q + k, widen(-s))); });
  Wide a = q + count;
  Number first = power(a, exactSum(s.constant(1), -s));
  Number sum = narrow(head + getTailFactor(s, a) * first);
  return select(isSmall, sum * std::ldexp(1.0, -lift), sum);
}

/// x^n for a whole n, by squaring with `multiply`, whose identity is `one`.
static Wide wholePower(Wide x, Number n, double one,
                       function_ref<Wide(Wide, Wide)> multiply) {
  Numbers end = repeatWhile(
      {n, x.high, x.low, n.constant(one), n.constant(0)},
      [](ArrayRef<Number> state) { return state[0] > 0; },
      [&](ArrayRef<Number> state) -> Numbers {
        Wide base = {state[1], state[2]}, product = {state[3], state[4]};
        Wide square = normalize(multiply(base, base));
        product = select(isEven(state[0]), product,
                         normalize(multiply(product, base)));
        return {floor(state[0] * 0.5), square.high, square.low, product.high,
                product.low};
      });
  return {end[3], end[4]};
}

/// unit^s zeta(s, q) for a whole s, to twice the digits of a float.
static Wide preciseZeta(Number s, Wide q, Wide unit) {
  auto term = [&](Number k) {
    return wholePower(unit / normalize(q + k), s, 1, std::multiplies());
  };
  Number count = getPreciseHeadLength(s);
  Wide a = normalize(q + count);
  return sumTerms(count, term) + term(count) * a * getTailFactor(s, a);
}

/// (x / y)^n - 1, with no loss where x and y are close.
static Wide powerOfRatioMinusOne(Wide x, Wide y, Number n) {
  return wholePower(normalize(x - y) / y, n, 0,
                    [](Wide a, Wide b) { return a * b + a + b; });
}

// With f the fraction of q, the terms are those of zeta(s, f), and the negative
// ones, whose sizes run from 1 - f to -q. All are taken relative to the largest
// that does not cancel, so that none overflows.
static Number zetaOfNegative(Number s, Number isOdd, Number q, Wide logScale) {
  Number one = q.constant(1);
  Wide above = exactSum(q, -floor(q)), below = widen(trunc(q) - q);
  Wide beyond = exactSum(one, -q);
  Number isBelowNearer = below.high < 0.5;
  Number isMirrored = isOdd & (below.high == 0.5);
  Wide nearer = select(isBelowNearer, below, above);
  Wide unit = select(isMirrored, beyond, nearer);

  Wide gap =
      powerOfRatioMinusOne(nearer, select(isBelowNearer, above, below), s);
  Wide nearestTwo =
      select(isOdd, select(isBelowNearer, gap, -gap), gap + q.constant(2));
  Wide others = sumTerms(q.constant(3), [&](Number k) {
    Wide start = select(k == 0, beyond, select(k == 1, below, above) + one);
    Wide part = normalize(preciseZeta(s, start, unit));
    part = select(k == select(isOdd, one, 0), -part, part);
    return select(isMirrored & (k > 0), widen(q.constant(0)), part);
  });
  Wide sum = normalize(nearestTwo + others);
  Wide logSize = wideLog(abs(sum)) + logScale - normalize(wideLog(unit)) * s;
  return copySign(wideExp(normalize(logSize)), sum.high);
}

/// exp(logScale) zeta(s, q). A large s may have lost its last digit to
/// rounding, so `isOdd` tells it.
static Number scaledZeta(Number s, Number isOdd, Number q, Wide logScale) {
  Numbers result = selectRarely(
      q < 0,
      [&]() -> Numbers {
        Number sum = zetaOfNegative(s, isOdd, q, logScale);
        return {select(isInteger(s), sum, NAN)};
      },
      zetaOfPositive(s, widen(q), logScale));
  Number atPole = select(isInteger(s) & ~isOdd, q.constant(INFINITY), NAN);
  return select(isPole(q), atPole,
                select(q == INFINITY, 0, select(isNan(q), q, result[0])));
}

Number zeta(Number s, Number q) {
  Number sum =
      scaledZeta(atMost(s, kLargestOrder), ~isEven(s), q, widen(s.constant(0)));
  return select(s == 1, INFINITY, select(s > 1, sum, NAN));
}

// For n > 0 it is (-1)^(n + 1) n! zeta(n + 1, x).
Number polygamma(Number n, Number x) {
  // Past the largest order, only x / n decides between 0 and infinity.
  Number s = atMost(n + 1, kLargestOrder);
  Number q = select((n > s) & (x > 1), atLeast(x * (s / n), 1), x);
  Number sum = scaledZeta(s, isEven(n), q, normalize(lgammaOfPositive(s)));
  Numbers result = selectRarely(
      n == 0, [&]() -> Numbers { return {digamma(x)}; },
      select(isEven(n), -sum, sum));
  return select((n >= 0) & isFinite(n) & isInteger(n), result[0], NAN);
}

} // namespace mlir::hlo
