"""Reads and writes at indices that are data.

HLO clamps or drops an index that is out of range, where PyTorch raises, so each is checked.
"""

import math
from collections.abc import Sequence
from functools import partial

import sympy
import torch

from disc.torch._lowering.builder import (
    Builder,
    Operand,
    Size,
    Type,
    UnsupportedError,
    Value,
    array,
    broadcast_shape,
    is_static,
)
from disc.torch._lowering.movement import concatenate, slice_of
from disc.torch._lowering.reductions import identity
from disc.torch._lowering.rules import axis, replaced, require_constant, rule, widen
from disc.torch._lowering.sizes import floor_divide
from disc.torch._lowering.sorting import accumulate


def _checked(index: Value, size: Size, *, wraps: bool = False, checks: bool = True) -> Value:
    """If `wraps`, a negative index counts from the end."""
    b, message = index.builder, "an index is out of range for a dimension of size {0}"
    least, most = b.spans.get(index.name, (-1, None))
    # Indices from `arange` need only a check of sizes, which takes no kernel.
    if all(sympy.sympify(n).is_nonnegative for n in (least, math.prod(index.shape) - 1)):
        if checks:
            b.require(b.value(most) < size, message, size)
        return index
    index = index.to(torch.int64)
    if checks:
        b.require_all(lambda: (index >= (-size if wraps else 0)) & (index < size), message, size)
    return (index < 0).select(index + size, index) if wraps else index


def _stack(indices: Sequence[Value]) -> Value:
    """Broadcasts indices together, and joins them along a new last dimension."""
    aligned = indices[0].builder.align(torch.int64, *indices)
    return concatenate([index.reshape((*index.shape, 1)) for index in aligned], aligned[0].rank)


def _place(x: Value, dims: Sequence[int], indexed: Sequence[Size], position: int) -> Type:
    """The type of `x` with `dims` taken out, and the shape `indexed` put in at `position`."""
    kept = [size for dim, size in enumerate(x.shape) if dim not in dims]
    return Type(x.dtype, (*kept[:position], *indexed, *kept[position:]))


def _window_dims(rank: int, starts: Value, position: int) -> list[int]:
    return [dim for dim in range(rank) if not position <= dim < position + starts.rank - 1]


def _gather(x: Value, starts: Value, sizes: Sequence[Size], result: Type, numbers: str) -> Value:
    b = x.builder
    if 0 in x.shape:
        return b.full(0, result)
    numbers = f"#stablehlo.gather<{numbers}, index_vector_dim = {starts.rank - 1}>"
    if is_static(sizes):
        return b.op(
            "gather", [x, starts], result, dimension_numbers=numbers, slice_sizes=array(sizes)
        )
    return b.op("dynamic_gather", [x, starts, b.sizes(sizes)], result, dimension_numbers=numbers)


def take(x: Value, dims: list[int], indices: Sequence[Value], position: int) -> Value:
    """Indexes `dims`. The shape of the indices comes at `position` in the result."""
    starts = _stack(indices)
    result = _place(x, dims, starts.shape[:-1], position)
    offsets = _window_dims(len(result.shape), starts, position)
    sizes = [1 if dim in dims else size for dim, size in enumerate(x.shape)]
    numbers = f"offset_dims = {offsets}, collapsed_slice_dims = {dims}, start_index_map = {dims}"
    return _gather(x, starts, sizes, result, numbers)


def put(
    x: Value,
    dims: list[int],
    indices: Sequence[Value],
    position: int,
    updates: Operand,
    op: str | None,
) -> Value:
    """Combines `updates` by `op` into the elements that `take` reads. With None it overwrites."""
    b, starts = x.builder, _stack(indices)
    updates = b.value(updates, x.dtype).expand(_place(x, dims, starts.shape[:-1], position).shape)
    numbers = (
        f"#stablehlo.scatter<update_window_dims = {_window_dims(updates.rank, starts, position)}, "
        f"inserted_window_dims = {dims}, scatter_dims_to_operand_dims = {dims}, "
        f"index_vector_dim = {starts.rank - 1}>"
    )
    body = b.region([x.dtype] * 2, lambda old, new: old.apply(op, new) if op else new)
    return b.op(
        "scatter", [x, starts, updates], x.type, regions=[body], scatter_dimension_numbers=numbers
    )


