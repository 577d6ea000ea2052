"""Reductions, and the normalizations that DISC computes in one pass over each row."""

import math
from collections.abc import Sequence
from typing import Any

import sympy
import torch

from disc.torch._lowering.builder import Builder, DType, Operand, Shape, Size, Type, Value, array
from disc.torch._lowering.rules import axis, math_type, rule, widen

Dims = Sequence[int] | int | None


def identity(op: str, dtype: DType) -> float:
    if op not in ("maximum", "minimum"):
        return int(op in ("multiply", "and"))
    if dtype == torch.bool:
        return op == "minimum"
    if dtype.is_floating_point:
        return math.inf if op == "minimum" else -math.inf
    return int(torch.iinfo(dtype).max if op == "minimum" else torch.iinfo(dtype).min)


def _without(shape: Shape, dims: Sequence[int]) -> Shape:
    return tuple(size for dim, size in enumerate(shape) if dim not in dims)


def reduce(op: str, x: Value, dims: Sequence[int], init: float | None = None) -> Value:
    if not dims:
        return x
    b = x.builder
    return b.op(
        "reduce",
        [x, b.value(identity(op, x.dtype) if init is None else init, x.dtype)],
        Type(x.dtype, _without(x.shape, dims)),
        regions=[b.region([x.dtype] * 2, lambda left, right: left.apply(op, right))],
        dimensions=array(dims),
    )


def spread(reduced: Value, x: Value, dims: Sequence[int]) -> Value:
    """Repeats a reduction of `x` along the dimensions that it removed."""
    return reduced.expand(x.shape, [dim for dim in range(x.rank) if dim not in dims])


def write_checks(b: Builder) -> None:
    """Checks data. No op traps, so this can come last, where the host waits for the device once."""
    verdicts = []
    for check in b.checks:
        b.location = check.location
        holds = check.condition()
        verdicts.append(reduce("and", holds, range(holds.rank)))
    for check, verdict in zip(b.checks, verdicts, strict=True):
        b.location = check.location
        b.require(verdict, check.message, *check.shown)


def axes(dims: Dims, x: Value) -> list[int]:
    """The dimensions that a reduction names. To name none is to name all."""
    dims = [dims] if isinstance(dims, int) else dims
    return sorted(axis(dim, x.rank) for dim in dims) if dims and x.rank else list(range(x.rank))


def _count(x: Value, dims: Sequence[int]) -> Size:
    return math.prod(x.shape[dim] for dim in dims)


def _mean(x: Value, dims: Sequence[int]) -> Value:
    return reduce("add", x, dims).apply("divide", _count(x, dims))


def _define(overloads: str, op: str, *, takes_dims: bool = True) -> None:
    @rule(overloads)
    def lower(b: Builder, out: Type, x: Value, dims: Any = None, *_: object) -> Value:
        x = widen(x.to(out.dtype))
        return reduce(op, x, axes(dims if takes_dims else None, x)).reshape(out.shape)


_define("sum.dim_IntList", "add")
_define("sum", "add", takes_dims=False)
_define("prod.dim_int", "multiply")
_define("prod", "multiply", takes_dims=False)
_define("amax max", "maximum")
_define("amin min", "minimum")


def _define_logical(name: str, op: str) -> None:
    @rule(f"{name} {name}.dim {name}.dims")
    def lower(b: Builder, out: Type, x: Value, dims: Dims = None, *_: object) -> Value:
        # Unlike the other reductions, these take an empty list to mean no dimension.
        reduced = [] if dims in ([], ()) else axes(dims, x)
        return reduce(op, x.to(torch.bool), reduced).reshape(out.shape)


_define_logical("any", "or")
_define_logical("all", "and")


@rule("mean.dim")
def mean(b: Builder, out: Type, x: Value, dims: Dims, *_: object) -> Value:
    return _mean(x.to(math_type(out.dtype)), axes(dims, x)).reshape(out.shape)


rule("mean")(lambda b, out, x, dtype: mean(b, out, x, None))


