"""Ops that only move elements, each from one compilation at many shapes."""

import itertools

import numpy as np
import pytest

from .hlo import Input, between, broadcast, concatenate, constant, convert, iota, reshape
from .ops import dynamic_slice, dynamic_update_slice, pad, reverse, transpose, window
from .program import cases, grid

# Distinct values, so that an element in the wrong place shows.
DISTINCT = between(-(10**6), 10**6)
MATRICES = [*grid(n=[0, 1, 2, 9, 33], m=[0, 1, 3, 8, 17, 70]), {"n": 301, "m": 523}]
FILLED = [sizes for sizes in MATRICES if all(sizes.values())]
CUBES = [*grid(a=[0, 1, 5], b=[1, 2, 9], c=[0, 1, 8, 19]), {"a": 34, "b": 65, "c": 47}]


def tensor(shape, element="f32"):
    return Input(
        shape, element, DISTINCT if element == "f32" else between(0, 1 if element == "i1" else 120)
    )


def test_broadcast(build):
    x, row, column, single = tensor("n m"), tensor("m"), tensor("n"), tensor("")
    n, m = x.shape
    results = {
        "scalar": broadcast(single, [n, m], []),
        "row": x + row,
        "column": x - broadcast(column, [n, m], [0]),
        "extent of 1": broadcast(tensor("n 1"), [n, m], [0, 1]),
        "middle": broadcast(x, [n, 3, m], [0, 2]),
        "last": broadcast(x, [n, m, 5], [0, 1]),
        "transposing": broadcast(x, [m, 2, n], [2, 0]),
        "constant": broadcast(constant([1, 2, 3], "f32"), [n, 3], [1]),
    }
    build(results).check(MATRICES)


def test_broadcast_that_is_decided_at_run_time(build):
    x, y = tensor("n m"), tensor("p q")
    program = build({"sum": x + broadcast(y, x.shape, [0, 1])})
    for sizes in MATRICES:
        program.check(grid(n=[sizes["n"]], m=[sizes["m"]], p=[1, sizes["n"]], q=[1, sizes["m"]]))


def test_reshape(build):
    x, heads = tensor("a b c"), tensor("a b 12")
    a, b, c = x.shape
    results = {
        "flat": reshape(x, [a * b * c]),
        "leading": reshape(x, [a * b, c]) + tensor("c"),
        "trailing": reshape(x, [a, b * c]) * 2,
        "regrouped": reshape(x, [c, a, b]) + tensor("b"),
        "unit extents": reshape(x, [1, a, b, 1, c, 1]),
        "split heads": transpose(reshape(heads, [a, b, 3, 4]), [0, 2, 1, 3]),
        "merged heads": reshape(transpose(tensor("a 3 b 4"), [0, 2, 1, 3]), [a, b, 12]) + heads,
        "of a transpose": reshape(transpose(x, [2, 0, 1]), [c * a * b]),
        "of a broadcast": reshape(broadcast(tensor("b"), x.shape, [1]), [a, b * c]),
    }
    build(results).check(CUBES)


def test_transpose_and_reverse(build):
    x = tensor("a b c")
    results = {f"order {p}": transpose(x, p) for p in itertools.permutations(range(3))}
    results |= {f"reverse {axes}": reverse(x, axes) for axes in ([0], [1], [2], [0, 1, 2])}
    results["both"] = transpose(reverse(x, [2]), [2, 1, 0]) + tensor("c b a")
    square = tensor("c c")
    results["symmetric"] = square + transpose(square, [1, 0])
    build(results).check(CUBES)