def put_along(x: Value, dim: int, index: Value, updates: Operand, op: str | None) -> Value:
    """As `put`, where each element of `index` keeps its own position in the other dimensions."""
    indices = [index if d == dim else x.builder.iota(index.shape, d) for d in range(x.rank)]
    return put(x, list(range(x.rank)), indices, 0, updates, op)


def _as_vector(x: Value) -> Value:
    return x.reshape(x.shape or [1])


@rule("embedding")
def embedding(b: Builder, out: Type, table: Value, index: Value, *_: object) -> Value:
    return take(table, [0], [_checked(index, table.shape[0])], 0)


@rule("embedding_dense_backward")
def embedding_backward(
    b: Builder, out: Type, gradient: Value, index: Value, rows: Size, padding: Size, scales: bool
) -> Value:
    gradient = widen(gradient)
    if scales:
        counts = put(b.full(0, Type(gradient.dtype, (rows,))), [0], [index], 0, 1, "add")
        gradient = gradient / take(counts, [0], [index], 0).reshape((*index.shape, 1))
    if padding != -1:
        index = index.compare("EQ", padding).select(-1, index)
    return put(b.full(0, Type(gradient.dtype, out.shape)), [0], [index], 0, gradient, "add")


@rule("index_select")
def index_select(b: Builder, out: Type, x: Value, dim: int, index: Value) -> Value:
    x, dim = _as_vector(x), axis(dim, x.rank)
    return take(x, [dim], [_checked(_as_vector(index), x.shape[dim])], dim)


@rule("index_add")
def index_add(
    b: Builder, out: Type, x: Value, dim: int, index: Value, source: Value, alpha: Operand
) -> Value:
    x, dim = _as_vector(x), axis(dim, x.rank)
    index = _checked(_as_vector(index), x.shape[dim])
    return put(widen(x), [dim], [index], dim, source if alpha == 1 else source * alpha, "add")


@rule("index_copy")
def index_copy(b: Builder, out: Type, x: Value, dim: int, index: Value, source: Value) -> Value:
    x, dim = _as_vector(x), axis(dim, x.rank)
    return put(x, [dim], [_checked(_as_vector(index), x.shape[dim])], dim, source, None)


def _is_mask(index: Value | None) -> bool:
    return index is not None and index.dtype in (torch.bool, torch.uint8)


def _advanced(
    x: Value, indices: Sequence[Value | None], checks: bool
) -> tuple[list[int], list[Value], int]:
    """The arguments of `take` for NumPy's advanced indexing."""
    if any(map(_is_mask, indices)):
        raise UnsupportedError("the number of elements that its mask selects depends on data")
    given = {dim: index for dim, index in enumerate(indices) if index is not None}
    dims = list(given)
    checks = checks and 0 not in broadcast_shape(*(index.shape for index in given.values()))
    checked = [_checked(given[dim], x.shape[dim], wraps=True, checks=checks) for dim in dims]
    return dims, checked, dims[0] if dims[-1] - dims[0] < len(dims) else 0


rule("index.Tensor")(lambda b, out, x, indices: take(x, *_advanced(x, indices, True)))
rule("_unsafe_index.Tensor")(lambda b, out, x, indices: take(x, *_advanced(x, indices, False)))


@rule("index_put")
def index_put(
    b: Builder,
    out: Type,
    x: Value,
    indices: list[Value | None],
    values: Value,
    adds: bool,
    checks: bool = True,
) -> Value:
    first = next((dim for dim, size in enumerate(values.shape) if size != 1), values.rank)
    values = values.reshape(values.shape[first:])
    given = [(dim, index) for dim, index in enumerate(indices) if index is not None]
    dim, mask = given[0]
    # Each selected place gets the same values, so their number does not matter.
    if len(given) == 1 and _is_mask(mask) and values.rank <= x.rank - dim - mask.rank:
        chosen = mask.to(torch.bool).expand(x.shape, range(dim, dim + mask.rank))
        return chosen.select(x + values if adds else values.to(x.dtype), x)
    return put(x, *_advanced(x, indices, checks), values, "add" if adds else None)


rule("_unsafe_index_put")(partial(index_put, checks=False))


