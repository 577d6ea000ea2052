"""The ops that move, index and combine elements, each with its meaning in NumPy."""

import math

import numpy as np

from .arithmetic import widen
from .hlo import (
    FLOATS,
    Tensor,
    array,
    broadcast,
    compare,
    convert,
    custom_call,
    elementwise,
    iota,
    maximum,
    minimum,
    op,
    op_with_results,
    scalar,
    select,
    shape_tensor,
    write_region,
)


def without(items, axes):
    return [item for axis, item in enumerate(items) if axis not in axes]


def transpose(x, order):
    shape = [x.shape[axis] for axis in order]
    return op(
        "transpose", lambda x: x.transpose(order), [x], shape, None, array("permutation", order)
    )


def reverse(x, axes):
    return op("reverse", lambda x: np.flip(x, axes), [x], x.shape, None, array("dimensions", axes))


def window(x, starts, limits, strides=None):
    """x[start:limit:stride] on each axis, as a static slice if it can be one."""
    strides = strides or [1] * x.rank
    shape = [
        _stride(limit if start == 0 else limit + start * -1, stride)
        for start, limit, stride in zip(starts, limits, strides, strict=True)
    ]

    def meaning(x, *bounds):
        return x[tuple(map(slice, *bounds))]

    bounds = starts, limits, strides
    if not all(isinstance(bound, int) for bound in (*starts, *limits)):
        return op("real_dynamic_slice", meaning, [x, *map(shape_tensor, bounds)], shape)
    attributes = ", ".join(map(array, ("start_indices", "limit_indices", "strides"), bounds))
    return op("slice", lambda x: meaning(x, *bounds), [x], shape, None, attributes)


def _stride(extent, stride):
    return extent if stride == 1 else (extent + (stride - 1)) // stride


def padded(shape, low, high, interior):
    def extent(n, before, after, gap):
        if not isinstance(n, Tensor):
            return max(n - 1, 0) * gap + n + before + after
        return (maximum(n + -1, 0) * gap + n if gap else n) + before + after

    return list(map(extent, shape, low, high, interior))


def pad_values(x, value, low, high, interior):
    result = np.full(padded(x.shape, low, high, interior), value)
    places = [
        np.arange(n) * (gap + 1) + before
        for n, before, gap in zip(x.shape, low, interior, strict=True)
    ]
    kept = [(at >= 0) & (at < n) for at, n in zip(places, result.shape, strict=True)]
    result[np.ix_(*map(np.extract, kept, places))] = x[np.ix_(*kept)]
    return result


def pad(x, value, low, high, interior=None):
    edges = low, high, interior or [0] * x.rank
    names = "edge_padding_low", "edge_padding_high", "interior_padding"
    attributes = ", ".join(map(array, names, edges))
    operands, shape = [x, scalar(value, x.element)], padded(x.shape, *edges)
    return op("pad", lambda *x: pad_values(*x, *edges), operands, shape, None, attributes)


def dynamic_pad(x, value, *edges):
    operands = [x, scalar(value, x.element), *map(shape_tensor, edges)]
    return op("dynamic_pad", pad_values, operands, [None] * x.rank)


def clamped(shape, starts, sizes):
    firsts = [
        max(0, min(int(start), n - size))
        for start, n, size in zip(starts, shape, sizes, strict=True)
    ]
    return tuple(slice(first, first + size) for first, size in zip(firsts, sizes, strict=True))


def dynamic_slice(x, starts, sizes):
    def meaning(x, *starts):
        return x[clamped(x.shape, starts, sizes)]

    return op("dynamic_slice", meaning, [x, *starts], sizes, None, array("slice_sizes", sizes))


def dynamic_update_slice(x, update, starts):
    def meaning(x, update, *starts):
        result = x.copy()
        result[clamped(x.shape, starts, update.shape)] = update
        return result

    return op("dynamic_update_slice", meaning, [x, update, *starts], x.shape)


def numbers_of(kind, **fields):
    return f"#stablehlo.{kind}<{', '.join(f'{k} = {v}' for k, v in fields.items() if v != [])}>"


def gather(x, indices, sizes, meaning, shape, **numbers):
    """`meaning(x, indices)` gives the result. `numbers` are the dimension numbers."""
    attributes = f"dimension_numbers = {numbers_of('gather', **numbers)}"
    if all(isinstance(size, int) for size in sizes):
        attributes += f", {array('slice_sizes', sizes)}"
        return op("gather", meaning, [x, indices], shape, None, attributes)
    operands = [x, indices, shape_tensor(sizes)]
    return op("dynamic_gather", lambda x, i, _: meaning(x, i), operands, shape, None, attributes)


def clamp_index(indices, extent):
    # As floats, since indices of no one integer type hold both i64 and ui64.
    return np.clip(indices.astype(float), 0, extent - 1).astype(int)


def take(x, indices, axis):
    """np.take, with indices clamped."""
    shape = [*x.shape[:axis], *indices.shape, *x.shape[axis + 1 :]]
    return gather(
        x,
        indices,
        [*x.shape[:axis], 1, *x.shape[axis + 1 :]],
        lambda x, i: np.take(x, clamp_index(i, x.shape[axis]), axis),
        shape,
        offset_dims=without(range(len(shape)), range(axis, axis + indices.rank)),
        collapsed_slice_dims=[axis],
        start_index_map=[axis],
        index_vector_dim=indices.rank,
    )


