"""reduce_window with any window, cumulative ones among them, and select_and_scatter."""

import math

import numpy as np

from ... import hlo, ops, window_ops
from ...arithmetic import REALS, WHOLES, widen
from ...hlo import Tensor
from ..exact import bulk, require
from .indexing import apply_updates
from .reducers import draw_plain, draw_reducer

MAX_READS = 2e6


def count_windows(n, size, stride, low, high, base_dilation=1, dilation=1):
    """Leaves a dynamic extent for the op to give."""
    if any(isinstance(each, Tensor) for each in (n, size, stride, low, high)):
        return None
    (length,), (span,) = (
        ops.padded([n], [low], [high], [base_dilation - 1]),
        ops.padded([size], [0], [0], [dilation - 1]),
    )
    require(length >= 0)
    return 0 if length == 0 or span > length else (length - span) // stride + 1


def unfold(x, fill, sizes, strides, lows, highs, base_dilations, dilations):
    """The windows of `x`. Their positions come first, and then the places within each."""
    counts = list(
        map(count_windows, x.shape, sizes, strides, lows, highs, base_dilations, dilations)
    )
    require(bulk([*counts, *sizes]) <= MAX_READS)
    x = ops.pad_values(x, fill, lows, highs, np.subtract(base_dilations, 1))
    grid = np.indices([*counts, *sizes], sparse=True)
    steps = zip(grid[: x.ndim], strides, grid[x.ndim :], dilations, strict=True)
    if 0 in (*counts, *sizes):
        return np.zeros([*counts, *sizes], x.dtype)
    return x[tuple(at * stride + offset * dilation for at, stride, offset, dilation in steps)]


def unfold_rows(x, fill, *window):
    """With the places within a window as one dimension."""
    windows = unfold(x, fill, *window)
    return windows.reshape(*windows.shape[: x.ndim], math.prod(windows.shape[x.ndim :]))


def draw_window(g, x, is_plain):
    """Sizes, strides, low and high padding, and the dilations of the base and of the window."""
    require(x.rank)
    window = window_ops.plain_window(x.rank)
    for axis in g.axes(x):
        size = g.choice([1, 2, 2, 3, 3, 5, 11])
        edges = [0, 0, size // 2, size - 1] + [-1, size + 1] * (not is_plain)
        dilations = [1] * 5 + [2, 3] * (not is_plain)
        drawn = [size], [1, 1, 2, 3, size], edges, edges, dilations, dilations
        for attribute, choices in zip(window, drawn, strict=True):
            attribute[axis] = g.choice(choices)
    return window


def reduce_windows(g, reducer, window, shape, combine):
    """`combine(operands, inits, window)` gives the results."""

    def meaning(operands, inits, known):
        require(min(known[0]) > 0 and reducer.is_exact(math.prod(map(int, known[0])), operands))
        return [widen(x) for x in combine(operands, inits, known)]

    operands = reducer.operands, reducer.identities(g)
    results = window_ops.reduce_window(
        meaning, *operands, window, shape, reducer.body, is_dynamic=g.chance(0.2)
    )
    return [g.settle(x) for x in results]


def reduce_window(g, x):
    window = draw_window(g, x, is_plain=g.chance(0.5))
    if g.chance(0.15):
        at = g.axis(x)
        window[g.choice([0, 1, 2, 3])][at] = g.choice([x.shape[at] // 4, g.index(2, "i32") * 0]) + 1
    reducer = draw_reducer(g, x, [g.axis(x)])

    def combine(operands, inits, window):
        rows = [unfold_rows(*pair, *window) for pair in zip(operands, inits, strict=True)]
        return reducer.fold(rows, inits)

    return reduce_windows(g, reducer, window, list(map(count_windows, x.shape, *window)), combine)


def cumulative(g, x):
    """A window as long as the operand, which is how JAX writes cumsum and its relatives."""
    at, is_reversed = g.axis(x), g.chance(0.3)
    n = x.shape[at]
    window = window_ops.plain_window(x.rank)
    window[0][at], window[2 + is_reversed][at] = n, n + -1
    reducer = draw_reducer(g, x, [at])
    order = slice(None, None, -1 if is_reversed else 1)

    def combine(operands, inits, _):
        rows = [np.moveaxis(x, at, 0)[order] for x in operands]
        rows, gap = reducer.combine(rows, inits), 1
        while gap < len(rows[0]):
            later = reducer.combine([x[:-gap] for x in rows], [x[gap:] for x in rows])
            rows = [np.concatenate([x[:gap], y]) for x, y in zip(rows, later, strict=True)]
            gap *= 2
        return [np.moveaxis(x[order], 0, at) for x in rows]

    return reduce_windows(g, reducer, window, x.shape, combine)


def select_and_scatter(g, x):
    x = g.typed(x, [*REALS, *WHOLES])
    window, direction = draw_window(g, x, is_plain=True), g.choice(["GE", "GE", "LE", "GT"])
    require(not any(map(g.varies, x.shape)))
    counts = [
        count_windows(n, *rest)
        if isinstance(n, int)
        else tuple(count_windows(size, *rest) for size in g.sizes(n))
        for n, *rest in zip(x.shape, *window, strict=True)
    ]
    reducer = draw_plain(g, g.input(counts, x.element), 1)
    select = hlo.on_scalars(lambda *pair: [hlo.compare(direction, *pair)], [x.element] * 2)

    def meaning(x, source, init):
        require(x.size or not source.size)
        places = unfold_rows(np.arange(x.size).reshape(x.shape), -1, *window)
        held, *others = np.moveaxis(places, -1, 0)
        for other in others:
            (stays,) = select([x.ravel()[held], x.ravel()[other]])
            held = np.where((other < 0) | (stays & (held >= 0)), held, other)
        targets = [np.full(x.shape, init)]
        return apply_updates(reducer, targets, [source.ravel()], held.ravel(), True)[0].reshape(
            x.shape
        )

    operands = [x, *reducer.operands, *reducer.identities(g)]
    return g.settle(window_ops.select_and_scatter(meaning, operands, window, select, reducer.body))


STEPS = {reduce_window: 3, cumulative: 2, select_and_scatter: 1.2}
