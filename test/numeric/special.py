"""References for the special functions that NumPy lacks, on arrays of long doubles.

Those have too few digits near a zero at a negative argument, where mpmath takes over.
"""

from functools import cache

import mpmath
import numpy as np

mpmath.mp.prec = 200


def _to_long(x):
    if not abs(mpmath.mag(x)) < 2000:
        return np.longdouble(float(x))
    return np.longdouble(mpmath.nstr(x, 25))


def _long(values):
    return np.array([_to_long(x) for x in values], np.longdouble)


def _exact(values):
    """Of long doubles that are doubles too."""
    return np.array([mpmath.mpf(float(x)) for x in values], object)


PI, EULER = _long([+mpmath.pi, +mpmath.euler])
DIGAMMA_ZERO = mpmath.findroot(mpmath.digamma, 1.46)
_EVEN = range(2, 22, 2)


@cache
def _series(term, start, stop, step=1):
    return _long([term(mpmath.mpf(n)) for n in range(start, stop, step)])


def _polynomial(x, term, *orders):
    return np.polynomial.polynomial.polyval(x, _series(term, *orders))


def _erf_term(n):
    return (-1) ** n * 2 / mpmath.sqrt(mpmath.pi) / mpmath.factorial(n) / (2 * n + 1)


def _small_erf(x):
    return x * _polynomial(x * x, _erf_term, 0, 22)


def _erfc_fraction(x, depth):
    """Laplace's continued fraction. The square is split, so that its large part is exact."""
    fraction = x
    for n in range(depth, 0, -1):
        fraction = x + n / 2 / fraction
    high = x.astype(np.float32).astype(x.dtype)
    return np.exp(-high * high) * np.exp((high - x) * (high + x)) / fraction / np.sqrt(PI)


def erfc(x):
    size = abs(x)
    tail = np.piecewise(
        size,
        [size < 1, (size >= 1) & (size < 3), (size >= 3) & (size < 40), size >= 40],
        [
            lambda x: 1 - _small_erf(x),
            lambda x: _erfc_fraction(x, 400),
            lambda x: _erfc_fraction(x, 60),
            np.longdouble("1e-600"),
            np.nan,
        ],
    )
    return np.where(x < 0, 2 - tail, tail)


def erf(x):
    return np.piecewise(x, [abs(x) < 1], [_small_erf, lambda x: np.copysign(1 - erfc(abs(x)), x)])


def erf_inv(x):
    """Newton's method, on the logarithm of erfc where erf is flat."""

    def small(x):
        y = x * np.sqrt(PI) / 2
        for _ in range(4):
            y = y + (x - _small_erf(y)) * np.exp(y * y) * np.sqrt(PI) / 2
        return y

    def large(x):
        y = np.sqrt(-np.log(1 - x))
        for _ in range(7):
            rest = erfc(y)
            y = y + np.log(rest / (1 - x)) * rest * np.exp(y * y) * np.sqrt(PI) / 2
        return y

    size = abs(x)
    pieces = [size < 0.5, (size >= 0.5) & (size < 1), size == 1]
    return np.copysign(np.piecewise(size, pieces, [small, large, np.inf, np.nan]), x)


def _bessel_term(k):
    return 1 / (mpmath.factorial(k) * mpmath.factorial(k + 1))


def _bessel_tail_term(k):
    return mpmath.rf(-0.5, k) * mpmath.rf(1.5, k) / mpmath.factorial(k) / 2**k


def bessel_i1e(x):
    def near(x):
        return x / 2 * _polynomial(x * x / 4, _bessel_term, 0, 60) * np.exp(-x)

    def far(x):
        return _polynomial(1 / x, _bessel_tail_term, 0, 30) / np.sqrt(2 * PI * x)

    return np.copysign(np.piecewise(abs(x), [abs(x) < 30], [near, far]), x)


def _is_pole(x):
    return (x <= 0) & (x == np.rint(x))


def _refine_near_zeros(x, result, function):
    is_near = (x < 0) & (abs(result) < 2**-3)
    result[is_near] = _long(map(function, _exact(x[is_near])))
    return result


def _lgamma_term(k):
    return 1 - mpmath.euler if k == 1 else (-1) ** k * mpmath.zeta(k, 2) / k


def _stirling_term(n):
    return mpmath.bernoulli(n) / (n * (n - 1))


def lgamma(x):
    def small(x):
        nearest = np.rint(x)
        r = x - nearest
        product = np.prod([np.where(nearest > k, r + k, 1) for k in range(2, 20)], 0)
        below = np.where(nearest < 2, np.log1p(r), 0) + np.where(nearest == 0, np.log(r), 0)
        return r * _polynomial(r, _lgamma_term, 1, 36) + np.log(product) - below

    def large(x):
        series = _polynomial(1 / (x * x), _stirling_term, 2, 20, 2) / x
        return (x - 0.5) * np.log(x) - x + np.log(2 * PI) / 2 + series

    result = np.piecewise(abs(x), [abs(x) < 20], [small, large])
    result = np.where(x < 0, np.log(PI / abs(x * np.sin(PI * (x - np.rint(x))))) - result, result)
    result = np.where(np.isinf(x) | _is_pole(x), np.inf, result)
    return _refine_near_zeros(x, result, lambda x: mpmath.log(abs(mpmath.gamma(x))))