def test_slice(build):
    x, wide = tensor("n m"), tensor("n 40")
    n, m = x.shape
    results = {
        "static": window(tensor("7 40"), [1, 3], [6, 39], [2, 5]),
        "corner": window(x, [0, 0], [1, 1]),
        "columns": window(wide, [0, 5], [n, 26]),
        "halves": window(wide, [0, 0], [n, 20]) - window(wide, [0, 20], [n, 40]),
        "differences": window(x, [0, 1], [n, m]) - window(x, [0, 0], [n, m - 1]),
        "last row": window(x, [n - 1, 0], [n, m]),
        "strided": window(x, [0, 1], [n, m], [2, 3]),
        "second half": window(x, [n // 2, m // 2], [n, m]),
    }
    build(results).check(FILLED)


@pytest.mark.parametrize("index", ["i32", "i64", "ui8"])
def test_dynamic_slices_clamp_their_starts(build, index):
    x, small, update = tensor("n m"), tensor("2 9"), tensor("p q")
    starts = [Input("", index), Input("", index)]
    results = {
        "slice": dynamic_slice(x, starts, [2, 9]),
        "element": dynamic_slice(x, starts, [1, 1]),
        "static update": dynamic_update_slice(x, small, starts),
        "dynamic update": dynamic_update_slice(x + 1, update, starts) * 2,
    }
    program = build(results)
    info = np.iinfo(starts[0].dtype)
    places = np.array([info.min, -1, 0, 1, 6, 30, info.max]).astype(info.dtype)
    for sizes in cases("n m p q", (2, 9, 2, 9), (5, 20, 0, 3), (9, 37, 1, 1), (40, 50, 7, 19)):
        values = {each: each.sample(program.rng, sizes) for each in (x, small, update)}
        for i, j in itertools.product(places, places):
            program.check_values(values | {starts[0]: np.array(i), starts[1]: np.array(j)})


def test_pad(build):
    x = tensor("n m")
    results = {
        "rows": pad(x, -1, [2, 0], [1, 0]),
        "columns": pad(x, tensor(""), [0, 3], [0, 10]),
        "computed": pad(x * 2, 7, [1, 9], [1, 1]) + 1,
        "shifted": pad(x, 0, [0, 1], [0, -1]) + x,
    }
    build(results).check(MATRICES)


def test_pad_inside_and_negative(build):
    x = tensor("n m")
    results = {
        "interior": pad(x, -1, [0, 0], [0, 0], [1, 2]),
        "negative": pad(x, -1, [-1, 2], [0, -1]),
        "all": pad(x, -1, [1, -2], [-1, 4], [2, 1]),
    }
    build(results).check(FILLED)


def test_concatenate(build):
    x = tensor("n m")
    results = {
        "rows": concatenate([x, tensor("k m")], 0),
        "columns": concatenate([x, tensor("n k"), tensor("n 3")], 1),
        "computed": concatenate([x * 2, transpose(tensor("k n"), [1, 0]), x], 1) + 1,
        "nested": concatenate([concatenate([x, x + 1], 1), concatenate([x - 1, x], 1)], 0),
        "many": concatenate([tensor("n 1") for _ in range(11)], 1),
    }
    build(results).check([sizes | {"k": k} for sizes in MATRICES for k in (0, 1, 11)])


def test_iota_and_extents_as_data(build):
    x = tensor("n m")
    results = {
        f"{element} along {axis}": iota(x.shape, axis, element)
        for element in ("i32", "i64", "ui8", "f32", "bf16")
        for axis in (0, 1)
    }
    results["positions"] = iota(x.shape, 0) * x.shape[1] + iota(x.shape, 1)
    results["scaled"] = x * convert(x.shape[0], "f32")
    results["count"] = x.shape[0] * x.shape[1]
    build(results).check(MATRICES)


def test_elements_of_each_size(build):
    results = {}
    for element in ("i1", "i8", "bf16", "f16", "f64"):
        x = tensor("n m", element)
        results[f"transpose {element}"] = transpose(x, [1, 0])
        results[f"reverse {element}"] = reverse(x, [1])
        results[f"pad {element}"] = pad(concatenate([x, x], 1), 1, [1, 2], [0, 3])
    build(results).check(MATRICES)


@pytest.mark.parametrize("element", ["f32", "i8"])
def test_short_patterns_along_a_row(build, element):
    """The CPU loads and stores these as whole vectors, and shuffles their lanes."""
    x, y = tensor("n m", element), tensor("n m", element)
    n, m = x.shape
    results = {"reversed": reverse(x, [1])}
    for period in 2, 3, 4:
        parts = [reshape(part, [n, m, 1]) for part in (x, y, x + y, x - y)[:period]]
        groups = tensor(f"n m {period}", element)
        results |= {
            f"stack {period}": concatenate(parts, 2),
            f"last of {period}": window(groups, [0, 0, period - 1], [n, m, period]),
            f"interior {period}": pad(x, 1, [0, 1], [0, 1], [0, period - 1]),
        }
    build(results).check([*FILLED, {"n": 2, "m": 4099}])