@rule("gather")
def gather(b: Builder, out: Type, x: Value, dim: int, index: Value, sparse: bool) -> Value:
    if 0 in out.shape:
        return b.full(0, out)
    x, index, dim = _as_vector(x), _as_vector(index), axis(dim, x.rank)
    x = slice_of(x, [0] * x.rank, replaced(index.shape, dim, x.shape[dim]))
    batch = [other for other in range(x.rank) if other != dim]
    numbers = (
        f"collapsed_slice_dims = [{dim}], operand_batching_dims = {batch}, "
        f"start_indices_batching_dims = {batch}, start_index_map = [{dim}]"
    )
    starts = _stack([_checked(index, x.shape[dim])])
    return _gather(x, starts, [1] * x.rank, Type(x.dtype, index.shape), numbers)


_REDUCTIONS = {
    None: None,
    "add": "add",
    "sum": "add",
    "mean": "add",
    "multiply": "multiply",
    "prod": "multiply",
    "amax": "maximum",
    "amin": "minimum",
}


@rule("scatter.src scatter.value scatter.reduce scatter.value_reduce scatter_reduce.two")
def scatter(
    b: Builder,
    out: Type,
    x: Value,
    dim: int,
    index: Value,
    source: Operand,
    reduction: str | None = None,
    includes_self: bool = True,
) -> Value:
    if 0 in index.shape:
        return x
    x, dim, op = _as_vector(x), axis(dim, x.rank), _REDUCTIONS[reduction]
    index = _checked(_as_vector(index), x.shape[dim])
    if isinstance(source, Value):
        source = slice_of(_as_vector(source), [0] * x.rank, index.shape)
    x = widen(x) if op else x
    if op and not includes_self:
        x = put_along(x, dim, index, identity(op, x.dtype), None)
    result = put_along(x, dim, index, source, op)
    if reduction != "mean":
        return result
    counts = put_along(b.full(int(includes_self), x.type), dim, index, 1, "add").apply("maximum", 1)
    return result / counts if x.dtype.is_floating_point else floor_divide(result, counts)


rule("scatter_add")(partial(scatter, reduction="add"))


@rule("masked_scatter")
def masked_scatter(b: Builder, out: Type, x: Value, mask: Value, source: Value) -> Value:
    mask, available = mask.expand(out.shape), math.prod(source.shape)
    used = accumulate("add", mask.reshape([math.prod(out.shape)]).to(torch.int64), 0)
    message = "the mask selects more than the {0} elements of the source"
    b.require_all(lambda: used <= available, message, available)
    return mask.select(take(source.reshape([available]), [0], [used - 1], 0).reshape(out.shape), x)


@rule("diagonal_scatter")
def diagonal_scatter(
    b: Builder, out: Type, x: Value, source: Value, offset: int, first: int, second: int
) -> Value:
    require_constant("offset", offset)
    ramp = b.iota(source.shape[-1:], 0)
    along = {
        axis(first, x.rank): ramp + max(-offset, 0),
        axis(second, x.rank): ramp + max(offset, 0),
    }
    dims = sorted(along)
    return put(x, dims, [along[dim] for dim in dims], x.rank - 2, source, None)


@rule("replication_pad1d_backward replication_pad2d_backward replication_pad3d_backward")
def replication_pad_backward(
    b: Builder, out: Type, gradient: Value, x: Value, amounts: list[Size]
) -> Value:
    gradient = widen(gradient)
    for back, low in enumerate(amounts[::2]):
        dim = x.rank - 1 - back
        shifted = b.iota([gradient.shape[dim]], 0) - low
        index = shifted.apply("maximum", 0).apply("minimum", x.shape[dim] - 1)
        zeros = b.full(0, Type(gradient.dtype, replaced(gradient.shape, dim, x.shape[dim])))
        gradient = put(zeros, [dim], [index], dim, gradient, "add")
    return gradient


@rule("unfold")
def unfold(b: Builder, out: Type, x: Value, dim: int, size: Size, step: Size) -> Value:
    if x.rank == 0:
        return x.expand(out.shape)
    dim = axis(dim, x.rank)
    grid = (out.shape[dim], size)
    windows = take(x, [dim], [b.iota(grid, 0) * step + b.iota(grid, 1)], dim)
    return windows.permute([*(d for d in range(windows.rank) if d != dim + 1), dim + 1])