def scatter(x, indices, updates, combine, meaning, **numbers):
    """`meaning(x, indices, updates)` updates x in place."""

    def on_copy(x, indices, updates):
        result = x.copy()
        meaning(result, indices, updates)
        return result

    region = write_region(lambda old, new: [combine(old, new)], [x.element] * 2)
    attributes = f"scatter_dimension_numbers = {numbers_of('scatter', **numbers)}"
    return op("scatter", on_copy, [x, indices, updates], x.shape, None, attributes, region)


REDUCERS = {
    "add": np.add,
    "multiply": np.multiply,
    "maximum": np.maximum,
    "minimum": np.minimum,
    "and": np.bitwise_and,
    "or": np.bitwise_or,
    "xor": np.bitwise_xor,
}


def reduce(name, x, axes, init):
    def meaning(x, init):
        return REDUCERS[name].reduce(widen(x), tuple(axes), initial=widen(init)[()])

    region = write_region(lambda a, b: [elementwise(name, None, a, b)], [x.element] * 2)
    operands = [x, scalar(init, x.element)]
    return op(
        "reduce", meaning, operands, without(x.shape, axes), None, array("dimensions", axes), region
    )


def total(x, axes):
    return reduce("add", x, axes, 0)


def _lowest(x):
    return -np.inf if x.element in FLOATS else np.iinfo(x.dtype).min


def largest(x, axes):
    return reduce("maximum", x, axes, _lowest(x))


def argmax(x, axis):
    """The maximum and its first index, from one reduction. The axis is not empty."""

    def body(a, i, b, j):
        first = select(compare("EQ", a, b), minimum(i, j), select(compare("GT", a, b), i, j))
        return [select(compare("GT", a, b), a, b), first]

    region = write_region(body, [x.element, "i32"] * 2)
    operands = [x, iota(x.shape, axis), scalar(_lowest(x), x.element), scalar(2**31 - 1)]
    types = [(without(x.shape, [axis]), element) for element in (x.element, "i32")]

    def meaning(x, *_):
        return x.max(axis), x.argmax(axis)

    return op_with_results("reduce", meaning, operands, types, array("dimensions", [axis]), region)


def spread(reduced, x, axes):
    """Broadcasts a reduction of `x` over `axes` back to the shape of `x`."""
    return broadcast(reduced, x.shape, without(range(x.rank), axes))


def dot(equation, x, y, element=None):
    """np.einsum(equation, x, y), as a dot_general and a transpose if that needs one."""
    left, right, wanted = equation.replace("->", ",").split(",")
    batch = [letter for letter in wanted if letter in left and letter in right]
    contracted = [letter for letter in left if letter not in wanted]
    free = [letter for letter in left + right if letter not in batch + contracted]
    given = "".join(batch + free)
    extents = dict(zip(right + left, y.shape + x.shape, strict=True))
    numbers = numbers_of(
        "dot",
        lhs_batching_dimensions=[left.index(letter) for letter in batch],
        rhs_batching_dimensions=[right.index(letter) for letter in batch],
        lhs_contracting_dimensions=[left.index(letter) for letter in contracted],
        rhs_contracting_dimensions=[right.index(letter) for letter in contracted],
    )

    def meaning(x, y):
        return np.einsum(f"{left},{right}->{given}", widen(x), widen(y), optimize=True) + 0

    shape = [extents[letter] for letter in given]
    result = op(
        "dot_general", meaning, [x, y], shape, element, f"dot_dimension_numbers = {numbers}"
    )
    return result if given == wanted else transpose(result, [given.index(c) for c in wanted])


def exp(x):
    return elementwise("exponential", np.exp, x)


def erf(x):
    return elementwise("chlo.erf", np.vectorize(math.erf, otypes=[float]), x)


def softmax(x, axis):
    powers = exp(x - spread(largest(x, [axis]), x, [axis]))
    return powers / spread(total(powers, [axis]), x, [axis])


def gelu(x):
    return x * 0.5 * (erf(x * math.sqrt(0.5)) + 1)


def layer_norm(x, scale, bias):
    last = [x.rank - 1]
    count = convert(scalar(x.shape[-1]), x.element)
    centred = x - spread(total(x, last) / count, x, last)
    variance = total(centred * centred, last) / count
    inverse = elementwise("rsqrt", lambda x: 1 / np.sqrt(x), variance + 1e-5)
    return centred * spread(inverse, x, last) * scale + bias


def top_k(x, k, key):
    """`key` gives integers that ascend as the values descend."""

    def meaning(x, k=k):
        order = np.argsort(key(x), stable=True)[..., :k]
        return np.take_along_axis(x, order, -1), order

    types = [([*x.shape[:-1], k], element) for element in (x.element, "i32")]
    if isinstance(k, int):
        return op_with_results("chlo.top_k", meaning, [x], types, f"k = {k} : i64")
    return custom_call("stablehlo.dynamic_top_k", meaning, [x, k], types)
