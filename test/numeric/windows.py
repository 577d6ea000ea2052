"""The ops that slide a window over a tensor, each with its meaning in NumPy."""

import itertools
from dataclasses import dataclass, replace

import numpy as np

from .arithmetic import widen
from .hlo import Tensor, array, op, reshape, scalar, shape_tensor, write_region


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


def _with_extents(result):
    """Lets other ops use the extents of `result` that are known only at run time."""

    def extent(axis):
        attributes = f"dimension = {axis} : i64"
        return op("get_dimension_size", lambda x: x.shape[axis], [result], (), "i32", attributes)

    result.shape = tuple(extent(i) if n is None else n for i, n in enumerate(result.shape))
    return result


def _column(slides, field):
    return [getattr(slide, field) for slide in slides]


def _is_dynamic(slides):
    return any(isinstance(x, Tensor) for slide in slides for x in vars(slide).values())


def _padding_attribute(slides):
    pairs = [[slide.low, slide.high] for slide in slides]
    return f"padding = dense<{pairs or ''}> : tensor<{len(slides)}x2xi64>"


def _padding_operand(slides):
    amounts = [amount for slide in slides for amount in (slide.low, slide.high)]
    return reshape(shape_tensor(amounts), [len(slides), 2])


def convolution(layouts, x, w, slides, *, features=1, batches=1, flips=(), element=None):
    """`layouts` is such as "b01f,01io->b01f". The sizes of `slides` come from the kernel."""
    names = layouts.replace("->", ",").split(",")
    spatial = "".join(map(str, range(len(slides))))
    usual = [spatial + "bf", spatial + "io", spatial + "bf"]
    orders = [[given.index(c) for c in want] for given, want in zip(names, usual, strict=True)]

    def meaning(x, w, padding=None):
        wide = widen(x).dtype if widen(x).dtype.kind in "fc" else np.int64
        x, w = x.astype(wide).transpose(orders[0]), w.astype(wide).transpose(orders[1])
        w = np.flip(w, flips)
        known = [replace(slide, size=n) for slide, n in zip(slides, w.shape, strict=False)]
        if padding is not None:
            known = [replace(s, low=a, high=b) for s, (a, b) in zip(known, padding, strict=True)]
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
    lists = [f"[{', '.join(name)}]" for name in names]
    reversal = ", ".join(str(axis in flips).lower() for axis in range(len(slides)))
    attributes = [
        f"dimension_numbers = #stablehlo.conv<{lists[0]}x{lists[1]}->{lists[2]}>",
        f"feature_group_count = {features}, batch_group_count = {batches}",
        array("window_strides", _column(slides, "stride")),
        array("lhs_dilation", _column(slides, "base")),
        array("rhs_dilation", _column(slides, "dilation")),
        *([f"window_reversal = array<i1: {reversal}>"] if flips else []),
    ]
    name, operands = "convolution", [x, w]
    if _is_dynamic(slides):
        name, operands = "dynamic_conv", [x, w, _padding_operand(slides)]
    else:
        attributes.append(_padding_attribute(slides))
    shape = [shape[axis] for axis in np.argsort(orders[2])]
    return _with_extents(op(name, meaning, operands, shape, element, ", ".join(attributes)))


_LISTS = {
    "window_dimensions": "size",
    "window_strides": "stride",
    "base_dilations": "base",
    "window_dilations": "dilation",
}


def reduce_window(body, combine, inputs, inits, slides):
    """`body` writes the reducer, and `combine` is the same function on NumPy arrays."""
    count = len(inputs)

    def meaning(*operands):
        known = slides
        if lists := operands[2 * count :]:
            rows = zip(*lists, strict=True)
            known = [Slide(n, stride, *pad, base, gap) for n, stride, base, gap, pad in rows]
        shape = operands[0].shape
        running = [np.full(_counts(shape, known), widen(x)) for x in operands[count : 2 * count]]
        for _, index, is_element in _taps(shape, known):
            both = combine(*running, *(_read(widen(x), index) for x in operands[:count]))
            running = [np.where(is_element, *pair) for pair in zip(both, running, strict=True)]
        return running

    operands = [*inputs, *(scalar(init, x.element) for init, x in zip(inits, inputs, strict=True))]
    if _is_dynamic(slides):
        name, attributes = "mhlo.dynamic_reduce_window", []
        operands += [shape_tensor(_column(slides, field)) for field in _LISTS.values()]
        operands.append(_padding_operand(slides))
    else:
        name, attributes = "reduce_window", [_padding_attribute(slides)]
        attributes += [array(key, _column(slides, field)) for key, field in _LISTS.items()]
    region = write_region(body, [x.element for x in inputs] * 2)
    shape = [slide.count(n) for slide, n in zip(slides, inputs[0].shape, strict=True)]
    text = ", ".join(attributes)
    results = [
        op(name, lambda *x, i=i: meaning(*x)[i], operands, shape, each.element, text, region)
        for i, each in enumerate(inputs)
    ]
    for index, result in enumerate(results):
        result.result_types, result.result_index = [each.type for each in results], index
    return [_with_extents(result) for result in results]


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
    regions = ", ".join(write_region(body, [x.element] * 2)[1:-1] for body in bodies)
    attributes = [array(key, _column(slides, _LISTS[key])) for key in list(_LISTS)[:2]]
    text = ", ".join([*attributes, _padding_attribute(slides)])
    operands = [x, source, scalar(init, x.element)]
    return op("select_and_scatter", meaning, operands, x.shape, None, text, f"({regions})")
