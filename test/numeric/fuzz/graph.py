"""A growing program, with the value of each tensor in each case."""

import math
import random

import ml_dtypes
import numpy as np

from .. import hlo, ops
from ..arithmetic import (
    REALS,
    WHOLES,
    apply,
    cast,
    from_parts,
    part_of,
    reduce_precision,
    widen,
    width,
)
from ..hlo import ALL_TYPES, COMPLEX, FLOATS, Input
from . import exact
from .exact import INEXACT, UnfitError, ensure, require
from .samples import CASES, LARGE, PLAIN, draw_symbols, draw_values

MAX_ELEMENTS, MAX_RANK = 150000, 5
ELEMENTS = dict.fromkeys(ALL_TYPES, 1) | {"f32": 7, "i32": 2, "complex<f32>": 1.5}


class Graph:
    """`steps` has the weight of each function that makes new tensors of a graph and a tensor."""

    def __init__(self, seed, steps):
        self.random, self.rng = random.Random(seed), np.random.default_rng(seed)
        # Each program has its own favourites, so that rare ops also meet themselves and each other.
        self.steps = {f: weight * self.random.lognormvariate(0, 1.5) for f, weight in steps.items()}
        self.elements = self.random.choices(list(ELEMENTS), ELEMENTS.values(), k=self.number(1, 3))
        self.symbols = draw_symbols(self.random)
        self.cases = [{} for _ in CASES]
        self.loop_state = []  # The arguments of the loops that are being built.
        self.depth = 0
        largest_first = sorted(self.symbols, key=lambda n: -self.sizes(n)[LARGE])
        shape = self.shuffled(largest_first[: self.choice([1, 2, 2, 2, 3, 3])])
        self.pool = [self.input(shape, self.elements[0])]

    def grow(self, count):
        for _ in range(40 * count):
            x = self.pool[-1] if self.chance(0.7) else self.choice(self.pool)
            (step,) = self.random.choices(list(self.steps), self.steps.values())
            try:
                with np.errstate(all="ignore"):
                    self._admit(step(self, x))
            except UnfitError:
                continue
            if (count := count - 1) == 0:
                return

    def _admit(self, results):
        results = results if isinstance(results, list) else [results]
        for x in results:
            require(x.rank <= MAX_RANK)
            values = self.values(x)
            require(all(exact.bulk(each.shape) <= MAX_ELEMENTS for each in values))
            require(is_lively(values[PLAIN]) or self.chance(0.1))
            if self.chance(0.2):
                x.declare([n if isinstance(n, int) else None for n in x.shape])
        self.pool += results

    # Chance

    def chance(self, probability):
        return self.random.random() < probability

    def number(self, low, high):
        return self.random.randint(low, high)

    def choice(self, items):
        items = list(items)
        require(items)
        return self.random.choice(items)

    def shuffled(self, items):
        return self.random.sample(list(items), len(items))

    def axis(self, x):
        return self.choice(range(x.rank))

    def axes(self, x):
        return self.shuffled(range(x.rank))[: self.choice([1, 1, 1, 1, 2, 2, 3, 0])]

    # Values and extents

    def values(self, x):
        return [hlo.evaluate([x], case)[0] for case in self.cases]

    def sizes(self, extent):
        if isinstance(extent, hlo.Tensor):
            return tuple(map(int, self.values(extent)))
        return extent if isinstance(extent, tuple) else (extent,) * len(CASES)

    def varies(self, extent):
        """Whether it may have other sizes in later iterations of a loop."""
        if not self.loop_state or not isinstance(extent, hlo.Tensor):
            return False
        return any(x in self.loop_state for x in hlo.walk([extent]))

    def are_equal(self, m, n):
        """Whether they are in every case, though the compiler may have no way to prove it."""
        return m is n or (
            self.sizes(m) == self.sizes(n) and not self.varies(m) and not self.varies(n)
        )

    def same_shape(self, x, shape):
        return x.rank == len(shape) and all(map(self.are_equal, x.shape, shape))

    def volume(self, shape):
        return max(map(exact.bulk, zip(*map(self.sizes, shape), strict=True)), default=1)

    def fitting(self, shape):
        require(len(shape) <= MAX_RANK + 1 and self.volume(shape) <= MAX_ELEMENTS)
        return shape

    def extent(self):
        """One that is in use, a static one, that of a new input, or one that is data."""
        symbol, kind = self.choice(self.symbols), self.random.random()
        if kind < 0.35:
            return self.choice([1, 2, 3, 4, 8, 13, 16, 48])
        if kind < 0.7 and (extents := [n for x in self.pool for n in x.shape]):
            return self.choice(extents)
        if kind < 0.9:
            return self.input([symbol], "i8").shape[0]
        return self.given(self.sizes(symbol), "i32")

    # Operands

    def element(self, allowed=ALL_TYPES):
        favourites = [each for each in self.elements if each in allowed]
        return self.choice(favourites if favourites and self.chance(0.8) else allowed)

    def wider(self, element):
        """A wider type of the same kind, if there is one."""
        kinds = FLOATS if element in REALS else [e for e in WHOLES if e[0] == element[0]]
        wider = [each for each in kinds if width(each) > width(element) > 1]
        return self.choice(wider or [element])

    def typed(self, x, allowed):
        return x if x.element in allowed else self.convert(x, self.element(allowed))

    def convert(self, x, element):
        if x.element == element:
            return x
        result = cast(x, element)
        if element in INEXACT:
            ensure(result, lambda values: exact.is_normal(values, result.dtype))
        return result

    def given(self, values, element, shape=()):
        """An input that has these values. A static extent is sometimes declared as dynamic."""
        words = [str(n) if isinstance(n, int) and self.chance(0.97) else "?" for n in shape]
        x = Input(" ".join(words), element)
        for case, value in zip(self.cases, values, strict=True):
            case[x] = np.asarray(value).astype(x.dtype)
        return x

    def input(self, shape, element, draw=None):
        """`draw(shape, case)` gives its values."""
        require(not any(map(self.varies, self.fitting(shape))))
        draw = draw or (lambda shape, case: draw_values(self.rng, shape, element, case))
        sizes = [self.sizes(n) for n in shape]
        return self.given([draw(tuple(n[i] for n in sizes), i) for i in CASES], element, shape)

    def fixed(self, shape, element):
        """A constant or a weight."""
        values = draw_values(self.rng, shape, element)
        if values.size <= 64 and self.chance(0.7):
            return hlo.constant(values, element)
        x = self.given([values] * len(CASES), element, shape)
        x.weight = all(isinstance(n, int) for n in x.shape)
        return x

    def operand(self, shape, element):
        """Some tensor of this type: most often one of the pool, which may need a broadcast."""
        shape, kind = list(self.fitting(shape)), self.random.random()
        if kind < 0.55 and (found := self._find(shape, element)):
            return found
        if kind < 0.6 and shape and element != "i1":
            positions = hlo.iota(shape, self.choice(range(len(shape))))
            return self.convert(apply("remainder", positions, hlo.like(7, positions)), element)
        dims = list(range(len(shape)))
        if self.chance(0.3) or any(map(self.varies, shape)):
            dims = [axis for axis in dims if self.chance(0.5) and not self.varies(shape[axis])]
        own = [shape[axis] for axis in dims]
        is_fixed = all(isinstance(n, int) for n in own) and self.chance(0.6)
        x = self.fixed(own, element) if is_fixed else self.input(own, element)
        return x if len(dims) == len(shape) else hlo.broadcast(x, shape, dims)

    def _find(self, shape, element):
        def preference(x):
            return x.rank + (x.element == element) - self.random.random()

        for x in sorted(self.pool, key=preference, reverse=True):
            if self.same_shape(x, shape) and self.chance(0.8):
                return self.convert(x, element)
            dims = []
            for n in x.shape:
                free = [i for i, m in enumerate(shape) if i not in dims and self.are_equal(m, n)]
                dims += self.shuffled(free)[:1]
            if len(dims) == x.rank and self.chance(0.7):
                x = self.convert(x, element)
                if x.rank < len(shape):
                    return hlo.broadcast(x, shape, dims)
                return ops.transpose(x, np.argsort(dims).tolist())
        return None

    def index(self, extent, element):
        """A scalar that is often outside `extent`."""
        if self.chance(0.2):
            return hlo.constant(self.number(-1, 5), element)
        scalars = [x for x in self.pool if not x.rank and x.element in WHOLES]
        if scalars and self.chance(0.7):
            return self.convert(self.choice(scalars), element)
        return self.given([self.number(-2, n + 1) for n in self.sizes(extent)], element)

    # Ways to keep values exact

    def small(self, x):
        """`x`, or something that depends on it, whose sums and products are exact."""
        if x.element not in INEXACT or all(exact.magnitude(v) <= 16 for v in self.values(x)):
            return x
        if x.element in COMPLEX:
            return join(*map(self.small, split(x)))
        return apply("remainder", apply("round_nearest_even", x), hlo.like(7, x))

    def finite(self, x):
        if x.element not in REALS or exact.is_finite(*self.values(x)):
            return x
        return hlo.select(hlo.elementwise("is_finite", np.isfinite, x, element="i1"), x, 2)

    def with_known_bits(self, x):
        """Arithmetic may give any NaN."""
        if x.element not in REALS:
            return x
        if any(np.isnan(each).any() for each in self.values(x)) or self.loop_state:
            nan = hlo.like(self.choice([np.nan, -np.nan]), x)
            return hlo.select(hlo.compare("NE", x, x), nan, x)
        return x

    def settle(self, x, ulps=0):
        """For an `x` within `ulps` of its meaning: itself if it is exact, or its leading digits."""
        if x.element not in INEXACT:
            return x
        meaning = ensure(x, lambda values: exact.is_normal(values, x.dtype)).meaning
        if not ulps:
            try:
                self.values(ensure(x, lambda values: exact.is_exact(values, x.dtype)))
                return x
            except UnfitError:
                require(x.element in REALS)
        info = ml_dtypes.finfo(x.dtype)
        digits = self.number(2, min(info.nmant + 1, 7))
        x.meaning = meaning
        for case in self.cases:
            case.pop(x, None)
        ensure(x, lambda values: exact.rounds_alike(values, x.dtype, digits, ulps))
        return reduce_precision(x, info.nexp, digits - 1)

    def approximate(self, x, epsilons):
        """For an `x` within `epsilons` of its largest element: an integer that shows its errors.

        A new input takes away what the exact result has beyond a multiple of a small power of two.
        No element is then near a tie, and one that is off by half of that power rounds wrongly.
        """
        eps = float(ml_dtypes.finfo(x.dtype).eps)
        ensure(x, exact.is_finite)
        values = [widen(each) for each in self.values(x)]
        largest = max(abs(each).max(initial=2**-4) for each in values)
        scale = 2.0 ** math.floor(math.log2(0.25 / ((epsilons + 1) * eps * largest)))
        scale = min(scale, 2.0**14)
        require(scale * largest >= 8 and not any(map(self.varies, x.shape)))
        ensure(x, lambda values: abs(values).max(initial=0) <= 1.01 * largest)
        excess = [each - np.rint(each * scale) / scale for each in values]
        x = apply("subtract", x, self.given(excess, x.element, x.shape))

        def to_integer(part):
            scaled = part * scale
            ensure(scaled, lambda values: (abs(widen(values) - np.rint(values)) < 0.2).all())
            # Adding zero makes a zero positive.
            return apply("round_nearest_even", scaled) + 0

        return join(*map(to_integer, split(x))) if x.element in COMPLEX else to_integer(x)


def is_lively(values):
    """A tensor that is constant, or mostly NaN, would hide the faults before it."""
    values = widen(values).ravel()
    return values.size < 6 or ((values != values[0]).any() and (values != values).mean() < 0.2)


def split(z):
    return [
        hlo.elementwise(part.__name__, part, z, element=part_of(z.element))
        for part in (np.real, np.imag)
    ]


def join(re, im):
    return hlo.elementwise("complex", from_parts, re, im, element=f"complex<{re.element}>")
