"""Convolutions with channels first, and their gradients."""

from collections.abc import Sequence
from dataclasses import dataclass

from disc.torch._lowering.builder import Builder, Shape, Size, Type, Value, array, is_static
from disc.torch._lowering.movement import reverse
from disc.torch._lowering.reductions import reduce
from disc.torch._lowering.rules import math_type, require_constant, rule, widen


def per_dimension(amounts: Sequence[Size], count: int) -> list[Size]:
    """PyTorch lets one amount stand for all the spatial dimensions."""
    require_constant("window", *amounts)
    return list(amounts) * count if len(amounts) == 1 else list(amounts)


def span(count: Size, step: Size) -> Size:
    """How far `count` elements reach that are `step` apart."""
    return (count - 1) * step + 1


@dataclass(frozen=True)
class _Geometry:
    strides: list[int]
    padding: list[int]
    dilation: list[int]
    groups: int


def _geometry(
    kernel: Value, strides: list[int], padding: list[int], dilation: list[int], groups: int
) -> _Geometry:
    require_constant("number of groups", groups)
    count = kernel.rank - 2
    return _Geometry(
        per_dimension(strides, count),
        per_dimension(padding, count),
        per_dimension(dilation, count),
        groups,
    )


def _convolve(
    x: Value,
    kernel: Value,
    shape: Shape,
    *,
    strides: Sequence[int],
    low: Sequence[Size],
    high: Sequence[Size] | None = None,
    holes: Sequence[int] | None = None,
    dilation: Sequence[int],
    groups: int,
    over_batch: bool = False,
) -> Value:
    """Without `high`, the padding at the end is what gives the result `shape`."""
    b, holes = x.builder, holes or [1] * len(strides)
    if high is None:
        high = [
            span(shape[i + 2], strides[i])
            + span(kernel.shape[i + 2], dilation[i])
            - span(x.shape[i + 2], holes[i])
            - low[i]
            - 1
            for i in range(len(strides))
        ]
    spatial = ", ".join(map(str, range(len(strides))))
    data, weights = ("f, b", "i, o") if over_batch else ("b, f", "o, i")
    layout = f"[{data}, {spatial}]x[{weights}, {spatial}]->[{data}, {spatial}]"
    attributes = {
        "window_strides": array(strides),
        "lhs_dilation": array(holes),
        "rhs_dilation": array(dilation),
        "dimension_numbers": f"#stablehlo.conv<{layout}>",
        "feature_group_count": 1 if over_batch else groups,
        "batch_group_count": groups if over_batch else 1,
    }
    result = Type(math_type(x.dtype), shape)
    pairs = [list(pair) for pair in zip(low, high, strict=True)]
    if is_static([*low, *high]):
        padding = f"dense<{pairs}> : tensor<{len(pairs)}x2xi64>"
        return b.op("convolution", [x, kernel], result, padding=padding, **attributes)
    amounts = b.sizes([amount for pair in pairs for amount in pair]).reshape([len(pairs), 2])
    return b.op("dynamic_conv", [x, kernel, amounts], result, **attributes)


def _forward(x: Value, kernel: Value, shape: Shape, g: _Geometry, *, even: bool = True) -> Value:
    return _convolve(
        x,
        kernel,
        shape,
        strides=g.strides,
        low=g.padding,
        high=g.padding if even else None,
        dilation=g.dilation,
        groups=g.groups,
    )


def _transposed(x: Value, kernel: Value, shape: Shape, g: _Geometry) -> Value:
    inputs, outputs, *window = kernel.shape
    grouped = kernel.reshape((g.groups, inputs // g.groups, outputs, *window))
    swapped = grouped.permute([0, 2, 1, *range(3, grouped.rank)])
    kernel = swapped.reshape((g.groups * outputs, inputs // g.groups, *window))
    low = [span(k, d) - 1 - p for k, d, p in zip(window, g.dilation, g.padding, strict=True)]
    return _convolve(
        x,
        reverse(kernel, range(2, kernel.rank)),
        shape,
        strides=[1] * len(window),
        low=low,
        holes=g.strides,
        dilation=g.dilation,
        groups=g.groups,
    )


def _kernel_gradient(x: Value, gradient: Value, shape: Shape, g: _Geometry) -> Value:
    return _convolve(
        x,
        gradient,
        shape,
        strides=g.dilation,
        low=g.padding,
        dilation=g.strides,
        groups=g.groups,
        over_batch=True,
    )


@rule("convolution")
def convolution(
    b: Builder,
    out: Type,
    x: Value,
    kernel: Value,
    bias: Value | None,
    strides: list[int],
    padding: list[int],
    dilation: list[int],
    is_transposed: bool,
    output_padding: list[int],
    groups: int,
) -> Value:
    geometry = _geometry(kernel, strides, padding, dilation, groups)
    y = (_transposed if is_transposed else _forward)(x, kernel, out.shape, geometry)
    return y if bias is None else y + bias.expand(y.shape, [1])


@rule("convolution_backward")
def convolution_backward(
    b: Builder,
    out: list[Type | None],
    gradient: Value,
    x: Value,
    kernel: Value,
    bias_shape: object,
    strides: list[int],
    padding: list[int],
    dilation: list[int],
    is_transposed: bool,
    output_padding: list[int],
    groups: int,
    wanted: list[bool],
) -> list[Value]:
    geometry = _geometry(kernel, strides, padding, dilation, groups)
    if is_transposed:
        of_input = _forward(gradient, kernel, x.shape, geometry, even=False)
        of_kernel = _kernel_gradient(gradient, x, kernel.shape, geometry)
    else:
        of_input = _transposed(gradient, kernel, x.shape, geometry)
        of_kernel = _kernel_gradient(x, gradient, kernel.shape, geometry)
    # DISC drops those that are not wanted.
    return [of_input, of_kernel, reduce("add", widen(gradient), [0, *range(2, x.rank)])]
