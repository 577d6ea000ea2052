"""Ops that rearrange elements. Extents come from PyTorch's type of the result."""

import itertools
from collections.abc import Sequence

import sympy
import torch

from disc.torch._lowering.builder import (
    Builder,
    Operand,
    Size,
    Type,
    Value,
    array,
    is_static,
)
from disc.torch._lowering.rules import axis, replaced, require_constant, rule


def slice_of(
    x: Value, starts: Sequence[Size], shape: Sequence[Size], steps: Sequence[Size] | None = None
) -> Value:
    result = Type(x.dtype, tuple(shape))
    if result == x.type:
        return x
    if 0 in result.shape:
        return x.builder.full(0, result)
    steps = steps or [1] * x.rank
    limits = [
        start + (size - 1) * step + 1
        for start, size, step in zip(starts, result.shape, steps, strict=True)
    ]
    if is_static([*starts, *limits, *steps]):
        return x.builder.op(
            "slice",
            [x],
            result,
            start_indices=array(starts),
            limit_indices=array(limits),
            strides=array(steps),
        )
    limits = [
        limit if step == 1 else _greater(limit, start)
        for start, limit, step in zip(starts, limits, steps, strict=True)
    ]
    bounds = map(x.builder.sizes, (starts, limits, steps))
    return x.builder.op("real_dynamic_slice", [x, *bounds], result)


def narrow(x: Value, dim: int, start: Size, size: Size, step: Size = 1) -> Value:
    starts, steps = replaced((0,) * x.rank, dim, start), replaced((1,) * x.rank, dim, step)
    return slice_of(x, starts, replaced(x.shape, dim, size), steps)


def pad(
    x: Value,
    element: Operand,
    low: Sequence[Size],
    high: Sequence[Size],
    holes: Sequence[Size] | None = None,
) -> Value:
    holes = holes or [0] * x.rank
    if all(amount == 0 for amount in (*low, *high, *holes)):
        return x
    shape = tuple(
        before + size + _greater(size - 1, 0) * hole + after
        for before, size, hole, after in zip(low, x.shape, holes, high, strict=True)
    )
    b, result = x.builder, Type(x.dtype, shape)
    operands = [x, b.value(element, x.dtype)]
    if not is_static([*low, *high, *holes]):
        return b.op("dynamic_pad", [*operands, *map(b.sizes, (low, high, holes))], result)
    return b.op(
        "pad",
        operands,
        result,
        edge_padding_low=array(low),
        edge_padding_high=array(high),
        interior_padding=array(holes),
    )


def concatenate(parts: Sequence[Value], dim: int) -> Value:
    first = parts[0]
    if len(parts) == 1:
        return first
    shape = replaced(first.shape, dim, sum(part.shape[dim] for part in parts))
    return first.builder.op("concatenate", parts, Type(first.dtype, shape), dimension=dim)


def reverse(x: Value, dims: Sequence[int]) -> Value:
    return x.builder.op("reverse", [x], x.type, dimensions=array(dims)) if x.rank and dims else x


def _plain(size: Size) -> Size:
    return int(size) if size.is_Integer else size


def _greater(a: Size, b: Size) -> Size:
    return _plain(sympy.Max(a, b))


def _from_start(index: Size, size: Size) -> Size:
    """An index that may count from the end."""
    if sympy.sympify(index).is_nonnegative:
        return index
    return _plain(index + size * sympy.Min(sympy.Max(-index, 0), 1))


def _slice_start(start: Size | None, size: Size, length: Size) -> Size:
    if start is None or start == 0:
        return 0
    # A slice that has elements starts inside.
    start = _greater(_from_start(start, size), 0)
    return start if sympy.sympify(length).is_positive else _plain(sympy.Min(start, size))


@rule("view _unsafe_view squeeze.dim squeeze.dims squeeze unsqueeze")
def reshape(b: Builder, out: Type, x: Value, *_: object) -> Value:
    return x.reshape(out.shape)


@rule("expand")
def expand(b: Builder, out: Type, x: Value, *_: object) -> Value:
    return x.expand(out.shape)


@rule("permute")
def permute(b: Builder, out: Type, x: Value, dims: list[int]) -> Value:
    return x.permute([axis(dim, x.rank) for dim in dims])


