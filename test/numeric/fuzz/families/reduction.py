"""Reductions with one result or several, and the normalizations that are made of them."""

import math

import numpy as np

from ... import hlo, ops, test_compound
from ...arithmetic import apply, widen
from ..exact import require
from .elementwise import checked
from .reducers import draw_plain, draw_reducer, suited


def reduce_with(g, reducer, axes):
    operands, count = reducer.operands, len(reducer.operands)
    inits = reducer.identities(g)
    if g.chance(0.4) and count == 1:
        inits = [suited(g, reducer.names[0], g.operand([], operands[0].element))]

    def meaning(*values):
        shape, kept = values[0].shape, ops.without(range(values[0].ndim), axes)
        length = math.prod(shape[axis] for axis in axes)
        every = [np.append(x, init) for x, init in zip(values[:count], values[count:], strict=True)]
        require(reducer.is_exact(length + 1, every))
        rows = [
            x.transpose(*kept, *axes).reshape(*ops.without(shape, axes), length)
            for x in values[:count]
        ]
        return [widen(np.asarray(x)) for x in reducer.fold(rows, values[count:])]

    types = [(ops.without(operands[0].shape, axes), each) for each in reducer.elements]
    attributes = hlo.array("dimensions", axes)
    results = hlo.op_with_results(
        "reduce", meaning, operands + inits, types, attributes, reducer.region
    )
    return [g.settle(x) for x in results]


def reduce(g, x):
    axes = g.axes(x)
    return reduce_with(g, draw_reducer(g, x, axes), axes)


def normalize(g, x, axes=None):
    """Reduces, and broadcasts the result back, as softmax and layer norm do."""
    axes = axes or g.choice([[g.axis(x)], [x.rank - 1], g.axes(x)])
    for _ in range(g.number(1, 2)):
        (reduced,) = reduce_with(g, draw_plain(g, x, 1), axes)
        name = "xor" if x.element == "i1" else g.choice(["subtract", "subtract", "add"])
        x = checked(g, name, apply(name, x, ops.spread(reduced, x, axes)))
    return x


def softmax(g, x):
    x, axis = g.small(g.finite(g.typed(x, ["f32", "f64"]))), g.axis(x)
    return g.approximate(ops.softmax(x, g.choice([axis, x.rank - 1])), 64)


def batch_norm(g, x):
    require(
        x.rank == 3 and min(map(min, map(g.sizes, x.shape))) and not any(map(g.varies, x.shape))
    )
    x = g.small(g.finite(g.typed(x, ["f32", "f64"])))
    scale, offset, mean, variance = (
        g.small(g.finite(g.operand(x.shape[1:2], x.element))) for _ in range(4)
    )
    variance = g.settle(apply("abs", variance) + 1)
    name, operands = g.choice(
        [
            ("inference", [x, scale, offset, mean, variance]),
            ("training", [x, scale, offset]),
            ("grad", [x, scale, mean, variance, g.small(g.finite(g.operand(x.shape, x.element)))]),
        ]
    )
    result = g.choice(test_compound.batch_norm(name, operands).values())
    return g.approximate(result, 1024)


STEPS = {batch_norm: 1, reduce: 6, normalize: 4, softmax: 0.5}
