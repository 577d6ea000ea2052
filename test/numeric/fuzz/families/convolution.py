"""Convolution in any layout: strided, padded, dilated, reversed and grouped."""

import math

import numpy as np

from ... import window_ops
from ...arithmetic import widen
from ..exact import bulk, require
from .contraction import MAX_PRODUCTS, sum_of_products
from .windows import count_windows, unfold_rows


def convolve(x, kernel, window, feature_groups, batch_groups):
    """On tensors whose dimensions are [b, f, ...] and [o, i, ...]."""
    neutral = 1, 0, 0, 1, 1
    window = [[default, default, *each] for default, each in zip(neutral, window, strict=True)]
    rows = unfold_rows(x, x.dtype.type(0), [1, 1, *kernel.shape[2:]], *window)
    require(bulk([*rows.shape, len(kernel)]) <= 4 * MAX_PRODUCTS * feature_groups)
    groups = feature_groups * batch_groups
    kernels = np.split(kernel.reshape(*kernel.shape[:2], rows.shape[-1]), groups)
    pairs = zip(np.split(rows, groups, int(feature_groups > 1)), kernels, strict=True)
    results = [np.tensordot(part, weights, [(1, -1), (1, 2)]) for part, weights in pairs]
    return np.moveaxis(np.concatenate(results, -1), -1, 1) + 0


def draw_groups(g, extent):
    """A count that divides `extent` in every case."""
    common = math.gcd(*g.sizes(extent)) if not g.varies(extent) else 1
    return g.choice([n for n in (*range(1, 9), common) if 0 < n <= 64 and common % n == 0])


def draw_layout(g, first, second, spatial):
    return g.choice(
        [
            [first, *spatial, second],
            [first, second, *spatial],
            g.shuffled([first, second, *spatial]),
        ]
    )


def convolution(g, x):
    if x.rank < 2 or (x.rank < 4 and g.chance(0.9 if x.rank == 2 else 0.3)):
        extents = [*x.shape, *(g.extent() for _ in range(g.number(3, 4) - x.rank))]
        x = g.operand(g.shuffled(extents), x.element)
    spatial = list(range(x.rank - 2))
    layouts = [draw_layout(g, *pair, spatial) for pair in ("bf", "oi", "bf")]
    layouts[1] = g.choice([layouts[1], [*spatial, "i", "o"]])
    extents = dict(zip(layouts[0], x.shape, strict=True))
    feature_groups, batch_groups = g.choice(
        [(1, 1), (1, 1), (draw_groups(g, extents["f"]), 1), (1, draw_groups(g, extents["b"]))]
    )
    groups = feature_groups * batch_groups
    sizes = {
        "i": extents["f"] // feature_groups,
        "o": g.choice([1, 2, g.extent(), g.extent()]) * groups,
    }
    # A weight's gradient has a kernel nearly as large as the input.
    sizes |= {d: g.choice([1, 2, 3, 3, 3, 5, extents[d] // 2 + 1]) for d in spatial}
    kernel = g.small(g.finite(g.operand([sizes[each] for each in layouts[1]], x.element)))

    edges, dilations = [0, 0, 1, 1, 2, -1], [1] * 6 + [2, 3]
    window = [
        [g.choice(c) for _ in spatial]
        for c in ([1, 1, 1, 2, 3], edges, edges, dilations, dilations)
    ]
    is_dynamic = spatial and g.chance(0.25)
    if is_dynamic:
        window[g.choice([1, 2])][0] = g.choice([sizes[0] // 2, extents[0] + extents[0] // 2 * -2])
    is_reversed = [g.chance(0.15) for _ in spatial]

    def meaning(x, kernel, known):
        x = widen(x).transpose([layouts[0].index(each) for each in ("b", "f", *spatial)])
        kernel = widen(kernel).transpose([layouts[1].index(each) for each in ("o", "i", *spatial)])
        kernel = np.flip(kernel, [2 + d for d in spatial if is_reversed[d]])
        result = convolve(x, kernel, known, feature_groups, batch_groups)
        return result.transpose([["b", "f", *spatial].index(each) for each in layouts[2]])

    counts = {
        d: count_windows(extents[d], sizes[d], *(each[d] for each in window)) for d in spatial
    }
    counts |= {"b": extents["b"] // batch_groups, "f": sizes["o"]}
    result = window_ops.convolution(
        meaning,
        [g.small(x), kernel],
        layouts,
        window,
        [counts[each] for each in layouts[2]],
        g.wider(x.element) if g.chance(0.3) else x.element,
        groups=(feature_groups, batch_groups),
        is_reversed=is_reversed,
        is_dynamic=is_dynamic,
    )
    outputs = layouts[1].index("o")
    return sum_of_products(
        g, result, lambda _, kernel: kernel.size // max(kernel.shape[outputs], 1)
    )


STEPS = {convolution: 6}
