"""4-bit integers and 8-bit floats, at every value, and the ops that work on a float's bits."""

import ml_dtypes
import numpy as np
import pytest

from .arithmetic import apply, bitcast, bits, reduce_precision, tables, width
from .hlo import (
    ALL_TYPES,
    BYTE_FLOATS,
    FLOATS,
    NIBBLES,
    Input,
    between,
    compare,
    constant,
    convert,
    elementwise,
    like,
)
from .ops import dot, reduce, reverse, scatter, take, total
from .program import grid, identical, same_bits
from .values import any_values, edge_values, pairs


def every_value(element):
    return np.arange(16 if element in NIBBLES else 256, dtype=np.uint8).view(ALL_TYPES[element])


def as_floats(matches):
    return lambda actual, expected: matches(actual.astype(float), expected.astype(float))


@pytest.mark.parametrize("element", NIBBLES)
def test_nibble_arithmetic(build, element):
    x, y = Input("n", element), Input("n", element)
    unary, binary = tables(element)
    results = {name: apply(name, x) for name in unary}
    results |= {name: apply(name, x, y) for name in binary}
    # An intermediate wraps too, before it is ever stored.
    results |= {f"wide {name}": convert(value, "i32") for name, value in results.items()}
    results |= {"less": compare("LT", x, y), "constant": compare("LT", x, 13)}
    left, right = pairs(every_value(element))
    build(results).check_values({x: left, y: right}, same_bits)


@pytest.mark.parametrize("element", NIBBLES)
def test_nibble_conversions(build, element):
    info = ml_dtypes.iinfo(ALL_TYPES[element])
    x, real, whole = Input("n", element), Input("m"), Input("k", "i32")
    results = {
        to: convert(x, to, lambda x: x.astype(int))
        for to in ("i1", "ui8", "i64", "bf16", "f8E5M2", *NIBBLES)
        if to != element
    }
    results["saturated"] = convert(
        real, element, lambda x: np.nan_to_num(x).clip(info.min, info.max).astype(int)
    )
    results["wrapped"] = convert(whole, element)
    values = {
        # The high bits of a byte are not part of the element.
        x: np.arange(256, dtype=np.uint8).view(x.dtype),
        real: np.append(edge_values("f32"), np.arange(-18, 18, 0.5, np.float32)),
        whole: edge_values("i32"),
    }
    build(results).check_values(values, same_bits)


@pytest.mark.parametrize("element", BYTE_FLOATS)
def test_byte_float_conversions(build, element):
    x, single, double = Input("n", element), Input("m"), Input("k", "f64")
    finite = np.unique(every_value(element).astype(float))
    finite = finite[np.isfinite(finite)]
    ladder = np.append(finite, 2 * finite[-1] - finite[-2])
    ties = (ladder[1:] + ladder[:-1]) / 2
    near = [np.nextafter(ties.astype(np.float32), np.float32(end)) for end in (-np.inf, np.inf)]
    results = {to: convert(x, to, lambda x: x.astype(np.float32)) for to in (*FLOATS, *BYTE_FLOATS)}
    results |= {"from f32": convert(single, element), "from f64": convert(double, element)}
    program = build(results)
    singles = [finite, ties, *near, edge_values("f32"), any_values(program.rng, 2000, "f32")]
    values = {
        x: every_value(element),
        single: np.concatenate(singles).astype(np.float32),
        double: ties,
    }
    program.check_values(values, as_floats(identical))

    # Rounding to f32 first would make a tie of each of these.
    beside = program.run(values | {double: np.nextafter(ties, np.inf)})["from f64"]
    assert same_bits(beside, near[1].astype(x.dtype)).all()


@pytest.mark.parametrize("element", BYTE_FLOATS)
def test_byte_float_arithmetic(build, element):
    x, y = Input("n", element), Input("n", element)
    left, right = pairs(every_value(element))
    program = build(
        {"sum": x + y, "product": x * y, "less": compare("LT", x, y), "copy": reverse(x, [0])}
    )
    program.check_values({x: left, y: right}, as_floats(identical))
    assert same_bits(program.run({x: left, y: right})["copy"], left[::-1]).all()


@pytest.mark.parametrize("element", [*NIBBLES, *BYTE_FLOATS])
def test_schedules(build, element):
    x, y = Input("n m", element), Input("m 5", element)
    rows, ids = Input("n m", element, between(0, 1)), Input("9", "i32", between(0, 3))
    table = constant([1, 2, 3, 7], element)
    counts = scatter(
        table,
        ids,
        like(1, convert(ids, element)),
        lambda old, new: old + new,
        np.add.at,
        inserted_window_dims=[0],
        scatter_dims_to_operand_dims=[0],
        index_vector_dim=1,
    )
    results = {
        "rows": total(x, [1]),
        "columns": total(x, [0]),
        "product": dot("nm,mk->nk", rows, y),
        "wide product": dot("nm,mk->nk", rows, y, "i32" if element in NIBBLES else "f32"),
        "taken": take(table, ids, 0),
    }
    if element in NIBBLES:
        results["counts"] = counts
    lowest = -8 if element == "i4" else 0 if element == "ui4" else -16
    results["largest"] = reduce("maximum", x, [1], lowest)
    build(results).check(grid(n=[1, 9], m=[0, 3, 35]))


@pytest.mark.parametrize("element", [*FLOATS, *BYTE_FLOATS])
def test_reduce_precision_and_next_after(build, element):
    x = Input("n", element)
    results = {
        f"e{e}m{m}": reduce_precision(x, e, m)
        for e, m in [(1, 1), (3, 2), (5, 1), (5, 10), (8, 7), (8, 23), (11, 52), (40, 90)]
    }
    program = build(results)
    if element in FLOATS:
        edges = edge_values(element)
        values = np.concatenate([edges, any_values(program.rng, 3000, element)])
    else:
        edges = every_value(element)
        values = edges[~(abs(edges) < ml_dtypes.finfo(x.dtype).tiny)]
    program.check_values({x: values}, as_floats(identical))

    y = Input("n", element)
    least = np.ones(1, bits(edges).dtype).view(x.dtype)
    left, right = pairs(np.concatenate([edges, least, -least]))
    program = build({"next": elementwise("chlo.next_after", np.nextafter, x, y)})
    # Between two zeros, NumPy's result depends on the type.
    is_defined = (left != 0) | (right != 0)
    program.check_values(
        {x: left[is_defined], y: right[is_defined]},
        lambda actual, expected: (
            same_bits(actual, expected) | (np.isnan(actual) & np.isnan(expected))
        ),
    )


@pytest.mark.parametrize(
    ("wide", "narrow"),
    [
        ("f32", "i8"),
        ("i64", "bf16"),
        ("f64", "f32"),
        ("ui8", "i4"),
        ("i16", "i1"),
        ("i32", "f8E5M2"),
        ("complex<f64>", "complex<f32>"),
    ],
)
def test_bitcast_between_widths(build, wide, narrow):
    def noise(rng, shape):
        return rng.integers(0, 256, (*shape, width(wide) // 8), np.uint8).view(ALL_TYPES[wide])[
            ..., 0
        ]

    def same_bytes(actual, expected):
        return np.array([actual.tobytes() == expected.tobytes()])

    x = Input("n 3", wide, noise)
    pieces = bitcast(x, narrow)
    program = build({"pieces": pieces, "whole": bitcast(reverse(pieces, [2]), wide)})
    program.check(grid(n=[0, 1, 19]), same_bytes)
