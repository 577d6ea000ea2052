"""Lowerings of the ops that TensorFlow's own gets wrong or leaves when a shape is dynamic.

A rule takes an op whose operands are lowered already, and gives what replaces its results.
"""

import math
import operator
from collections.abc import Callable, Iterable
from typing import Any, TypeAlias

import numpy as np
import tensorflow as tf

import disc
from disc.tensorflow import _hlo as hlo
from disc.tensorflow._hlo import Extent, Tensor, extents_of

Op: TypeAlias = Any
Rule: TypeAlias = Callable[[Op], Any]

RULES: dict[str, Rule] = {}

_LARGEST = 2**31 - 1
"""Extents are of int32, as `tf.shape` gives them."""


def _rule(*names: str) -> Callable[[Rule], Rule]:
    def register(rule: Rule) -> Rule:
        RULES.update(dict.fromkeys(names, rule))
        return rule

    return register


def _constant(op: Op, index: int) -> Any:
    value = tf.get_static_value(op.inputs[index])
    if value is None:
        raise disc.Error(f"input {index} of {op.type} must be a constant")
    return value.tolist()


def _scalar(tensor: Tensor) -> Extent:
    value = tf.get_static_value(tensor)
    return tf.cast(tensor, tf.int32) if value is None else int(np.clip(value, -_LARGEST, _LARGEST))


def _entries(vector: Tensor) -> list[Extent]:
    if (values := tf.get_static_value(vector)) is not None:
        return list(values.clip(-_LARGEST, _LARGEST).tolist())
    scalars = vector.op.inputs if vector.op.type == "Pack" else tf.unstack(vector)
    return [_scalar(scalar) for scalar in scalars]


def _choose(test: Any, if_true: Extent, if_false: Extent) -> Extent:
    if isinstance(test, bool):
        return if_true if test else if_false
    return tf.where(test, if_true, if_false)


def _max(a: Extent, b: Extent) -> Extent:
    return max(a, b) if isinstance(a, int) and isinstance(b, int) else tf.maximum(a, b)


def _min(a: Extent, b: Extent) -> Extent:
    return min(a, b) if isinstance(a, int) and isinstance(b, int) else tf.minimum(a, b)


def _divide(a: Extent, b: Extent) -> Extent:
    """Neither is negative, which spares the corrections that `//` makes on tensors."""
    return a // b if isinstance(a, int) and isinstance(b, int) else tf.raw_ops.Div(x=a, y=b)


def _interleave(first: Iterable[Extent], second: Iterable[Extent]) -> list[Extent]:
    return [each for pair in zip(first, second, strict=True) for each in pair]


def _with_known(extents: list[Extent], result: Tensor) -> list[Extent]:
    pairs = zip(extents, result.shape, strict=True)
    return [extent if known is None else known for extent, known in pairs]


# Shapes.


@_rule("Reshape")
def _reshape(op: Op) -> Tensor:
    x, entries = op.inputs[0], _entries(op.inputs[1])
    others = math.prod(_choose(entry < 0, 1, entry) for entry in entries)
    rest = _divide(math.prod(extents_of(x)), _max(others, 1))
    extents = [_choose(entry < 0, rest, entry) for entry in entries]
    return hlo.reshape(x, _with_known(extents, op.outputs[0]))


def insert_axis(x: Tensor, axis: int) -> Tensor:
    extents = extents_of(x)
    extents.insert(axis % (len(extents) + 1), 1)
    return hlo.reshape(x, extents)


def drop_axes(x: Tensor, axes: list[int]) -> Tensor:
    dropped = {axis % x.shape.rank for axis in axes}
    return hlo.reshape(x, [each for at, each in enumerate(extents_of(x)) if at not in dropped])


@_rule("ExpandDims")
def _expand_dims(op: Op) -> Tensor:
    return insert_axis(op.inputs[0], int(tf.get_static_value(op.inputs[1]).item()))


