"""Matrix products and attention."""

from collections.abc import Sequence

import torch

from disc.torch._lowering.builder import Builder, Operand, Type, UnsupportedError, Value
from disc.torch._lowering.reductions import reduce, softmax_parts, spread
from disc.torch._lowering.rules import math_type, rule, widen


def _contract(x: Value, y: Value, x_dim: int = -1, y_dim: int = -2) -> Value:
    """Multiplies batches of matrices along `x_dim` and `y_dim`. Halves give f32."""
    batch = list(range(x.rank - 2))
    numbers = f"lhs_batching_dimensions = {batch}, rhs_batching_dimensions = {batch}, "
    numbers += f"lhs_contracting_dimensions = [{x.rank + x_dim}], "
    numbers += f"rhs_contracting_dimensions = [{y.rank + y_dim}]"
    shape = (*x.shape[:-2], x.shape[-3 - x_dim], y.shape[-3 - y_dim])
    return x.builder.op(
        "dot_general",
        [x, y],
        Type(math_type(x.dtype), shape),
        dot_dimension_numbers=f"#stablehlo.dot<{numbers}>",
    )


@rule("mm bmm")
def product(b: Builder, out: Type, x: Value, y: Value) -> Value:
    return _contract(x, y)


@rule("_int_mm")
def integer_product(b: Builder, out: Type, x: Value, y: Value) -> Value:
    return _contract(x.to(out.dtype), y.to(out.dtype))


@rule("addmm baddbmm")
def add_product(
    b: Builder, out: Type, bias: Value, x: Value, y: Value, beta: Operand, alpha: Operand
) -> Value:
    result = _contract(x, y) if alpha == 1 else _contract(x, y) * alpha
    # With a beta of 0, even a NaN in the bias does not count.
    if beta == 0:
        return result
    return result + (bias if beta == 1 else widen(bias) * beta)


def _for_each_head(x: Value, query: Value) -> Value:
    """Repeats keys or values that a group of query heads shares."""
    batch, heads, *rest = x.shape
    if heads == query.shape[1]:
        return x
    grouped = x.expand((batch, heads, query.shape[1] // heads, *rest), [0, 1, 3, 4])
    return grouped.reshape((batch, query.shape[1], *rest))


def _scale(query: Value, scale: Operand) -> Operand:
    if scale is not None:
        return scale
    size = query.shape[-1]
    if isinstance(size, int):
        return max(size, 1) ** -0.5
    return query.builder.value(size, torch.float64).apply("rsqrt")


def _scores(
    query: Value, key: Value, dropout: float, is_causal: bool, mask: Value | None, scale: Operand
) -> Value:
    if dropout != 0:
        raise UnsupportedError("it draws from PyTorch's random generator")
    b = query.builder
    scores: Value = _contract(query, _for_each_head(key, query), -1, -1) * _scale(query, scale)
    if mask is not None:
        scores = scores + mask
    if is_causal:
        visible = b.iota(scores.shape, 3, torch.int32) <= b.iota(scores.shape, 2, torch.int32)
        scores = visible.select(scores, -torch.inf)
    return scores


@rule("_scaled_dot_product_flash_attention_for_cpu")
def attention(
    b: Builder, out: list[Type], query: Value, key: Value, value: Value, *options: Operand
) -> list[Value]:
    scores = _scores(query, key, *options)
    peak, powers, total = softmax_parts(scores, [3], safe=True)
    weights = (powers / spread(total, scores, [3])).to(value.dtype)
    return [_contract(weights, _for_each_head(value, query)), peak + total.apply("log")]


def _sum_groups(gradient: Value, shape: Sequence[Operand]) -> Value:
    batch, heads, *rest = shape
    if heads == gradient.shape[1]:
        return gradient
    return reduce("add", gradient.reshape((batch, heads, gradient.shape[1] // heads, *rest)), [2])


@rule("_scaled_dot_product_flash_attention_for_cpu_backward")
def attention_backward(
    b: Builder,
    out: list[Type],
    gradient: Value,
    query: Value,
    key: Value,
    value: Value,
    result: Value,
    log_total: Value,
    *options: Operand,
) -> list[Value]:
    scores = _scores(query, key, *options)
    weights = (scores - spread(log_total, scores, [3])).apply("exponential")
    of_weights = _contract(gradient, _for_each_head(value, query), -1, -1)
    shift = spread(reduce("add", widen(gradient) * result, [3]), scores, [3])
    of_scores = (weights * (of_weights - shift) * _scale(query, options[-1])).to(query.dtype)
    return [
        _contract(of_scores, _for_each_head(key, query)),
        _sum_groups(_contract(of_scores, query, -2, -2), key.shape),
        _sum_groups(_contract(weights.to(value.dtype), gradient, -2, -2), value.shape),
    ]