def _digamma_term(k):
    return mpmath.polygamma(k, DIGAMMA_ZERO) / mpmath.factorial(k)


def _digamma_tail_term(n):
    return mpmath.bernoulli(n) / n


def digamma(x):
    def near_zero(x):
        high = float(DIGAMMA_ZERO)
        distance = x - high - float(DIGAMMA_ZERO - high)
        return distance * _polynomial(distance, _digamma_term, 1, 45)

    def elsewhere(x):
        a = x + 20
        series = _polynomial(1 / (a * a), _digamma_tail_term, 2, 20, 2) / (a * a)
        return np.log(a) - 0.5 / a - series - sum(1 / (x + k) for k in range(19, -1, -1))

    y = np.where(x < 0, 1 - x, x)
    result = np.piecewise(y, [(y >= 1) & (y < 2)], [near_zero, elsewhere])
    result = np.where(x < 0, result - PI / np.tan(PI * (x - np.rint(x))), result)
    return _refine_near_zeros(x, np.where(_is_pole(x), np.nan, result), mpmath.digamma)


def _zeta_of_positive(s, q):
    """Euler and Maclaurin's formula, on long doubles or on mpmath's numbers."""
    factors = [mpmath.bernoulli(n) / mpmath.factorial(n) for n in _EVEN]
    a = q + 60
    # Beyond this the series diverges, and the tail is nothing beside the head.
    bounded = np.minimum(s, 4 * a)
    term, series = bounded / a, a / (s - 1) + 0.5
    for n, factor in zip(_EVEN, factors if s.dtype == object else _long(factors), strict=True):
        series = series + term * factor
        term = term * (bounded + n - 1) * (bounded + n) / (a * a)
    # mpmath is slow to raise a number to a huge integer.
    power = np.frompyfunc(lambda x, y: mpmath.exp(y * mpmath.log(x)), 2, 1)
    power = power if s.dtype == object else np.power
    return sum((power(q + k, -s) for k in range(59, -1, -1)), series * power(a, -s))


def _zeta(s, q, is_even, convert=np.asarray):
    """With f the fraction of a negative q, the negative terms have sizes from 1 - f to -q."""
    is_negative = q < 0
    whole, q = convert(np.floor(q) * is_negative), convert(q)
    result = _zeta_of_positive(s, q - whole)
    s, q, whole, sign = (each[is_negative] for each in (s, q, whole, np.where(is_even, 1, -1)))
    # In this order, terms that cancel exactly do so first.
    result[is_negative] += sign * _zeta_of_positive(s, (whole + 1) - q)
    result[is_negative] -= sign * _zeta_of_positive(s, 1 - q)
    return result


def _scaled_zeta(s, q, is_polygamma):
    """zeta(s, q), or that of s + 1 times the factorial of s."""
    order = s + is_polygamma
    is_even = s % 2 == is_polygamma
    is_usual = (order > 1) & np.isfinite(s) & np.isfinite(q) & ~_is_pole(q)
    is_usual &= (q > 0) | (s == np.rint(s))
    # Long doubles would overflow, or terms cancel.
    is_hard = (s > 1000) & (is_polygamma | (q < 0))
    is_hard |= (q < 0) & ~is_even & (abs(q % 1 - 0.5) < 0.05)
    result = np.where(q == np.inf, 0, np.nan) + np.zeros_like(q)

    easy, hard = is_usual & ~is_hard, is_usual & is_hard
    result[easy] = _zeta(order[easy], q[easy], is_even[easy])
    exact = _zeta(_exact(s[hard]) + is_polygamma, q[hard], is_even[hard], _exact)
    if is_polygamma:
        result[easy] *= np.cumprod(np.arange(1001, dtype=q.dtype).clip(1))[s[easy].astype(int)]
        exact *= np.array([mpmath.factorial(n) for n in _exact(s[hard])], object)
    result[hard] = _long(exact)
    return np.where(_is_pole(q), np.where(is_even, np.inf, np.nan), result)


def zeta(s, q):
    s = np.where(s == np.inf, 1e30, s)
    return np.where(s == 1, np.inf, np.where(s > 1, _scaled_zeta(s, q, False), np.nan))


def polygamma(n, x):
    is_defined = (n >= 0) & np.isfinite(n) & (n == np.rint(n))
    result = _scaled_zeta(np.where(is_defined, n, 1), x, True) * np.where(n % 2, 1, -1)
    result[n == 0] = digamma(x[n == 0])
    return np.where(is_defined, result, np.nan)