@_rule("Squeeze")
def _squeeze(op: Op) -> Tensor:
    return drop_axes(op.inputs[0], op.get_attr("squeeze_dims"))


@_rule("Pack")
def _pack(op: Op) -> Tensor:
    axis = op.get_attr("axis")
    return tf.concat([insert_axis(x, axis) for x in op.inputs], axis)


@_rule("Tile")
def _tile(op: Op) -> Tensor:
    counts, extents = _entries(op.inputs[1]), extents_of(op.inputs[0])
    spread = _interleave(counts, extents)
    copies = hlo.broadcast(op.inputs[0], spread, range(1, len(spread), 2))
    return hlo.reshape(copies, list(map(operator.mul, counts, extents)))


@_rule("OneHot")
def _one_hot(op: Op) -> Tensor:
    indices, depth, on, off = op.inputs
    axis, extents = op.get_attr("axis") % (indices.shape.rank + 1), extents_of(indices)
    extents.insert(axis, _scalar(depth))
    spread = hlo.broadcast(indices, extents, [at for at in range(len(extents)) if at != axis])
    return tf.where(tf.cast(spread, tf.int64) == hlo.iota(extents, axis, tf.int64), on, off)


@_rule("SpaceToBatchND")
def _space_to_batch(op: Op) -> Tensor:
    x, blocks, padding = op.inputs[0], _constant(op, 1), op.inputs[2]
    count, rank = len(blocks), x.shape.rank
    x = tf.pad(x, tf.pad(padding, [[1, rank - count - 1], [0, 0]]))
    batch, *extents = extents_of(x)
    outer, rest = list(map(_divide, extents, blocks)), extents[count:]
    x = hlo.reshape(x, [batch, *_interleave(outer, blocks), *rest])
    end = 2 * count + 1
    x = tf.transpose(x, [*range(2, end, 2), 0, *range(1, end, 2), *range(end, rank + count)])
    return hlo.reshape(x, [math.prod(blocks) * batch, *outer, *rest])


@_rule("BatchToSpaceND")
def _batch_to_space(op: Op) -> Tensor:
    x, blocks, crops = op.inputs[0], _constant(op, 1), _entries(tf.reshape(op.inputs[2], [-1]))
    count, (batch, *extents) = len(blocks), extents_of(x)
    batch = _divide(batch, math.prod(blocks))
    x = hlo.reshape(x, [*blocks, batch, *extents])
    end = 2 * count + 1
    order = _interleave(range(count + 1, end), range(count))
    x = tf.transpose(x, [count, *order, *range(end, x.shape.rank)])
    spatial = [extent * block for extent, block in zip(extents, blocks, strict=False)]
    x = hlo.reshape(x, [batch, *spatial, *extents[count:]])
    for at, extent in enumerate(spatial):
        x = slice_along(x, at + 1, crops[2 * at], extent - crops[2 * at] - crops[2 * at + 1])
    return x


# Slices.


def slice_along(x: Tensor, axis: int, start: Extent, size: Extent) -> Tensor:
    ranges = [(0, extent, 1) for extent in extents_of(x)]
    ranges[axis] = (start, start + size, 1)
    return hlo.slice_of(x, ranges)


@_rule("Slice")
def _slice(op: Op) -> Tensor:
    x, starts, sizes = op.inputs[0], _entries(op.inputs[1]), _entries(op.inputs[2])
    for axis, (start, size, extent) in enumerate(zip(starts, sizes, extents_of(x), strict=True)):
        size = _choose(size < 0, extent - start, size)
        if isinstance(start, int):
            # HLO checks the size of a slice, but clamps its start.
            x = slice_along(x, axis, 0, start + size)
        x = slice_along(x, axis, start, size)
    return x


def _split(x: Tensor, axis: int, sizes: list[Extent]) -> list[Tensor]:
    # Slices alone would accept sizes that leave a part of the axis over.
    extents = extents_of(x)
    extents[axis] = sum(sizes)
    x = hlo.reshape(x, extents)
    return [slice_along(x, axis, sum(sizes[:at]), size) for at, size in enumerate(sizes)]


