"""Random compositions of ops, which meet fusion in ways that nobody thought to write down.

Every value is a small integer, so any order of evaluation gives exactly the same result.
"""

import contextlib
import random

import numpy as np

from . import hlo, ops
from .hlo import Input, label
from .program import cases

SIZES = cases(
    "a b c", (1, 1, 1), (2, 3, 5), (9, 1, 17), (3, 20, 8), (18, 7, 1), (8, 8, 8), (5, 19, 35)
)
# A sum of MAX_EXTENT products of values near MAX_VALUE is exact in f32.
MAX_VALUE, MAX_EXTENT, MAX_ELEMENTS, MAX_RANK = 60, 1000, 60000, 4


class UnfitError(Exception):
    """A step does not apply to the tensor that it drew."""


def require(condition):
    if not condition:
        raise UnfitError


def labels(shape):
    return [label(extent) for extent in shape]


def wrap(x):
    return x - hlo.elementwise("floor", np.floor, x / 23) * 23


class Graph:
    def __init__(self, seed):
        self.random, self.rng = random.Random(seed), np.random.default_rng(seed)
        self.values = [{} for _ in SIZES]
        self.pool = [Input(shape) for shape in ("a b c", "a b", "b c", "c 12", "c")]

    def evaluate(self, x):
        for sizes, values in zip(SIZES, self.values, strict=True):
            for each in hlo.walk([x]):
                if isinstance(each, Input) and each not in values:
                    values[each] = each.sample(self.rng, sizes)
            yield hlo.evaluate([x], values)[0]

    def grow(self):
        x = self.random.choice(self.pool[-2:] if self.random.random() < 0.7 else self.pool)
        result = self.random.choice(STEPS)(self, x)
        require(result.rank <= MAX_RANK)
        values = list(self.evaluate(result))
        require(all(each.size <= MAX_ELEMENTS for each in values))
        require(all(extent <= MAX_EXTENT for each in values for extent in each.shape))
        is_large = any(abs(each).max(initial=0) > MAX_VALUE for each in values)
        self.pool.append(wrap(result) if is_large else result)

    def axis(self, x):
        require(x.rank > 0)
        return self.random.randrange(x.rank)

    def axes(self, x):
        return sorted({self.axis(x), self.axis(x)})

    def fitted(self, shape):
        """Some tensor of the pool, broadcast to `shape`."""
        for y in self.random.sample(self.pool, len(self.pool)):
            free, dims = self.random.sample(range(len(shape)), len(shape)), []
            for wanted in labels(y.shape):
                dims += [
                    axis for axis in free if label(shape[axis]) == wanted and axis not in dims
                ][:1]
            if len(dims) == y.rank:
                return y if dims == list(range(len(shape))) else hlo.broadcast(y, shape, dims)
        return hlo.iota(shape, 0, "f32") if shape else Input("")

    def unary(self, x):
        root = hlo.elementwise("sqrt", np.sqrt, hlo.elementwise("abs", np.abs, x))
        return self.random.choice([x + 1, x * -2, hlo.elementwise("ceil", np.ceil, root)])

    def binary(self, x):
        y = self.fitted(x.shape)
        chosen = hlo.select(hlo.compare("LT", x, y), x + 3, y)
        return self.random.choice([x + y, x - y, x * y, hlo.maximum(x, y), chosen])

    def positions(self, x):
        return x + hlo.convert(hlo.iota(x.shape, self.axis(x)), "f32")

    def broadcast(self, x):
        at = self.random.randint(0, x.rank)
        extent = self.random.choice([1, 3, *self.pool[0].shape])
        shape = [*x.shape[:at], extent, *x.shape[at:]]
        return hlo.broadcast(x, shape, ops.without(range(len(shape)), [at]))

    def transpose(self, x):
        return ops.transpose(x, self.random.sample(range(x.rank), x.rank))

    def reverse(self, x):
        return ops.reverse(x, self.axes(x))

    def reshape(self, x):
        at = self.axis(x)
        require(at > 0)
        first, second = x.shape[at - 1 : at + 1]
        middle = self.random.choice([[first * second], [second, first], [first, 1, second]])
        return hlo.reshape(x, [*x.shape[: at - 1], *middle, *x.shape[at + 1 :]])

    def slice(self, x):
        at = self.axis(x)
        starts, strides = [0] * x.rank, [1] * x.rank
        starts[at], strides[at] = self.random.choice([(x.shape[at] // 2, 1), (0, 2), (0, 3)])
        return ops.window(x, starts, x.shape, strides)

    def pad(self, x):
        at = self.axis(x)
        low, high, interior = ([0] * x.rank for _ in range(3))
        low[at], high[at], interior[at] = self.random.choice([(1, 2, 0), (9, 0, 0), (0, 1, 1)])
        return ops.pad(x, 5, low, high, interior)

    def concatenate(self, x):
        return hlo.concatenate([x, self.fitted(x.shape)], self.axis(x))

    def take(self, x):
        return ops.take(
            x, Input(self.random.choice("abc"), "i32", hlo.between(-1, 9)), self.axis(x)
        )

    def update(self, x):
        at = self.axis(x)
        part = self.fitted([*x.shape[:at], 1, *x.shape[at + 1 :]])
        return ops.dynamic_update_slice(x, part, [Input("", "i32") for _ in x.shape])

    def reduce(self, x):
        return self.random.choice([ops.total, ops.largest])(x, self.axes(x))

    def normalize(self, x):
        axes = self.random.choice([[self.axis(x)], [x.rank - 1]])
        return x - ops.spread(self.random.choice([ops.total, ops.largest])(x, axes), x, axes)

    def contract(self, x):
        at = self.axis(x)
        left, extent = "pqrs"[: x.rank], self.random.choice([20, *self.pool[0].shape])
        batch = [axis for axis in range(x.rank) if axis != at and self.random.random() < 0.3]
        extents = {left[axis]: x.shape[axis] for axis in (at, *batch)} | {"n": extent}
        right = "".join(self.random.sample(list(extents), len(extents)))
        shape = [extents[letter] for letter in right]
        is_static = all(isinstance(each, int) for each in shape)
        y = Input(" ".join(labels(shape)), weight=True) if is_static else self.fitted(shape)
        return ops.dot(f"{left},{right}->{left.replace(left[at], '')}n", x, y)


STEPS = [
    *[Graph.unary, Graph.positions, Graph.broadcast, Graph.reverse, Graph.slice, Graph.pad],
    *[Graph.concatenate, Graph.take, Graph.update, Graph.reduce],
    *[Graph.transpose, Graph.reshape, Graph.normalize, Graph.contract] * 2,
    *[Graph.binary] * 5,
]


def test_random_graph(build, seed):
    graph = Graph(seed)
    while len(graph.pool) < 21:
        with contextlib.suppress(UnfitError):
            graph.grow()
    # Inner values are results too, since a value with several users fuses differently.
    used = {each for x in graph.pool for each in hlo.walk(x.operands)}
    results = {
        f"value {index}": x
        for index, x in enumerate(graph.pool)
        if not isinstance(x, Input) and (x not in used or graph.random.random() < 0.1)
    }
    build(results).check(SIZES)
