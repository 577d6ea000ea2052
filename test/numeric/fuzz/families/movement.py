"""The ops that only move elements, in their static and dynamic forms."""

import numpy as np

from ... import hlo, ops
from ...arithmetic import WHOLES
from ...hlo import ALL_TYPES, scalar
from ..exact import bulk, guard, require

INDICES = ["i32"] * 12 + ["i64"] * 3 + WHOLES


def replaced(items, axis, *new):
    return [*items[:axis], *new, *items[axis + 1 :]]


def smaller(g, extent):
    """An extent that is at most this one."""
    bound = g.choice([1, 2, 3, 8, 20])
    least = min(extent, bound) if isinstance(extent, int) else hlo.minimum(extent, bound)
    if min(g.sizes(extent)) >= bound and not g.varies(extent):
        least = bound
    return g.choice([extent, least, least, (extent + 1) // 2])


def transpose(g, x):
    require(x.rank > 1)
    return ops.transpose(x, g.shuffled(range(x.rank)))


def reverse(g, x):
    return ops.reverse(x, g.axes(x))


def broadcast(g, x):
    """Adds, permutes and stretches dimensions. A dynamic one may be 1 only at run time."""
    sources = list(range(x.rank)) if g.chance(0.7) else g.shuffled(range(x.rank))
    for _ in range(g.choice([0, 1, 1, 1, 2])):
        sources.insert(g.number(0, len(sources)), None)
    shape = [g.extent() if i is None or g.are_equal(x.shape[i], 1) else x.shape[i] for i in sources]
    if shape and g.chance(0.15) and not g.varies(shape[-1]):
        shape[-1] = g.given([3 if n == 1 else n for n in g.sizes(shape[-1])], "i32")
    return hlo.broadcast(x, g.fitting(shape), [sources.index(i) for i in range(x.rank)])


def reshape(g, x):
    at = g.axis(x)
    n, rest = x.shape[at], x.shape[at + 1 :]
    shapes = [replaced(x.shape, at, *g.shuffled([n, 1]))]
    for factor in (1, 2, 3, 4, 8):
        if not g.varies(n) and all(size % factor == 0 for size in g.sizes(n)):
            pair = [n // factor, factor]
            shapes += [replaced(x.shape, at, *g.shuffled(pair))] * (factor > 1)
    if g.are_equal(n, 1):
        shapes.append(replaced(x.shape, at))
    if rest:
        joined = [*x.shape[:at], n * rest[0], *rest[1:]]
        shapes += [joined, joined, [*x.shape[:at], rest[0], n, *rest[1:]]]
    return hlo.reshape(x, g.choice(shapes))


def slice_(g, x):
    starts, limits, strides = [0] * x.rank, list(x.shape), [1] * x.rank
    for at in g.axes(x):
        limits[at] = g.choice([x.shape[at], smaller(g, x.shape[at])])
        starts[at] = g.choice([0, limits[at] // 2, smaller(g, limits[at] // 2)])
        strides[at] = g.choice([1, 1, 1, 2, 3])
    return ops.window(x, starts, limits, strides)


def slice_by_data(g, x):
    """Its start is data that cancels, as in JAX's dynamic_slice, or its size is data too."""
    at = g.axis(x)
    sizes, starts = list(x.shape), [scalar(0)] * x.rank
    starts[at] = g.index(x.shape[at], "i32")
    wanted = hlo.maximum(g.index(x.shape[at], "i32"), 0)
    sizes[at] = g.choice([smaller(g, x.shape[at]), hlo.minimum(wanted, x.shape[at])])
    limits = [start + size for start, size in zip(starts, sizes, strict=True)]

    def meaning(x, starts, limits, _):
        return x[ops.clamped(x.shape, starts, limits - starts)]

    bounds = map(hlo.shape_tensor, (starts, limits, [1] * x.rank))
    result = hlo.op("real_dynamic_slice", meaning, [x, *bounds], sizes)
    return guard(result, lambda _, starts, *__: (abs(starts.astype(float)) < 2**30).all())


def set_dimension_size(g, x):
    at = g.axis(x)
    size = hlo.minimum(hlo.maximum(g.index(x.shape[at], "i32"), 0), x.shape[at])

    def meaning(x, size):
        return x.take(range(size), at)

    shape, attributes = replaced(x.shape, at, size), f"dimension = {at} : i64"
    return hlo.op("set_dimension_size", meaning, [x, size], shape, None, attributes)


def starts_in(g, x):
    element = g.choice(INDICES)
    return [g.index(n, element) for n in x.shape]


def dynamic_slice(g, x):
    require(x.rank)
    sizes = [
        g.choice([least, g.number(min(least, 1), least)])
        for least in map(min, map(g.sizes, x.shape))
    ]
    result = ops.dynamic_slice(x, starts_in(g, x), sizes)
    return guard(result, lambda x, *_: np.less_equal(sizes, x.shape).all())


def dynamic_update_slice(g, x):
    require(x.rank)
    axes = g.axes(x)
    shape = [smaller(g, n) if axis in axes else n for axis, n in enumerate(x.shape)]
    update = g.operand(shape, x.element)
    if g.chance(0.3):
        update = ops.window(g.choice([x, reverse(g, x)]), [0] * x.rank, shape)
    return ops.dynamic_update_slice(x, update, starts_in(g, x))


def concatenate(g, x):
    at = g.axis(x)
    extents = [g.choice([x.shape[at], g.extent()]) for _ in range(g.choice([0, 1, 1, 1, 2, 4]))]
    others = [g.operand(replaced(x.shape, at, n), x.element) for n in extents]
    return hlo.concatenate(g.shuffled([x, *others]), at)


def pad(g, x):
    require(x.rank)
    edges = [[0] * x.rank for _ in range(3)]
    for at in g.axes(x):
        for edge, choices in zip(
            edges, [[0, 1, 2, 9, -1, -3]] * 2 + [[0, 0, 0, 1, 2]], strict=True
        ):
            edge[at] = g.choice(choices)
    value = g.operand([], x.element)
    if g.chance(0.7):
        result = ops.pad(x, value, *edges)
    else:
        for edge in g.shuffled(edges)[:2]:
            at = g.axis(x)
            n = x.shape[at]
            edge[at] = g.choice([g.given(g.rng.integers(0, 4, len(g.cases)), "i32"), smaller(g, n)])
        result = ops.dynamic_pad(x, value, *edges)

    def has_extents(x, _, *given):
        return min(ops.padded(x.shape, *(given or edges))) >= 0

    def is_moderate(x, _, *given):
        return bulk(ops.padded(x.shape, *(given or edges))) < 2e5

    return guard(guard(result, has_extents), is_moderate)


def positions(g, x):
    """An iota of any type that can hold it, or an extent as data."""
    at, element = g.axis(x), g.element([each for each in ALL_TYPES if each != "i1"])
    if g.chance(0.3):
        y = hlo.like(g.convert(x.measure(at), element), x)
    else:
        y = hlo.iota(x.shape, at, element)
        y = g.settle(y) if element not in WHOLES else y
    return hlo.select(g.convert(x, "i1"), y, g.operand(x.shape, element))


def retype(g, x):
    """Forgets static extents, or makes static those that are the same in all cases."""
    sizes = [set(g.sizes(n)) if not g.varies(n) else () for n in x.shape]
    shape = [min(each) if len(each) == 1 and g.chance(0.5) else None for each in sizes]
    return hlo.op("convert", lambda x: x, [x], shape)


def barrier(g, x):
    return hlo.op("optimization_barrier", lambda x: x, [x], x.shape)


STEPS = {
    transpose: 5,
    reverse: 2,
    broadcast: 4,
    reshape: 5,
    slice_: 3,
    slice_by_data: 1,
    dynamic_slice: 1.5,
    dynamic_update_slice: 3,
    concatenate: 3,
    pad: 3,
    positions: 1,
    set_dimension_size: 0.5,
    retype: 1,
    barrier: 0.2,
}
