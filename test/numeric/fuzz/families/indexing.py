"""Gather and scatter with any dimension numbers, and indices that are often out of range."""

import ml_dtypes
import numpy as np

from ... import hlo, ops
from ...arithmetic import apply, widen
from ..exact import INEXACT, require
from ..samples import WILD, draw_values
from .movement import INDICES, smaller
from .reducers import Reducer, draw_name, suited, unrounded


def draw_computed(g, shape, element):
    """Indices that the program gives. Those in even steps may make a gather a view."""
    if not shape or g.chance(0.6):
        return g.operand(shape, element)
    steps = hlo.iota(g.fitting(shape), g.number(0, len(shape) - 1), element)
    return g.choice([steps, steps * g.choice([2, -1]), steps + g.index(shape[0], element)])


class Indexing:
    """Windows of `x` at some indices: what a gather reads, and what a scatter writes."""

    def __init__(self, g, x, is_distinct=False):
        require(x.rank)
        axes = g.shuffled(range(x.rank))
        self.batching = sorted(axis for axis in axes[1:] if g.chance(0.25))
        axes = [axis for axis in axes if axis not in self.batching]
        self.indexed = axes[: g.choice([1, 1, 1, 2, 3])]
        self.collapsed = sorted(a for a in axes if g.chance(0.7 if a in self.indexed else 0.1))
        self.kept = ops.without(range(x.rank), self.batching + self.collapsed)
        self.sizes = [1] * x.rank
        for axis in self.kept:
            n = x.shape[axis]
            self.sizes[axis] = smaller(g, n) if axis in self.indexed or g.chance(0.2) else n

        places = g.shuffled([*self.batching, *[None] * g.choice([0, 1, 1, 1, 1, 2])])
        batch = [g.extent() if axis is None else x.shape[axis] for axis in places]
        self.places = [places.index(axis) for axis in self.batching]
        has_vector = len(self.indexed) > 1 or g.chance(0.6)
        self.vector_dim = g.number(0, len(batch)) if has_vector else len(batch)
        rank = len(batch) + len(self.kept)
        self.window_dims = sorted(g.shuffled(range(rank))[: len(self.kept)])
        self.batch_dims = ops.without(range(rank), self.window_dims)
        extents = dict(
            zip(
                self.batch_dims + self.window_dims,
                batch + [self.sizes[a] for a in self.kept],
                strict=True,
            )
        )
        self.shape = g.fitting([extents[axis] for axis in range(rank)])
        batch[self.vector_dim : self.vector_dim] = [len(self.indexed)] * has_vector
        self.indices = self._draw_indices(g, x, batch, is_distinct)

    def _draw_indices(self, g, x, shape, is_distinct):
        element = g.choice(INDICES)
        if g.chance(0.25) and not is_distinct:
            return draw_computed(g, shape, element)

        def draw(shape, case):
            end = max(g.sizes(x.shape[axis])[case] for axis in self.indexed) + 2
            if is_distinct:
                count = int(np.prod(shape))
                return g.rng.permutation(max(count, end))[:count].reshape(shape) - 1
            wild = draw_values(g.rng, shape, element, case)
            return np.where(
                g.rng.random(shape) < 0.3 * (case == WILD), wild, g.rng.integers(-1, end, shape)
            )

        return g.input(shape, element, draw)

    def numbers(self, *names):
        places = [place + (place >= self.vector_dim) for place in self.places]
        values = self.window_dims, self.collapsed, self.batching, places, self.indexed
        return dict(zip(names, values, strict=True)) | {"index_vector_dim": self.vector_dim}

    def locate(self, indices, shape, limits=None):
        """For each dimension of `x`, the position of each element of the windows, of `shape`."""
        grid = np.indices(shape, sparse=True)
        indices = widen(indices).astype(float).clip(-(2**40), 2**40).astype(int)
        if self.vector_dim == indices.ndim:
            indices = indices[..., None]
        positions = [np.zeros(shape, int) for _ in self.sizes]
        for axis, starts in zip(
            self.indexed, np.moveaxis(indices, self.vector_dim, 0), strict=True
        ):
            starts = starts if limits is None else starts.clip(0, limits[axis])
            positions[axis] += np.expand_dims(starts, self.window_dims)
        dims = self.window_dims + [self.batch_dims[place] for place in self.places]
        for axis, dim in zip(self.kept + self.batching, dims, strict=True):
            positions[axis] += grid[dim]
        return positions


