// Arithmetic in about twice the precision of a float, for the few steps where a
// function magnifies a rounding error.

#ifndef MLIR_HLO_LIB_EMITTER_MATHWIDE_H
#define MLIR_HLO_LIB_EMITTER_MATHWIDE_H

#include "mlir-hlo/Emitter/Number.h"

namespace mlir::hlo {

/// The sum high + low, where `low` is about as small as an ULP of `high`.
struct Wide {
  Number high, low;
};

/// The first two of `parts`, in the type of `like`.
inline Wide wideConstant(Number like, ArrayRef<double> parts) {
  return {like.constant(parts[0]), like.constant(parts[1])};
}

/// Knuth's two-sum.
inline Wide exactSum(Number x, Number y) {
  Number sum = x + y;
  Number fromY = sum - x;
  return {sum, (x - (sum - fromY)) + (y - fromY)};
}

/// Only `x` may be near the largest float.
inline Wide exactProduct(Number x, Number y) {
  Number product = x * y;
  return {product, cancellingFma(x, y, -product)};
}

inline Wide operator+(Wide x, Number y) {
  Wide sum = exactSum(x.high, y);
  return {sum.high, sum.low + x.low};
}

inline Wide operator+(Wide x, Wide y) {
  Wide sum = x + y.high;
  return {sum.high, sum.low + y.low};
}

inline Wide operator*(Wide x, Number y) {
  Wide product = exactProduct(x.high, y);
  return {product.high, fma(x.low, y, product.low)};
}

inline Wide operator*(Wide x, Wide y) {
  Wide product = x * y.high;
  return {product.high, fma(x.high, y.low, product.low)};
}

inline Wide operator-(Wide x) { return {-x.high, -x.low}; }
inline Wide operator-(Wide x, Wide y) { return x + -y; }

/// Both must be normalized. Only `y` may be near the largest float.
inline Wide operator/(Wide x, Wide y) {
  Number quotient = x.high / y.high;
  Number residual = cancellingFma(y.high, -quotient, x.high);
  return {quotient, (residual + fma(y.low, -quotient, x.low)) / y.high};
}

inline Wide select(Number condition, Wide x, Wide y) {
  return {select(condition, x.high, y.high), select(condition, x.low, y.low)};
}

inline Wide widen(Number x) { return {x, x.constant(0)}; }

/// The low part of an infinity is NaN.
inline Number narrow(Wide x) {
  return select(isFinite(x.high), x.high + x.low, x.high);
}

/// Makes `low` small again after a sum that cancelled.
inline Wide normalize(Wide x) { return exactSum(x.high, x.low); }

inline Wide abs(Wide x) { return select(x.high < 0, -x, x); }

/// A polynomial in the distance from a centre. `table` holds that centre, the
/// two parts of the value there, and then the other coefficients.
inline Wide evaluateFit(Number x, const Table &table) {
  ArrayRef<double> entries = x.lookUp(table);
  Number distance = x - entries.front();
  return normalize(
      wideConstant(x, entries.drop_front()) +
      exactProduct(distance, polynomial(distance, entries.drop_front(3))));
}

/// As above, but good to all the digits of a Wide. After the centre, `table`
/// holds two parts of each coefficient.
inline Wide evaluatePreciseFit(Wide x, const Table &table) {
  ArrayRef<double> entries = x.high.lookUp(table);
  Wide distance = normalize(x + x.high.constant(-entries.front()));
  Wide sum = wideConstant(x.high, entries.take_back(2));
  while ((entries = entries.drop_back(2)).size() > 1)
    sum = sum * distance + wideConstant(x.high, entries.take_back(2));
  return normalize(sum);
}

/// log(x) for a positive normal x, with a dozen bits to spare.
Wide wideLog(Number x);
inline Wide wideLog(Wide x) { return wideLog(x.high) + x.low / x.high; }

/// The same to all the digits of a Wide, unless x is near 1.
Wide preciseLog(Wide x);

/// exp(x) within 1 ULP, so that a power such as 2^3 comes out exact.
Number wideExp(Wide x);

} // namespace mlir::hlo

#endif // MLIR_HLO_LIB_EMITTER_MATHWIDE_H
