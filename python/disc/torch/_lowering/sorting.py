"""Ops in which an element of the result depends on its whole row: sorts and running totals."""

import math

import torch

from disc.torch._lowering.builder import Builder, Size, Type, Value
from disc.torch._lowering.movement import narrow
from disc.torch._lowering.reductions import identity
from disc.torch._lowering.rules import axis, replaced, rule, widen


def _sort(x: Value, dim: int, descending: bool) -> list[Value]:
    """The sorted values and their positions. NaNs are the greatest, and the zeros are equal."""
    b = x.builder

    def key(v: Value) -> Value:
        return v.compare("NE", v).select(math.nan, v.compare("EQ", 0).select(0, v))

    def precedes(left: Value, right: Value, *positions: Value) -> Value:
        direction = "GT" if descending else "LT"
        if x.dtype.is_floating_point:
            return key(left).compare(direction, key(right), total_order=True)
        return left.compare(direction, right)

    positions = b.iota(x.shape, dim, torch.int32)
    comparator = b.region([x.dtype, x.dtype, torch.int32, torch.int32], precedes)
    types = [x.type, positions.type]
    return b.ops("sort", [x, positions], types, [comparator], dimension=dim, is_stable="true")


@rule("sort")
def sort(b: Builder, out: list[Type], x: Value, dim: int, descending: bool) -> list[Value]:
    return _sort(x.reshape(x.shape or [1]), axis(dim, x.rank), descending)


rule("sort.stable")(lambda b, out, x, stable, *rest: sort(b, out, x, *rest))


@rule("topk")
def top_k(
    b: Builder, out: list[Type], x: Value, k: Size, dim: int, largest: bool, _: bool
) -> list[Value]:
    # DISC orders only as many elements as a slice of a sort reads.
    return [narrow(part, axis(dim, x.rank), 0, k) for part in sort(b, out, x, dim, largest)]


def accumulate(op: str, x: Value, dim: int) -> Value:
    """A running total, as the window of a whole row that DISC computes in linear time."""
    b, size = x.builder, x.shape[dim]
    if size in (0, 1):
        return x
    ones = b.sizes([1] * x.rank)
    window = b.sizes(replaced((1,) * x.rank, dim, size))
    padding = b.sizes(replaced((0, 0) * x.rank, 2 * dim, size - 1)).reshape([x.rank, 2])
    return b.op(
        "custom_call",
        [x, b.value(identity(op, x.dtype), x.dtype), window, ones, ones, ones, padding],
        x.type,
        call_target_name='"stablehlo.dynamic_reduce_window"',
        called_computations=f"[{b.binary_function(op, x.dtype)}]",
    )


def _define_running(overload: str, op: str) -> None:
    @rule(overload)
    def lower(b: Builder, out: Type, x: Value, dim: int, dtype: object) -> Value:
        x = widen(x.to(out.dtype))
        return accumulate(op, x, axis(dim, x.rank)) if x.rank else x


_define_running("cumsum", "add")
_define_running("cumprod", "multiply")
