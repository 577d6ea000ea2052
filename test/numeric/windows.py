"""The ops that slide a window over a tensor, each with its meaning in NumPy."""

import itertools
from dataclasses import dataclass, fields, replace

import numpy as np

from . import window_ops
from .arithmetic import widen
from .hlo import on_scalars, scalar


@dataclass
class Slide:
    """How windows move along one axis. A field may be a Tensor of rank 0."""

    size: int = 1
    stride: int = 1
    low: int = 0
    high: int = 0
    base: int = 1
    dilation: int = 1

    def sources(self, extent):
        """For each window and each place in it, the index of an element, or -1 for padding."""
        padded = self.low + max((extent - 1) * self.base + 1, 0) + self.high
        span = max((self.size - 1) * self.dilation + 1, 0)
        starts = np.arange(0, padded - span + 1 if padded > 0 else 0, self.stride)
        places = starts[:, None] + np.arange(self.size) * self.dilation - self.low
        index, hole = np.divmod(places, self.base)
        return np.where((hole == 0) & (index >= 0) & (index < extent), index, -1)

    def count(self, extent):
        """None if it is known only at run time."""
        is_static = all(isinstance(x, int) for x in (extent, *vars(self).values()))
        return len(self.sources(extent)) if is_static else None


def _taps(shape, slides):
    """For each place in a window, in order: an index into a tensor, and where that is valid."""
    sources = [slide.sources(n) for slide, n in zip(slides, shape, strict=True)]
    for place in itertools.product(*(range(slide.size) for slide in slides)):
        index = np.ix_(*(each[:, at] for each, at in zip(sources, place, strict=True)))
        index = tuple(np.broadcast_arrays(*index))
        yield place, index, np.all([each >= 0 for each in index], axis=0)


def _counts(shape, slides):
    return [len(slide.sources(n)) for slide, n in zip(slides, shape, strict=True)]


def _read(x, index):
    """The index -1 reads a zero."""
    widths = [(0, 1)] * len(index) + [(0, 0)] * (x.ndim - len(index))
    return np.pad(x, widths)[index] if index else x


def _to_window(slides):
    return [[getattr(slide, field.name) for slide in slides] for field in fields(Slide)]


def _to_slides(window):
    return [Slide(*row) for row in zip(*window, strict=True)]


def convolution(layouts, x, w, slides, *, features=1, batches=1, flips=(), element=None):
    """`layouts` is such as "b01f,01io->b01f". The sizes of `slides` come from the kernel."""
    names = layouts.replace("->", ",").split(",")
    spatial = "".join(map(str, range(len(slides))))
    usual = [spatial + "bf", spatial + "io", spatial + "bf"]
    orders = [[given.index(c) for c in want] for given, want in zip(names, usual, strict=True)]

    def meaning(x, w, window):
        wide = widen(x).dtype if widen(x).dtype.kind in "fc" else np.int64
        x, w = x.astype(wide).transpose(orders[0]), w.astype(wide).transpose(orders[1])
        w = np.flip(w, flips)
        known = _to_slides([w.shape[:-2], *window])
        parts = np.split(x, batches, -2) if batches > 1 else np.split(x, features, -1)
        groups = []
        for part, kernel in zip(parts, np.split(w, len(parts), -1), strict=True):
            extents = part.shape[:-2]
            total = np.zeros([*_counts(extents, known), part.shape[-2], kernel.shape[-1]], wide)
            for place, index, _ in _taps(extents, known):
                total += _read(part, index) @ kernel[place]
            groups.append(total)
        return np.concatenate(groups, -1).transpose(np.argsort(orders[2]))

    lhs, rhs = ([t.shape[axis] for axis in order] for t, order in zip((x, w), orders, strict=False))
    shape = [replace(s, size=k).count(n) for s, n, k in zip(slides, lhs, rhs, strict=False)]
    shape += [lhs[-2] // batches if batches > 1 else lhs[-2], rhs[-1]]
    shape = [shape[axis] for axis in np.argsort(orders[2])]
    options = {
        "groups": (features, batches),
        "is_reversed": [i in flips for i in range(len(slides))],
    }
    window = _to_window(slides)[1:]
    return window_ops.convolution(meaning, [x, w], names, window, shape, element, **options)


def reduce_window(body, combine, inputs, inits, slides):
    """`body` writes the reducer, and `combine` is the same function on NumPy arrays."""

    def meaning(inputs, inits, window):
        shape, known = inputs[0].shape, _to_slides(window)
        running = [np.full(_counts(shape, known), widen(x)) for x in inits]
        for _, index, is_element in _taps(shape, known):
            both = combine(*running, *(_read(widen(x), index) for x in inputs))
            running = [np.where(is_element, *pair) for pair in zip(both, running, strict=True)]
        return running

    inits = [scalar(init, x.element) for init, x in zip(inits, inputs, strict=True)]
    shape = [slide.count(n) for slide, n in zip(slides, inputs[0].shape, strict=True)]
    region = on_scalars(body, [x.element for x in inputs] * 2)
    return window_ops.reduce_window(meaning, inputs, inits, _to_window(slides), shape, region)


def select_and_scatter(select, stays, x, source, init, slides):
    """Adds. `select` writes the predicate, and `stays` is the same function on NumPy arrays."""

    def meaning(x, source, init):
        positions = np.arange(x.size).reshape(x.shape)
        held, chosen = np.zeros(source.shape, x.dtype), np.full(source.shape, -1)
        for _, index, is_element in _taps(x.shape, slides):
            takes = is_element & ((chosen < 0) | ~stays(held, _read(x, index)))
            held = np.where(takes, _read(x, index), held)
            chosen = np.where(takes, _read(positions, index), chosen)
        result = np.full(x.size, widen(init))
        np.add.at(result, chosen[chosen >= 0], widen(source)[chosen >= 0])
        return result.reshape(x.shape)

    bodies = lambda a, b: [select(a, b)], lambda a, b: [a + b]
    regions = [on_scalars(body, [x.element] * 2) for body in bodies]
    operands = [x, source, scalar(init, x.element)]
    return window_ops.select_and_scatter(meaning, operands, _to_window(slides), *regions)