@rule("var_mean.correction")
def variance_and_mean(
    b: Builder, out: list[Type], x: Value, dims: Dims, correction: Operand, keepdim: bool
) -> list[Value]:
    x, dims = widen(x), axes(dims, x)
    average = _mean(x, dims)
    centred = x - spread(average, x, dims)
    freedom = b.value(_count(x, dims), x.dtype) - (1 if correction is None else correction)
    variance = reduce("add", centred * centred, dims) / freedom.apply("maximum", 0)
    return [variance.reshape(out[0].shape), average.reshape(out[0].shape)]


rule("var.correction")(lambda b, out, *rest: variance_and_mean(b, [out], *rest)[0])


def _extreme(op: str, x: Value, dim: int) -> list[Value]:
    """The greatest or least element and its first position. A NaN beats any number."""
    b, dims = x.builder, [dim]
    best = reduce(op, x, dims)
    found = x.compare("EQ", spread(best, x, dims)) | x.compare("NE", x)
    size = x.shape[dim]
    if not sympy.sympify(size).is_positive:
        b.require(b.value(size) > 0, f"an empty dimension has no {op}")
    return [best, reduce("minimum", found.select(b.iota(x.shape, dim), size), dims)]


def _define_extreme(name: str, op: str) -> None:
    @rule(f"{name}.dim")
    def with_position(b: Builder, out: list[Type], x: Value, dim: int, _: bool) -> list[Value]:
        results = _extreme(op, x.reshape(x.shape or [1]), axis(dim, x.rank))
        return [result.reshape(out[0].shape) for result in results]

    @rule(f"arg{name}")
    def position(b: Builder, out: Type, x: Value, dim: int | None, keepdim: bool) -> Value:
        if dim is None:
            x, dim = x.reshape([math.prod(x.shape)]), 0
        return with_position(b, [out], x, dim, keepdim)[1]


_define_extreme("max", "maximum")
_define_extreme("min", "minimum")


def softmax_parts(x: Value, dims: Sequence[int], *, safe: bool = False) -> list[Value]:
    """The peak of each row, `exp(x - peak)`, and its sum.

    If `safe`, a row that is all -inf has zeros and a sum of 1. That takes no pass of its own, which
    would keep attention from fusing: the peak is finite, and any other row sums to at least 1.
    """
    peak = reduce("maximum", x, dims, torch.finfo(x.dtype).min if safe else None)
    powers = (x - spread(peak, x, dims)).apply("exponential")
    total = reduce("add", powers, dims)
    return [peak, powers, total.apply("maximum", 1) if safe else total]


@rule("_softmax")
def softmax(b: Builder, out: Type, x: Value, dim: int, _: object, *, safe: bool = False) -> Value:
    dims = axes(dim, x)
    _, powers, total = softmax_parts(widen(x.to(out.dtype)), dims, safe=safe)
    return powers / spread(total, x, dims)


rule("_safe_softmax")(lambda *arguments: softmax(*arguments, safe=True))


@rule("_log_softmax")
def log_softmax(b: Builder, out: Type, x: Value, dim: int, half_to_float: bool) -> Value:
    x, dims = widen(x), axes(dim, x)
    peak, _, total = softmax_parts(x, dims)
    return x - spread(peak, x, dims) - spread(total.apply("log"), x, dims)


@rule("native_layer_norm")
def layer_norm(
    b: Builder,
    out: list[Type],
    x: Value,
    shape: list[Size],
    weight: Value | None,
    bias: Value | None,
    epsilon: Operand,
) -> list[Value]:
    x, dims = widen(x), range(x.rank - len(shape), x.rank)
    average = _mean(x, dims)
    centred = x - spread(average, x, dims)
    scale = (_mean(centred * centred, dims) + epsilon).apply("rsqrt")
    y = centred * spread(scale, x, dims)
    y = y if weight is None else y * weight
    y = y if bias is None else y + bias
    return [y, average.reshape(out[1].shape), scale.reshape(out[2].shape)]
