"""Keeps a program to one right answer, so that results can be compared with no tolerance.

DISC may reorder a sum, fuse a product into one, keep a narrow float in f32, flush a subnormal, and
miss a function by some ULP. The checks here are part of an op's meaning, so they also run in each
iteration of a loop. They raise UnfitError where any of that could show.
"""

import math

import ml_dtypes
import numpy as np

from ..arithmetic import REALS, round_to, widen
from ..hlo import COMPLEX

INEXACT = [*REALS, *COMPLEX]


class UnfitError(Exception):
    """A step does not suit the operands that it drew."""


def require(condition):
    if not condition:
        raise UnfitError


def guard(x, suits):
    """Requires `suits(*operands)` wherever `x` is evaluated."""
    meaning = x.meaning

    def guarded(*operands):
        require(suits(*operands))
        return meaning(*operands)

    x.meaning = guarded
    return x


def ensure(x, suits):
    """Requires `suits(result)`, of the result before it is rounded to its type."""
    meaning = x.meaning

    def ensured(*operands):
        result = np.asarray(meaning(*operands))
        require(suits(result))
        return result

    x.meaning = ensured
    return x


def bulk(shape):
    """An empty dimension counts as 1, since an op that drops it gives all the others."""
    return math.prod(max(int(n), 1) for n in shape)


def parts(values):
    return np.stack([values.real, values.imag]) if values.dtype.kind == "c" else values


def is_finite(*values):
    return all(np.isfinite(each).all() for each in values)


def is_normal(values, dtype):
    size = abs(parts(values))
    return not ((size > 0) & (size < float(ml_dtypes.finfo(dtype).tiny))).any()


def is_exact(values, dtype):
    rounded = widen(values.astype(dtype))
    return np.array_equal(rounded, values, equal_nan=True)


def rounds_alike(values, dtype, digits, ulps):
    """Whether all that is within `ulps` of a value, stored or not, rounds to the same `digits`."""
    error = ulps * float(np.finfo(dtype if dtype.itemsize > 2 else np.float32).eps)
    ends = [values * (1 - error), values * (1 + error)]
    ends += [widen(end.astype(dtype)) for end in ends]
    first, *others = (round_to(end, digits) for end in ends)
    is_same = all(np.array_equal(first, other, equal_nan=True) for other in others)
    return is_same and is_exact(first, dtype)


def magnitude(values):
    """The largest finite value, in units of the finest binary digit in use."""
    sizes = abs(parts(widen(values)))
    sizes = sizes[np.isfinite(sizes)]
    for scale in (1, 4, 64):
        if not (sizes * scale % 1).any():
            return sizes.max(initial=1) * scale
    return np.inf


def sums_exactly(count, *factors, digits=24):
    """Whether `count` products of elements of `factors` have the same sum in any order."""
    if factors[0].dtype.kind == "c" and len(factors) > 1 and not is_finite(*factors):
        return False
    return max(count, 1) * np.prod([magnitude(each) for each in factors]) < 2**digits