@rule("slice.Tensor")
def slice_(b: Builder, out: Type, x: Value, dim: int, start: Size, end: Size, step: Size) -> Value:
    dim = axis(dim, x.rank)
    size = out.shape[dim]
    return narrow(x, dim, _slice_start(start, x.shape[dim], size), size, step)


def _position(b: Builder, index: Size, size: Size) -> Size:
    position = _from_start(index, size)
    if not is_static([position, size]):
        inside = (b.value(position) >= 0) & (b.value(position) < size)
        b.require(inside, "index {0} is out of range for a dimension of size {1}", index, size)
    return position


@rule("select.int")
def select(b: Builder, out: Type, x: Value, dim: int, index: Size) -> Value:
    dim = axis(dim, x.rank)
    return narrow(x, dim, _position(b, index, x.shape[dim]), 1).reshape(out.shape)


@rule("split_with_sizes")
def split(b: Builder, out: list[Type], x: Value, sizes: object, dim: int) -> list[Value]:
    dim = axis(dim, x.rank)
    lengths = [part.shape[dim] for part in out]
    starts = itertools.accumulate(lengths, initial=0)
    return [narrow(x, dim, start, length) for start, length in zip(starts, lengths, strict=False)]


@rule("cat")
def cat(b: Builder, out: Type, parts: list[Value], dim: int) -> Value:
    # An empty vector may be joined to a tensor of any rank.
    parts = [part.to(out.dtype) for part in parts if 0 not in part.shape]
    return concatenate(parts, axis(dim, len(out.shape))) if parts else b.full(0, out)


@rule("slice_scatter")
def slice_scatter(
    b: Builder, out: Type, x: Value, update: Value, dim: int, start: Size, end: Size, step: Size
) -> Value:
    dim, update = axis(dim, x.rank), update.to(x.dtype)
    size, length = x.shape[dim], update.shape[dim]
    if length in (0, size):
        return x if length == 0 else update
    zeros = (0,) * x.rank
    low = replaced(zeros, dim, _slice_start(start, size, length))
    if step == 1:
        return b.op("dynamic_update_slice", [x, update, *map(b.value, low)], x.type)
    high = replaced(zeros, dim, size - low[dim] - length - _greater(length - 1, 0) * (step - 1))
    holes = replaced(zeros, dim, step - 1)
    written = pad(b.full(True, Type(torch.bool, update.shape)), False, low, high, holes)
    return written.reshape(x.shape).select(pad(update, 0, low, high, holes).reshape(x.shape), x)


@rule("select_scatter")
def select_scatter(b: Builder, out: Type, x: Value, update: Value, dim: int, index: Size) -> Value:
    dim = axis(dim, x.rank)
    update = update.reshape(replaced(x.shape, dim, 1))
    return slice_scatter(b, out, x, update, dim, _position(b, index, x.shape[dim]), None, 1)


@rule("constant_pad_nd")
def constant_pad(b: Builder, out: Type, x: Value, amounts: list[Size], element: Operand) -> Value:
    amounts = [*amounts, *[0] * (2 * x.rank - len(amounts))]
    return pad(x, element, amounts[-2::-2], amounts[::-2])


@rule("flip")
def flip(b: Builder, out: Type, x: Value, dims: list[int]) -> Value:
    return reverse(x, [axis(dim, x.rank) for dim in dims])


@rule("repeat")
def repeat(b: Builder, out: Type, x: Value, counts: list[Size]) -> Value:
    x = x.reshape((1,) * (len(counts) - x.rank) + x.shape)
    paired = [size for pair in zip(counts, x.shape, strict=True) for size in pair]
    return x.expand(paired, range(1, len(paired), 2)).reshape(out.shape)


@rule("diagonal")
def diagonal(b: Builder, out: Type, x: Value, offset: int, first: int, second: int) -> Value:
    require_constant("offset", offset)
    dims = [axis(first, x.rank), axis(second, x.rank)]
    x = x.permute([*(dim for dim in range(x.rank) if dim not in dims), *dims])
    rows, columns = x.shape[-2:]
    flat = x.reshape((*x.shape[:-2], rows * columns))
    start = _slice_start(max(offset, 0) + max(-offset, 0) * columns, rows * columns, out.shape[-1])
    return narrow(flat, flat.rank - 1, start, out.shape[-1], columns + 1)
