"""Reductions, alone and stitched to their neighbours."""

import numpy as np
import pytest

from .hlo import Input, between, compare, convert, iota, normal, reshape, select
from .ops import argmax, largest, layer_norm, reduce, softmax, spread, total, transpose
from .program import LENGTHS, cases, close, grid, identical

LARGE = cases("n m", (3, 5003), (5003, 3), (1, 70001), (70001, 1), (301, 523))
MATRICES = [*grid(n=[0, 1, 3, 17, 70], m=LENGTHS), *LARGE]
FILLED = [sizes for sizes in MATRICES if all(sizes.values())]
CUBES = [*grid(a=[0, 1, 6], b=[0, 1, 3, 21], c=[0, 1, 8, 19]), {"a": 34, "b": 65, "c": 47}]
AXES = [0], [1], [0, 1]


def test_each_set_of_axes(build):
    x = Input("a b c")
    sets = [], [0], [1], [2], [0, 1], [0, 2], [2, 1], [0, 1, 2]
    build({f"axes {axes}": total(x, axes) for axes in sets}).check(CUBES)


def test_static_extents(build):
    results = {}
    for extent in (1, 3, 16, 50):
        x = Input(f"n {extent}")
        results |= {f"{extent} over {axis}": total(x, [axis]) for axis in (0, 1)}
    build(results).check(grid(n=[*LENGTHS, 5003]))


def test_the_init_counts_once(build):
    x = Input("n m")
    results = {f"constant {axes}": reduce("add", x, axes, 100) for axes in AXES}
    results |= {f"argument {axes}": reduce("add", x, axes, Input("")) for axes in AXES}
    signs = Input("n m", "i32", lambda rng, shape: rng.choice([-1, 1], shape))
    results |= {f"product {axes}": reduce("multiply", signs, axes, 3) for axes in AXES}
    build(results).check(MATRICES)


@pytest.mark.parametrize(
    ("element", "inits"),
    [
        ("i1", {"or": False, "and": True, "xor": False, "add": False}),
        ("i8", {"add": 0, "maximum": -128, "and": -1}),
        ("ui16", {"multiply": 1, "minimum": 65535, "maximum": 0}),
        ("i64", {"add": 0, "minimum": 2, "xor": 5}),
        ("f64", {"add": 0, "minimum": np.inf}),
    ],
)
def test_reducers_and_types(build, element, inits):
    x = Input("n m", element, between(0, 1) if element == "i1" else between(-100, 100))
    results = {
        f"{name} {axes}": reduce(name, x, axes, init)
        for name, init in inits.items()
        for axes in AXES
    }
    build(results).check(MATRICES)


def test_lanes_past_the_end_do_not_count(build):
    x = Input("n m", fill=between(1, 9))
    results = {f"maximum {axes}": largest(x * -1, axes) for axes in AXES}
    results |= {f"sum {axes}": total(x + 1, axes) for axes in AXES}
    results |= {f"quotient {axes}": total(x / x, axes) for axes in AXES}
    build(results).check(MATRICES)


def test_nans_and_infinities(build):
    def sparse(rng, shape):
        return rng.choice([1, np.inf, -np.inf, np.nan], shape, p=[0.97, 0.01, 0.01, 0.01])

    x = Input("n m", fill=sparse)
    inits = {"add": 0, "maximum": -np.inf, "minimum": np.inf}
    results = {
        f"{name} {axes}": reduce(name, x, axes, init)
        for name, init in inits.items()
        for axes in AXES
    }
    build(results).check(MATRICES)


def test_a_sum_of_negative_zeros_is_negative(build):
    x = Input("n m", fill=lambda _, shape: np.full(shape, -0.0))
    results = {f"axes {axes}": reduce("add", x, axes, -0.0) for axes in AXES}
    build(results).check(MATRICES, identical)


def test_argmax_takes_the_first_of_equals(build):
    x = Input("n m", fill=between(-20, 20))
    results = {}
    for axis in (0, 1):
        results[f"maximum {axis}"], results[f"index {axis}"] = argmax(x, axis)
    results["index alone"] = argmax(Input("m", "i8"), 0)[1]
    build(results).check(FILLED)


def test_long_sums_stay_accurate(build):
    """A single running total of these is off by several percent."""
    x = Input("n m", fill=lambda _, shape: np.full(shape, 0.1))
    program = build({f"axes {axes}": total(x, axes) for axes in AXES})
    program.check(cases("n m", (1, 6_000_001), (3_000_001, 2), (300_000, 17)), close(2e-5))


def test_narrow_floats_accumulate_in_f32(build):
    results = {
        f"{element} {axes}": total(Input("n m", element, between(0, 1)), axes)
        for element in ("bf16", "f16")
        for axes in AXES
    }
    build(results).check(cases("n m", (0, 2), (1, 1), (7, 19), (3, 9001), (9001, 3)))


def test_reductions_with_producers_and_consumers(build):
    x, y = Input("n m"), Input("n m")
    rows = total(x * y, [1])
    centred = x - spread(largest(x, [1]), x, [1])
    results = {
        "rows": rows,
        "per row": rows * 2 + Input("n"),
        "chained": total(centred * centred, [1]),
        "elements": centred + spread(rows, x, [1]),
        "columns back": x + spread(total(x + y, [0]), x, [0]),
        "all back": y + spread(largest(x, [0, 1]), x, [0, 1]),
        "of a reduction": largest(total(x, [0]), [0]),
        "of a transpose": total(transpose(x, [1, 0]) * Input("n"), [1]),
        "of a reshape": total(reshape(x, x.shape[::-1]), [1]),
        "count": total(convert(compare("LT", x, y), "i32"), [1]),
    }
    build(results).check(MATRICES)


def test_a_row_result_read_along_the_other_axis(build):
    x = Input("n n")
    build({"sum": x + spread(total(x, [1]), x, [0])}).check(grid(n=LENGTHS))


def test_softmax(build):
    x = Input("n m", fill=lambda rng, shape: 30 * normal(rng, shape))
    scores = Input("2 n m", fill=normal)
    is_past = compare("LE", iota(scores.shape, 2), iota(scores.shape, 1))
    results = {
        "rows": softmax(x, 1),
        "columns": softmax(x, 0),
        "causal": softmax(select(is_past, scores * 0.125, -np.inf), 2),
        "middle": softmax(scores, 1),
        "f64": softmax(Input("n m", "f64", normal), 1),
    }
    build(results).check(MATRICES, close(2e-6))


def test_layer_norm(build):
    results = {}
    for extent in ("m", "384"):
        x = Input(f"n {extent}", fill=lambda rng, shape: between(-8, 24)(rng, shape) / 4)
        scale, bias = Input(extent, fill=normal), Input(extent, fill=normal)
        results[extent] = layer_norm(x + Input(f"n {extent}"), scale, bias)
    build(results).check([sizes for sizes in MATRICES if sizes["n"] < 1000], close(2e-5))
