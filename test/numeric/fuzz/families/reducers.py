"""Bodies for the ops that combine elements. Each gives the same result in any order."""

import ml_dtypes
import numpy as np

from ... import hlo
from ...arithmetic import REALS, WHOLES, apply, element_of, tables, total_order, wide_element, widen
from ...hlo import COMPLEX
from .. import exact
from ..exact import INEXACT


def identity(g, name, element):
    """Or at least a value that may be combined any number of times."""
    if element in REALS:
        infinity = 448 if element == "f8E4M3FN" else np.inf
        zero = g.choice([0.0, 0.0, -0.0])
        return {"add": zero, "multiply": 1, "maximum": -infinity, "minimum": infinity}[name]
    info = ml_dtypes.iinfo(hlo.ALL_TYPES[element]) if element in WHOLES else None
    low, high = (info.min, info.max) if info else (0, 1)
    return {"multiply": 1, "and": -1, "maximum": low, "minimum": high}.get(name, 0)


def unrounded(values):
    return widen(values) if element_of(values) in INEXACT else values


class Reducer:
    """A body, the operands that suit it, and for each of those the name of what it computes."""

    def __init__(self, operands, names, body, elements=None):
        self.operands, self.names = operands, names
        self.elements = elements = elements or [x.element for x in operands]
        self.body = hlo.on_scalars(body, elements * 2)
        self.region = f"({self.body.write('inner')})"
        wide = [wide_element(each) if each in INEXACT else each for each in elements]
        self._combine = hlo.on_scalars(body, wide * 2)

    def combine(self, left, right):
        return self._combine([unrounded(x) for x in (*left, *right)])

    def fold(self, rows, inits):
        """Combines the last dimension of `rows`, and each init once."""
        totals = [np.broadcast_to(init, x.shape[:-1]) for x, init in zip(rows, inits, strict=True)]
        while count := rows[0].shape[-1]:
            if count % 2:
                totals = self.combine(totals, [x[..., -1] for x in rows])
            half = count // 2
            rows = self.combine(
                [x[..., :half] for x in rows], [x[..., half : 2 * half] for x in rows]
            )
        return totals

    def identities(self, g):
        pairs = zip(self.names, self.operands, strict=True)
        return [hlo.constant(identity(g, name, x.element), x.element) for name, x in pairs]

    def is_exact(self, count, values, digits=None):
        """Whether up to `count` of each operand's `values` can be combined in any order."""
        for name, x, each in zip(self.names, self.operands, values, strict=True):
            if x.element in INEXACT and name == "add":
                if not exact.sums_exactly(count, each, digits=digits(x) if digits else 24):
                    return False
            elif x.element in INEXACT and name == "multiply":
                sizes = abs(widen(each))
                if not ((sizes == 0) | (sizes == 1) | np.isnan(sizes)).all():
                    return False
        return True


def draw_name(g, element):
    if element in COMPLEX:
        return "add"
    names = ["add"] * 4 + ["maximum", "maximum", "minimum", "multiply", "and", "or", "xor"]
    return g.choice([name for name in names if name in tables(element)[1]])


def suited(g, name, x):
    if name == "multiply" and x.element in REALS:
        return apply("sign", x)
    if name == "multiply" and x.element in WHOLES:
        return apply("or", x, hlo.like(1, x))
    return g.small(x) if name == "add" else x


def draw_plain(g, x, count, is_promoted=False):
    """One op for each operand. A promoted one may be wider than its operand."""
    operands = [x, *(g.operand(x.shape, g.element()) for _ in range(count - 1))]
    names = [draw_name(g, each.element) for each in operands]
    order = g.choice([1, 1, 1, -1])

    def body(*scalars):
        return [apply(name, *scalars[i::count][::order]) for i, name in enumerate(names)]

    elements = [g.wider(each.element) for each in operands] if is_promoted else None
    operands = [suited(g, *pair) for pair in zip(names, operands, strict=True)]
    return Reducer(operands, names, body, elements)


def draw_argmax(g, x, indices):
    """The first of the largest or the least, in the total order, and its index."""
    x = g.with_known_bits(g.typed(x, [*REALS, *WHOLES]))
    name, direction = g.choice([("maximum", "GT"), ("minimum", "LT")])
    order = ("TOTALORDER", total_order) if x.element in REALS else ()
    if order and not g.loop_state and g.chance(0.5):
        # With no NaN and no -0, the usual order is the same.
        x, order = g.finite(x) + 0, ()

    def body(a, i, b, j):
        is_tie = apply("and", hlo.compare("EQ", a, b, *order), hlo.compare("LT", i, j))
        is_first = apply("or", hlo.compare(direction, a, b, *order), is_tie)
        return [hlo.select(is_first, a, b), hlo.select(is_first, i, j)]

    return Reducer([x, indices], [name, "minimum"], body)


def draw_reducer(g, x, axes):
    if axes and g.chance(0.15):
        return draw_argmax(g, x, hlo.iota(x.shape, axes[0]))
    return draw_plain(g, x, g.choice([1] * 6 + [2, 3]), is_promoted=g.chance(0.15))