@_rule("Split")
def _split_evenly(op: Op) -> list[Tensor]:
    axis, x, count = _constant(op, 0), op.inputs[1], len(op.outputs)
    return _split(x, axis, [_divide(extents_of(x)[axis], count)] * count)


@_rule("SplitV")
def _split_by_sizes(op: Op) -> list[Tensor]:
    x, sizes, axis = op.inputs[0], _entries(op.inputs[1]), _constant(op, 2)
    rest = extents_of(x)[axis] - sum(_max(size, 0) for size in sizes)
    return _split(x, axis, [_choose(size < 0, rest, size) for size in sizes])


@_rule("Unpack")
def _unpack(op: Op) -> list[Tensor]:
    axis = op.get_attr("axis")
    return [drop_axes(x, [axis]) for x in _split(op.inputs[0], axis, [1] * len(op.outputs))]


def _forward_range(
    begin: Extent | None, end: Extent | None, stride: int, extent: Extent
) -> tuple[Extent, Extent, int]:
    """Resolves Python's `begin:end:stride`. A negative stride gives a range of the reverse."""

    def position(index: Extent) -> Extent:
        index = _choose(index < 0, index + extent, index)
        return _min(_max(index if stride > 0 else extent - 1 - index, 0), extent)

    start = 0 if begin is None else position(begin)
    limit = extent if end is None else position(end)
    return start, limit if begin is None or end is None else _max(start, limit), abs(stride)


@_rule("StridedSlice")
def _strided_slice(op: Op) -> Tensor:
    x, strides = op.inputs[0], _constant(op, 3)
    extents = extents_of(x)
    ranges = [(0, extent, 1) for extent in extents]
    # For each axis of the result, the axis of `x` that it is, or None if it is new.
    kept: list[int | None] = []
    backward, axis = [], 0

    def marked(mask: str, entry: int) -> bool:
        return bool(op.get_attr(f"{mask}_mask") >> entry & 1)

    entries = zip(_entries(op.inputs[1]), _entries(op.inputs[2]), strides, strict=True)
    for entry, (begin, end, stride) in enumerate(entries):
        if marked("ellipsis", entry):
            later = sum(not marked("new_axis", each) for each in range(entry + 1, len(strides)))
            kept += range(axis, len(extents) - later)
            axis = len(extents) - later
        elif marked("new_axis", entry):
            kept.append(None)
        elif marked("shrink_axis", entry):
            index = _choose(begin < 0, begin + extents[axis], begin)
            if isinstance(begin, int):
                # A slice between the index and the end that it counts from checks its range.
                start, size = (index, -begin) if begin < 0 else (0, begin + 1)
                x, index = slice_along(x, axis, start, size), max(begin, 0)
            ranges[axis] = (index, index + 1, 1)
            axis += 1
        else:
            begin = None if marked("begin", entry) else begin
            end = None if marked("end", entry) else end
            ranges[axis] = _forward_range(begin, end, stride, extents[axis])
            backward += [axis] * (stride < 0)
            kept.append(axis)
            axis += 1
    kept += range(axis, len(extents))
    sliced = hlo.slice_of(tf.reverse(x, backward) if backward else x, ranges) if ranges else x
    sizes = extents_of(sliced)
    return hlo.reshape(sliced, [1 if axis is None else sizes[axis] for axis in kept])


# Windows.


