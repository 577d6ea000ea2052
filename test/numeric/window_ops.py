"""Writes the ops that slide a window. The caller gives the shape of the result, and the meaning.

A window is six lists with an entry for each axis: sizes, strides, low and high padding, and the
dilations of the base and of the window. An entry may be a Tensor of rank 0.
"""

from .hlo import Tensor, array, custom_call, op, op_with_results, reshape, shape_tensor


def _is_dynamic(window):
    return any(isinstance(entry, Tensor) for each in window for entry in each)


def _padding_attribute(lows, highs):
    pairs = [list(pair) for pair in zip(lows, highs, strict=True)]
    return f"padding = dense<{pairs or ''}> : tensor<{len(pairs)}x2xi64>"


def _padding_tensor(lows, highs):
    edges = [edge for pair in zip(lows, highs, strict=True) for edge in pair]
    return reshape(shape_tensor(edges), [len(lows), 2])


def _attributes(sizes, strides, lows, highs, *dilations):
    names = "window_dimensions", "window_strides", "base_dilations", "window_dilations"
    arrays = map(array, names, (sizes, strides, *dilations))
    return ", ".join([*arrays, _padding_attribute(lows, highs)])


def convolution(
    meaning, operands, layouts, window, shape, element, *, groups, is_reversed, is_dynamic=False
):
    """`window` has no sizes, and `groups` counts those of the features and of the batch.

    `meaning` takes the operands and the window.
    """
    strides, lows, highs, *dilations = window
    lists = [f"[{', '.join(map(str, layout))}]" for layout in layouts]
    attributes = [
        "dimension_numbers = #stablehlo.conv<{}x{}->{}>".format(*lists),
        "feature_group_count = {} : i64, batch_group_count = {} : i64".format(*groups),
        *map(array, ("window_strides", "lhs_dilation", "rhs_dilation"), (strides, *dilations)),
    ]
    if any(is_reversed):
        attributes.append(array("window_reversal", is_reversed).replace("i64", "i1").lower())
    if is_dynamic or _is_dynamic(window):
        name, operands = "dynamic_conv", [*operands, _padding_tensor(lows, highs)]
    else:
        name, attributes = "convolution", [*attributes, _padding_attribute(lows, highs)]

    def compute(x, kernel, *padding):
        return meaning(x, kernel, [strides, *padding[0].T, *dilations] if padding else window)

    return op(name, compute, operands, shape, element, ", ".join(attributes))


def reduce_window(meaning, inputs, inits, window, shape, body, *, is_dynamic=False):
    """`body` is a Region. `meaning` takes the inputs, the initial values and the window."""
    count, types = len(inputs), [(shape, x.element) for x in body.results]

    def compute(*values):
        given = values[2 * count :]
        known = [*given[:2], *given[4].T, *given[2:4]] if given else window
        return meaning(values[:count], values[count : 2 * count], known)

    operands = [*inputs, *inits]
    if not is_dynamic and not _is_dynamic(window):
        attributes, region = _attributes(*window), f"({body.write('inner')})"
        return op_with_results("reduce_window", compute, operands, types, attributes, region)
    sizes, strides, lows, highs, *dilations = window
    operands += [*map(shape_tensor, (sizes, strides, *dilations)), _padding_tensor(lows, highs)]
    return custom_call("stablehlo.dynamic_reduce_window", compute, operands, types, body=body)


def select_and_scatter(meaning, operands, window, select, scatter):
    """`select` and `scatter` are Regions. The dilations of `window` are not used."""
    regions = f"({select.write('inner')}, {scatter.write('inner')})"
    shape, attributes = operands[0].shape, _attributes(*window[:4])
    return op("select_and_scatter", meaning, operands, shape, None, attributes, regions)


def plain_window(rank):
    """The window that holds one element, and is at each."""
    return [[default] * rank for default in (1, 1, 0, 0, 1, 1)]
