"""Values at which arithmetic tends to go wrong."""

import ml_dtypes
import numpy as np

from .arithmetic import bits
from .hlo import FLOATS, TYPES


def edge_values(element):
    """There is no subnormal among them, since arithmetic may take one for zero."""
    dtype = TYPES[element]
    if element == "i1":
        return np.array([False, True])
    if element in FLOATS:
        info = ml_dtypes.finfo(dtype)
        near = [0.5 - float(info.eps) / 4, 1 + float(info.eps), 1 / float(info.eps) + 1]
        ends = [float(info.tiny), float(info.max), np.inf, np.nan]
        magnitudes = np.array([0, 0.1, 0.5, 1, 1.5, 2, 2.5, 3, 7, 100.3, *near, *ends])
        return np.concatenate([magnitudes, -magnitudes]).astype(dtype)
    info = np.iinfo(dtype)
    small = [0, 1, 2, 3, 7, 100, info.bits - 1, info.bits, info.bits + 1]
    ends = [info.min, info.min + 1, info.max // 2, info.max // 2 + 1, info.max - 1, info.max]
    return np.array([*small, *ends, *(-x for x in small if info.min)], dtype)


def any_bits(rng, shape, element):
    """Every bit pattern is as likely as any other."""
    dtype = TYPES[element]
    if element == "i1":
        return rng.integers(0, 2, shape).astype(bool)
    unsigned = np.dtype(f"u{dtype.itemsize}")
    return rng.integers(0, np.iinfo(unsigned).max, shape, unsigned, endpoint=True).view(dtype)


def quieted(values):
    """Makes each NaN a quiet one."""
    with np.errstate(all="ignore"):
        quiet_bits = bits(values) | 1 << (ml_dtypes.finfo(values.dtype).nmant - 1)
        return np.where(np.isnan(values), quiet_bits, bits(values)).view(values.dtype)


def copyable(values):
    """A copy keeps every bit, except that it may make a NaN of f16 quiet."""
    return quieted(values) if values.dtype == np.float16 else values


def without_subnormals(values):
    with np.errstate(all="ignore"):
        is_tiny = abs(values) < ml_dtypes.finfo(values.dtype).tiny
        return np.where(is_tiny, np.copysign(np.zeros_like(values), values), values)


def any_values(rng, count, element):
    values = any_bits(rng, count, element)
    return without_subnormals(quieted(values)) if element in FLOATS else values


def pairs(values):
    return [axis.ravel() for axis in np.meshgrid(values, values)]
