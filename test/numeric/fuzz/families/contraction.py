"""dot_general with any dimension numbers, and the pattern of attention."""

import math

from ... import ops
from .. import exact
from ..exact import INEXACT, guard, require
from .reduction import normalize

MAX_PRODUCTS = 3e6


def sum_of_products(g, result, count_terms):
    """Settles the result of a contraction. `count_terms(x, y)` is at least its length."""
    if result.element in INEXACT:
        guard(result, lambda x, y, *_: exact.sums_exactly(2 * count_terms(x, y), x, y))
    return g.settle(result)


def dot(g, equation, x, y, element=None):
    """`equation` has its result's letters in the order that dot_general gives them."""
    left, right, wanted = equation.replace("->", ",").split(",")
    extents = dict(zip(left + right, x.shape + y.shape, strict=True))
    g.fitting([extents[letter] for letter in wanted])
    require(g.volume(extents.values()) <= MAX_PRODUCTS)
    result = ops.dot(equation, x, y, element)
    summed = [axis for axis, letter in enumerate(left) if letter not in wanted]
    return sum_of_products(g, result, lambda x, _: math.prod(x.shape[i] for i in summed))


def dot_general(g, x):
    own = list("abcde"[: x.rank])
    summed = g.shuffled(own)[: g.choice([1] * 8 + [2, 2, 0])]
    batch = [letter for letter in g.shuffled(own) if letter not in summed and g.chance(0.3)]
    extents = dict(zip(own, x.shape, strict=True))
    extents |= {letter: g.extent() for letter in "mn"[: g.choice([1] * 6 + [0, 2])]}
    other = g.shuffled([*summed, *batch, *(letter for letter in extents if letter not in own)])
    y = g.operand([extents[letter] for letter in other], x.element)
    (left, x), (right, y) = (
        g.shuffled([(own, x), (other, y)]) if g.chance(0.5) else [(own, x), (other, y)]
    )
    wanted = batch + [letter for letter in left + right if letter not in batch + summed]
    equation = f"{''.join(left)},{''.join(right)}->{''.join(wanted)}"
    return dot(
        g, equation, g.small(x), g.small(y), g.wider(x.element) if g.chance(0.3) else x.element
    )


def attention(g, x):
    require(2 <= x.rank <= 4)
    batch, keys, head = "ab"[: x.rank - 2], g.extent(), g.choice([4, 8, 20, 64])
    width = g.choice([x.shape[-1], head])
    if not isinstance(x.shape[-1], int):
        x = dot(
            g,
            f"{batch}qw,wd->{batch}qd",
            g.small(x),
            g.small(g.operand([x.shape[-1], head], x.element)),
        )
    k = g.small(g.operand([*x.shape[:-2], keys, x.shape[-1]], x.element))
    v = g.small(g.operand([*x.shape[:-2], keys, width], x.element))
    scores = dot(g, f"{batch}qd,{batch}kd->{batch}qk", g.small(x), k)
    return dot(g, f"{batch}qk,{batch}kv->{batch}qv", g.small(normalize(g, scores, [x.rank - 1])), v)


STEPS = {dot_general: 6, attention: 0.7}