@_rule("Cumsum", "Cumprod")
def _scan(op: Op) -> Tensor:
    x, axis = op.inputs[0], _constant(op, 1)
    reducer, identity = ("add", 0) if op.type == "Cumsum" else ("multiply", 1)
    extent, rank, reverse = extents_of(x)[axis], x.shape.rank, op.get_attr("reverse")
    window, padding = [1] * rank, [(0, 0)] * rank
    window[axis] = _max(extent, 1)
    padding[axis] = (0, window[axis] - 1) if reverse else (window[axis] - 1, 0)
    if op.get_attr("exclusive"):
        padding_by_one = [[0, 0] for _ in range(rank)]
        padding_by_one[axis][reverse] = 1
        padded = tf.pad(x, padding_by_one, constant_values=tf.constant(identity, x.dtype))
        x = slice_along(padded, axis, int(reverse), extent)
    return hlo.reduce_window(x, reducer, identity, window, [1] * rank, padding, x.shape)


def _same_padding(extent: Extent, window: int, stride: int) -> tuple[Extent, Extent]:
    last = extent - 1 if stride == 1 else (_divide(extent + (stride - 1), stride) - 1) * stride
    total = window - 1 if stride == 1 else _max(last + window - extent, 0)
    return _divide(total, 2), total - _divide(total, 2)


@_rule("MaxPool", "MaxPool3D", "AvgPool", "AvgPool3D")
def _pool(op: Op) -> Tensor:
    x, window, strides = op.inputs[0], op.get_attr("ksize"), op.get_attr("strides")
    padding = [(0, 0)] * len(window)
    if op.get_attr("padding") == b"SAME":
        padding = list(map(_same_padding, extents_of(x), window, strides))
    elif op.get_attr("padding") == b"EXPLICIT":
        amounts = op.get_attr("explicit_paddings")
        padding = list(zip(amounts[::2], amounts[1::2], strict=True))

    def pool(x: Tensor, reducer: str, initial: float) -> Tensor:
        return hlo.reduce_window(x, reducer, initial, window, strides, padding, op.outputs[0].shape)

    if op.type.startswith("Max"):
        return pool(x, "maximum", -math.inf if x.dtype.is_floating else x.dtype.min)
    if op.get_attr("padding") == b"VALID":
        return pool(x, "add", 0) / math.prod(window)
    # The padding does not count towards a mean.
    ones = hlo.broadcast(tf.ones([], x.dtype), extents_of(x), [])
    return pool(x, "add", 0) / pool(ones, "add", 0)


@_rule("ResizeBilinear", "ResizeNearestNeighbor")
def _resize(op: Op) -> Tensor:
    x = tf.cast(op.inputs[0], op.outputs[0].dtype)
    corners, centred = op.get_attr("align_corners"), op.get_attr("half_pixel_centers")
    for axis, size in enumerate(_entries(op.inputs[1]), 1):
        extent = extents_of(x)[axis]
        steps = (extent - 1, _max(size - 1, 1)) if corners else (extent, size)
        scale = tf.cast(steps[0], tf.float32) / tf.cast(steps[1], tf.float32)
        position = (hlo.iota([size], 0, tf.float32) + 0.5 * centred) * scale
        if op.type == "ResizeNearestNeighbor":
            x = _sample(x, axis, position + 0.5 * corners)
            continue
        position -= 0.5 * centred
        low, high = _sample(x, axis, position), _sample(x, axis, tf.math.ceil(position))
        x = low + (high - low) * hlo.broadcast(
            position - tf.floor(position), extents_of(low), [axis]
        )
    return x


def _sample(x: Tensor, axis: int, positions: Tensor) -> Tensor:
    """HLO's gather clamps the positions."""
    return tf.gather(x, tf.cast(positions, tf.int32), axis=axis)


@_rule("DepthwiseConv2dNative")
def _depthwise_convolution(op: Op) -> Tensor:
    """It is a convolution with a group for each channel."""
    x, kernel = op.inputs
    height, width, channels, multiplier = extents_of(kernel)
    names = ["strides", "padding", "explicit_paddings", "data_format", "dilations"]
    return tf.raw_ops.Conv2D(
        input=x,
        filter=hlo.reshape(kernel, [height, width, 1, channels * multiplier]),
        **{name: op.get_attr(name) for name in names},
    )
