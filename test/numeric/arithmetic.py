"""What the elementwise ops with exact results mean, on every element type.

A meaning gives its result in a wide type. Evaluation then rounds or wraps that.
"""

import ml_dtypes
import numpy as np

from .hlo import ALL_TYPES, BYTE_FLOATS, COMPLEX, FLOATS, INTEGERS, NIBBLES, elementwise, op

REALS = [*FLOATS, *BYTE_FLOATS]
WHOLES = [*INTEGERS, *NIBBLES]
_ELEMENTS = {dtype: element for element, dtype in ALL_TYPES.items()}


def element_of(values):
    return _ELEMENTS[values.dtype]


def width(element):
    return 1 if element == "i1" else 4 if element in NIBBLES else 8 * ALL_TYPES[element].itemsize


def wide_element(element):
    if element in WHOLES:
        return "ui64" if element.startswith("u") else "i64"
    return "f64" if element in REALS else "complex<f64>" if element in COMPLEX else element


def widen(x):
    return x.astype(ALL_TYPES[wide_element(element_of(x))])


def widened(function):
    return lambda *operands: function(*map(widen, operands))


def bits(values):
    return values.view(f"u{values.itemsize}")


def total_order(x):
    magnitude = (bits(x) << 1 >> 1).astype(np.int64)
    return np.where(np.signbit(x), -1 - magnitude, magnitude)


def _choose(relation):
    """The maximum or the minimum, which gives a NaN if there is one, and orders zeros."""

    def meaning(x, y):
        chosen = np.where(relation(total_order(x), total_order(y)), x, y)
        return np.where(np.isnan(x), x, np.where(np.isnan(y), y, chosen))

    return meaning


def _round_away(x):
    whole = np.trunc(x)
    return np.where(abs(x - whole) >= 0.5, whole + np.sign(x), whole)


def _unsigned(x):
    return widen(x).astype(np.uint64) & np.uint64(2 ** width(element_of(x)) - 1)


def _signed(x):
    spare = 64 - width(element_of(x))
    return widen(x).astype(np.int64) << spare >> spare


def _leading_zeros(x):
    below = _unsigned(x)
    for shift in (1, 2, 4, 8, 16, 32):
        below = below | below >> shift
    return width(element_of(x)) - np.bitwise_count(below)