def gather(g, x):
    indexing = Indexing(g, x)

    def meaning(x, indices, *given):
        sizes = given[0] if given else indexing.sizes
        require(np.less_equal(sizes, x.shape).all())
        shape = ops.without(indices.shape, [indexing.vector_dim])
        for dim, axis in zip(indexing.window_dims, indexing.kept, strict=True):
            shape.insert(dim, sizes[axis])
        return x[tuple(indexing.locate(indices, shape, np.subtract(x.shape, sizes)))]

    for axis in indexing.batching:
        if min(g.sizes(n := x.shape[axis])) == 0:
            indexing.sizes[axis] = 0 if isinstance(n, int) else hlo.minimum(n, 1)
    numbers = indexing.numbers(
        "offset_dims",
        "collapsed_slice_dims",
        "operand_batching_dims",
        "start_indices_batching_dims",
        "start_index_map",
    )
    result = ops.gather(x, indexing.indices, indexing.sizes, None, indexing.shape, **numbers)
    result.meaning = meaning
    return result


def take(g, x):
    """The commonest gather, whose rows stay whole."""
    at = g.axis(x)
    shape = [g.choice([g.extent(), smaller(g, x.shape[at])]) for _ in range(g.choice([0, 1, 1, 2]))]
    indices = draw_computed(g, shape, g.choice(INDICES))
    require(min(g.sizes(x.shape[at])) and not g.varies(x.shape[at]))
    result = ops.take(x, indices, at)
    g.fitting(result.shape)
    return result


def apply_updates(reducer, targets, updates, places, may_collide):
    """In rounds, each of which has at most one update of an element."""
    targets = [unrounded(x).flatten() for x in targets]
    order = np.argsort(places, kind="stable")
    rounds = np.arange(len(order)) - np.searchsorted(places[order], places[order])
    count = rounds.max(initial=-1) + 1
    require(count <= (300 if may_collide else 1))
    # Each update is rounded to the type of the result.
    every = [np.append(x, y.astype(x.dtype)) for x, y in zip(targets, updates, strict=True)]
    require(
        reducer.is_exact(count + 1, every, lambda x: min(ml_dtypes.finfo(x.dtype).nmant + 1, 24))
    )
    for number in range(count):
        now = order[rounds == number]
        combined = reducer.combine([x[places[now]] for x in targets], [x[now] for x in updates])
        for x, values in zip(targets, combined, strict=True):
            x[places[now]] = values
    return targets


def scatter(g, x):
    operands = [x, *[g.operand(x.shape, g.element())] * g.chance(0.15)]
    count, is_unique = len(operands), g.chance(0.2)
    names = [draw_name(g, each.element) if g.chance(0.7) else "set" for each in operands]
    may_collide = not is_unique and "set" not in names
    indexing = Indexing(g, x, is_distinct=not may_collide)
    updates = [g.operand(indexing.shape, each.element) for each in operands]
    operands, updates = (
        [suited(g, *pair) for pair in zip(names, side, strict=True)] for side in (operands, updates)
    )
    reducer = Reducer(
        operands,
        names,
        lambda *scalars: [
            scalars[count + i] if name == "set" else apply(name, *scalars[i::count])
            for i, name in enumerate(names)
        ],
    )

    def meaning(*values):
        targets, indices, news = values[:count], values[count], values[count + 1 :]
        shape = targets[0].shape
        positions = indexing.locate(indices, news[0].shape)
        is_inside = np.all(
            [(at >= 0) & (at < n) for at, n in zip(positions, shape, strict=True)], 0
        )
        places = np.ravel_multi_index([at[is_inside] for at in positions], np.maximum(shape, 1))
        results = apply_updates(reducer, targets, [x[is_inside] for x in news], places, may_collide)
        return [each.reshape(shape) for each in results]

    numbers = indexing.numbers(
        "update_window_dims",
        "inserted_window_dims",
        "input_batching_dims",
        "scatter_indices_batching_dims",
        "scatter_dims_to_operand_dims",
    )
    attributes = f"scatter_dimension_numbers = {ops.numbers_of('scatter', **numbers)}"
    attributes += ", unique_indices = true" * is_unique
    types = [(each.shape, each.element) for each in operands]
    operands = [*operands, indexing.indices, *updates]
    results = hlo.op_with_results("scatter", meaning, operands, types, attributes, reducer.region)
    return [g.settle(each) if each.element in INEXACT else each for each in results]


STEPS = {gather: 3, take: 1.5, scatter: 4}
