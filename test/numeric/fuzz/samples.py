"""The sizes at which a program runs, and the values of its inputs."""

import ml_dtypes
import numpy as np

from ..arithmetic import REALS, WHOLES
from ..hlo import ALL_TYPES, COMPLEX
from .exact import bulk

# Each program is compiled once, and runs once in each of these cases.
CASES = PLAIN, TINY, WILD, LARGE = range(4)

_USUAL = [2, 3, 4, 5, 7, 8, 9, 12, 16, 17, 19, 32, 35]
_MEDIUM = [31, 64, 65, 67, 100, 128, 130, 257]
_LARGE = [300, 512, 1023, 1030, 2049, 4100, 8192, 9001, 20011]


def draw_symbols(random):
    """Three extents. A dynamic one is a tuple of its sizes in each case."""
    share_of_static = random.choice([0, 0, 0.4, 0.4, 1])
    least = random.choice([0, 1])
    while True:
        symbols = [
            _draw_static(random)
            if random.random() < share_of_static
            else _draw_dynamic(random, least)
            for _ in range(3)
        ]
        volumes = [bulk(n if isinstance(n, int) else n[i] for n in symbols) for i in CASES]
        if max(volumes) <= 45000 and (volumes[LARGE] >= 2000 or random.random() < 0.05):
            return symbols


def _draw_static(random):
    return random.choice(random.choices([[0], [1], _USUAL, _MEDIUM, _LARGE], [1, 4, 30, 8, 3])[0])


def _draw_dynamic(random, least):
    large = random.choice(random.choice([[1, 2, 3], _MEDIUM, _LARGE, _LARGE]))
    return random.choice(_USUAL), random.choice([least, 1, 2, 3]), random.choice(_USUAL), large


def draw_values(rng, shape, element, case=PLAIN):
    """Small integers. The wild case has the ends of the range too, and NaN and infinities."""
    if element in COMPLEX:
        return rng.integers(-3, 4, shape) + 1j * rng.integers(-3, 4, shape)
    if element == "i1":
        return rng.integers(0, 2, shape)
    values = rng.integers(0, 8, shape) - (0 if element.startswith("u") else 3)
    if case != WILD:
        return values
    if element in REALS:
        rate = rng.choice([0.3, 2, 0.2 * values.size]) / max(values.size, 1)
        specials = rng.choice([np.nan, np.inf, -np.inf, -0.0, -0.0, 0.5], shape)
        return np.where(rng.random(shape) < rate, specials, values)
    assert element in WHOLES
    info = ml_dtypes.iinfo(ALL_TYPES[element])
    half = 2 ** (info.bits - 1)
    ends = np.array([half - 1, half, half + 1, 2**64 - 1, info.bits], np.uint64).view(np.int64)
    choices = values, rng.choice(ends, shape), rng.integers(-(2**63), 2**63, shape)
    return np.choose(rng.integers(0, 3, shape), choices)