def _quotient(x, y):
    return np.where(y == 0, ~(x ^ x), (x - np.fmod(x, y)) // y)


def _power(x, y):
    power = np.power(x.astype(np.uint64), y.astype(np.uint64))
    return np.where((y < 0) & (abs(x) != 1), 0, power)


def _shift(y):
    """NumPy defines a shift by 64 as HLO does."""
    return np.minimum(_unsigned(y), 64)


def from_parts(re, im):
    """Unlike re + 1j * im, it keeps the signs of zeros."""
    z = np.empty(np.shape(re), np.result_type(re, np.complex64))
    z.real, z.imag = re, im
    return z


def part_of(element):
    return element.removeprefix("complex<").removesuffix(">")


def _table(**functions):
    return {name: widened(function) for name, function in functions.items()}


_RING = _table(negate=np.negative), _table(add=np.add, subtract=np.subtract, multiply=np.multiply)
_ORDER = _table(maximum=np.maximum, minimum=np.minimum)
_LOGIC = {"and": np.bitwise_and, "or": np.bitwise_or, "xor": np.bitwise_xor}
_BOOL = _table(**{"not": np.invert}), _ORDER | _table(**_LOGIC, add=np.add, multiply=np.multiply)
_UNSIGNED = (
    _RING[0]
    | _BOOL[0]
    | {"popcnt": lambda x: np.bitwise_count(_unsigned(x)), "count_leading_zeros": _leading_zeros},
    _RING[1]
    | _BOOL[1]
    | _table(
        divide=_quotient, remainder=lambda x, y: np.where(y == 0, x, np.fmod(x, y)), power=_power
    )
    | {
        "shift_left": lambda x, y: _unsigned(x) << _shift(y),
        "shift_right_logical": lambda x, y: _unsigned(x) >> _shift(y),
        "shift_right_arithmetic": lambda x, y: _signed(x) >> _shift(y).astype(np.int64),
    },
)
_SIGNED = _UNSIGNED[0] | _table(abs=np.abs, sign=np.sign), _UNSIGNED[1]
_REAL = (
    _RING[0]
    | _table(
        abs=np.abs,
        sign=lambda x: np.where(x == 0, x, np.sign(x)),
        ceil=np.ceil,
        floor=np.floor,
        round_nearest_even=np.rint,
        round_nearest_afz=_round_away,
        sqrt=np.sqrt,
    ),
    _RING[1]
    | _table(
        divide=np.divide, remainder=np.fmod, maximum=_choose(np.greater), minimum=_choose(np.less)
    ),
)
_COMPLEX = _RING[0] | {"chlo.conj": np.conj}, _RING[1] | _ORDER


def tables(element):
    """The unary and the binary ops that take and give `element`, by name."""
    if element in WHOLES:
        return _UNSIGNED if element.startswith("u") else _SIGNED
    return _REAL if element in REALS else _COMPLEX if element in COMPLEX else _BOOL


def apply(name, *operands):
    return elementwise(name, tables(operands[0].element)[len(operands) - 1][name], *operands)


def clamp(low, x, high):
    _, binary = tables(x.element)

    def meaning(low, x, high):
        return binary["minimum"](binary["maximum"](x, low), high)

    return op("clamp", meaning, [low, x, high], x.shape)


def round_to(x, digits, least_exponent=-2000):
    """To nearest, with `digits` binary digits, or fewer below 2^least_exponent."""
    unit = np.maximum(np.frexp(x)[1], least_exponent + 1) - digits
    return np.ldexp(np.rint(np.ldexp(x, -unit)), unit)


def converted(x, element):
    """NumPy rounds twice on the way to some types, and does not saturate."""
    dtype, source, x = ALL_TYPES[element], element_of(x), widen(x)
    if element in COMPLEX:
        return x
    if element in REALS:
        info = ml_dtypes.finfo(dtype)
        return round_to(x.real.astype(np.longdouble), info.nmant + 1, info.minexp).astype(float)
    if element in WHOLES and source in (*REALS, *COMPLEX):
        info = ml_dtypes.iinfo(dtype)
        saturated = np.nan_to_num(x.real.astype(np.longdouble)).clip(info.min, info.max)
        return saturated.astype(ALL_TYPES[wide_element(element)])
    return x.real


def cast(x, element):
    return elementwise("convert", lambda x: converted(x, element), x, element=element)


def bitcast(x, element):
    ratio = width(x.element) // width(element)

    def reshaped(shape):
        return shape if ratio == 1 else (*shape, ratio) if ratio else shape[:-1]

    def meaning(values):
        flat = np.ascontiguousarray(values).view(np.uint8).reshape(-1, values.itemsize)
        unpacked = np.unpackbits(flat, 1, width(x.element), "little").reshape(-1, width(element))
        packed = np.packbits(unpacked, 1, "little").view(ALL_TYPES[element])
        return packed.reshape(reshaped(values.shape))

    return op("bitcast_convert", meaning, [x], reshaped(x.shape), element)


def reduce_precision(x, exponent_bits, fraction_bits):
    """The meaning is only for normal numbers."""
    info = ml_dtypes.finfo(x.dtype)

    def meaning(x):
        y = round_to(widen(x), min(fraction_bits, info.nmant) + 1)
        if exponent_bits >= info.nexp:
            return y
        top = 2 ** (exponent_bits - 1)
        y = np.where(abs(y) < 2.0 ** (2 - top), y * 0, y)
        return np.where(abs(y) >= 2.0**top, y * np.inf, y)

    attributes = f"exponent_bits = {exponent_bits} : i32, mantissa_bits = {fraction_bits} : i32"
    return elementwise("reduce_precision", meaning, x, attributes=attributes)
