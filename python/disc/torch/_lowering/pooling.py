"""Pooling over the last dimensions, and its gradients."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import sympy
import torch

from disc.torch._lowering.builder import (
    Builder,
    Operand,
    Shape,
    Size,
    Type,
    UnsupportedError,
    Value,
    array,
)
from disc.torch._lowering.convolution import per_dimension, span
from disc.torch._lowering.indexing import put_along
from disc.torch._lowering.movement import pad
from disc.torch._lowering.reductions import identity, reduce
from disc.torch._lowering.rules import rule, widen


@dataclass(frozen=True)
class _Window:
    """Each list has an entry for every dimension, pooled or not."""

    pooled: range
    sizes: list[int]
    strides: list[int]
    dilation: list[int]
    low: list[Size]
    high: list[Size]


def _window(
    count: int,
    source: Shape,
    result: Shape,
    sizes: list[int],
    strides: list[int],
    padding: list[int],
    dilation: list[int],
    rounds_up: bool,
) -> _Window:
    rank = len(source)

    def whole(amounts: list[int], default: int) -> list[int]:
        return [default] * (rank - count) + per_dimension(amounts, count)

    sizes, strides = whole(sizes, 1), whole(strides or sizes, 1)
    dilation, low = whole(dilation, 1), whole(padding, 0)
    reach = (span(result[d], strides[d]) + span(sizes[d], dilation[d]) - 1 for d in range(rank))
    high = [end - source[d] - low[d] for d, end in enumerate(reach)] if rounds_up else low
    return _Window(range(rank - count, rank), sizes, strides, dilation, low, high)


def _pool(
    inputs: Sequence[Value],
    inits: Sequence[Operand],
    combine: Callable[..., Any],
    window: _Window,
    shape: Shape,
) -> list[Value]:
    b, dtypes = inputs[0].builder, [x.dtype for x in inputs]
    padded = [pad(x, init, window.low, window.high) for x, init in zip(inputs, inits, strict=True)]
    return b.ops(
        "reduce_window",
        [*padded, *map(b.value, inits, dtypes)],
        [Type(dtype, shape) for dtype in dtypes],
        [b.region(dtypes * 2, combine)],
        window_dimensions=array(window.sizes),
        window_strides=array(window.strides),
        window_dilations=array(window.dilation),
    )


def _flatten_planes(x: Value, count: int) -> Value:
    return x.reshape((*x.shape[:-count], math.prod(x.shape[-count:])))


def _positions(x: Value, count: int) -> Value:
    """The place of each element in its plane."""
    plane = x.shape[-count:]
    return x.builder.iota([math.prod(plane)], 0).reshape(plane).expand(x.shape)


def _first_greatest(x: Value, i: Value, y: Value, j: Value) -> list[Value]:
    """Of equal numbers PyTorch takes the first, and of NaNs the last."""
    y_is_nan = y.compare("NE", y) & (x.compare("EQ", x) | (j > i))
    y_wins = (y > x) | (y.compare("EQ", x) & (j < i)) | y_is_nan
    return [y_wins.select(y, x), y_wins.select(j, i)]


def _max_pool(count: int, b: Builder, out: list[Type], x: Value, *options: Any) -> list[Value]:
    shape, least = out[0].shape, identity("maximum", x.dtype)
    window = _window(count, x.shape, shape, *options)
    # Apart, since inference reads only the values.
    (values,) = _pool([x], [least], lambda p, q: p.apply("maximum", q), window, shape)
    inputs, inits = [x, _positions(x, count)], [least, identity("minimum", torch.int64)]
    return [values, _pool(inputs, inits, _first_greatest, window, shape)[1]]


def _adaptive_max_pool(count: int, b: Builder, out: list[Type], x: Value, _: object) -> list[Value]:
    planes = list(zip(x.shape[-count:], out[0].shape[-count:], strict=True))
    if any(sympy.Mod(size, bins) != 0 for size, bins in planes):
        raise UnsupportedError("its bins may differ in size")
    split = (*x.shape[:-count], *(n for size, bins in planes for n in (bins, size // bins)))
    dtypes = [x.dtype, torch.int64]
    inits = map(b.value, [identity("maximum", x.dtype), identity("minimum", torch.int64)], dtypes)
    return b.ops(
        "reduce",
        [x.reshape(split), _positions(x, count).reshape(split), *inits],
        out,
        [b.region(dtypes * 2, _first_greatest)],
        dimensions=array(range(x.rank - count + 1, len(split), 2)),
    )


def _max_pool_backward(count: int, b: Builder, out: Type, gradient: Value, *rest: Any) -> Value:
    gradient, positions = (_flatten_planes(x, count) for x in (widen(gradient), rest[-1]))
    zeros = _flatten_planes(b.full(0, Type(gradient.dtype, out.shape)), count)
    return put_along(zeros, zeros.rank - 1, positions, gradient, "add").reshape(out.shape)


def _divide_by_area(
    sums: Value, source: Shape, window: _Window, counts_padding: bool, divisor: int | None
) -> Value:
    if divisor is not None or (
        window.high == window.low and (counts_padding or not any(window.low))
    ):
        return sums / (divisor or math.prod(window.sizes))
    area = sums.builder.value(1)
    for dim in window.pooled:
        start = sums.builder.iota(sums.shape, dim) * window.strides[dim] - window.low[dim]
        margin = window.low[dim] if counts_padding else 0
        end = (start + window.sizes[dim]).apply("minimum", source[dim] + margin)
        area = area * (end - start.apply("maximum", -margin))
    return sums / area


def _average_window(count: int, source: Shape, result: Shape, options: Sequence[Any]) -> _Window:
    sizes, strides, padding, rounds_up = options[:4]
    return _window(count, source, result, sizes, strides, padding, [1], rounds_up)


def _average_pool(count: int, b: Builder, out: Type, x: Value, *options: Any) -> Value:
    window = _average_window(count, x.shape, out.shape, options)
    (sums,) = _pool([widen(x)], [0], Value.__add__, window, out.shape)
    return _divide_by_area(sums, x.shape, window, *options[4:])


def _average_pool_backward(
    count: int, b: Builder, out: Type, gradient: Value, x: Value, *options: Any
) -> Value:
    window = _average_window(count, x.shape, gradient.shape, options)
    shares = _divide_by_area(widen(gradient), x.shape, window, *options[4:])
    dims, strides = range(x.rank), window.strides
    low = [window.sizes[d] - 1 - window.low[d] for d in dims]
    high = [x.shape[d] + window.low[d] - span(gradient.shape[d], strides[d]) for d in dims]
    spaced = pad(shares, 0, low, high, [stride - 1 for stride in strides])
    ones, zeros = [1] * x.rank, [0] * x.rank
    each = _Window(window.pooled, window.sizes, ones, ones, zeros, zeros)
    return _pool([spaced], [0], Value.__add__, each, out.shape)[0]


def _adaptive_along(x: Value, dim: int, size: Size, *, backward: bool) -> Value:
    """Resizes one dimension by the means of its bins, or shares their gradients out."""
    b, (inputs, bins) = x.builder, (size, x.shape[dim]) if backward else (x.shape[dim], size)
    if not backward and sympy.Mod(inputs, bins) == 0:
        split = (*x.shape[:dim], bins, inputs // bins, *x.shape[dim + 1 :])
        return reduce("add", x.reshape(split), [dim + 1]).apply("divide", inputs // bins)
    # Dimension `dim` of the grid is the result's, and the next is summed.
    grid = (*x.shape[:dim], size, *x.shape[dim:])
    element, each = b.iota(grid, dim + 1 - backward), b.iota(grid, dim + backward)
    start, end = each * inputs / bins, ((each + 1) * inputs + (bins - 1)) / bins
    shares = x.expand(grid, [d for d in range(len(grid)) if d != dim]) / (end - start)
    return reduce("add", ((element >= start) & (element < end)).select(shares, 0), [dim + 1])


def _adaptive(backward: bool, b: Builder, out: Type, x: Value, _: object) -> Value:
    x = widen(x)
    for dim, size in enumerate(out.shape):
        if size != x.shape[dim]:
            x = _adaptive_along(x, dim, size, backward=backward)
    return x


for _n in (2, 3):
    rule(f"max_pool{_n}d_with_indices")(partial(_max_pool, _n))
    rule(f"max_pool{_n}d_with_indices_backward")(partial(_max_pool_backward, _n))
    rule(f"adaptive_max_pool{_n}d")(partial(_adaptive_max_pool, _n))
    rule(f"adaptive_max_pool{_n}d_backward")(partial(_max_pool_backward, _n))
    rule(f"avg_pool{_n}d")(partial(_average_pool, _n))
    rule(f"avg_pool{_n}d_backward")(partial(_average_pool_backward, _n))
    rule(f"_adaptive_avg_pool{_n}d")(partial(_adaptive, False))
    rule(f"_adaptive_avg_pool{_n}d_backward")(partial(_adaptive, True))
