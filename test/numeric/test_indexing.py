"""Gather clamps its indices, and scatter drops the updates that fall outside."""

import numpy as np
import pytest

from .hlo import Input, between, iota, maximum
from .ops import clamp_index, gather, scatter, take, total
from .program import grid

DISTINCT = between(-(10**4), 10**4)
SOME_OUTSIDE = between(-3, 24)
SIZES = [*grid(n=[1, 5, 20], m=[1, 8, 19], k=[0, 1, 9, 35]), {"n": 22, "m": 300, "k": 700}]


def with_extremes(dtype):
    def fill(rng, shape):
        info = np.iinfo(dtype)
        pool = np.array([*range(24), info.min, info.max, info.max // 2 + 1], dtype)
        return rng.choice(pool, shape)

    return fill


@pytest.mark.parametrize("index", ["i32", "i64", "ui8", "ui64"])
def test_take(build, index):
    x, indices = Input("n m", fill=DISTINCT), Input("k", index)
    indices.fill = with_extremes(indices.dtype)
    results = {
        "rows": take(x, indices, 0),
        "columns": take(x, indices, 1),
        "elements": take(Input("n", "i8"), indices, 0),
    }
    build(results).check(SIZES)


def test_gather_fused_with_its_neighbours(build):
    x, indices = Input("n m", fill=DISTINCT), Input("k", "i32", SOME_OUTSIDE)
    table = Input("21 48", fill=DISTINCT, weight=True)
    results = {
        "embedding": take(table, Input("n k", "i32", SOME_OUTSIDE), 0) + Input("k 48"),
        "computed": take(x * 2, indices * 2 - 1, 0),
        "twice": take(x, take(Input("n", "i32", SOME_OUTSIDE), indices, 0), 1),
        "summed": total(take(x, indices, 0), [0]),
        "one row": take(x, Input("", "i32", SOME_OUTSIDE), 0),
    }
    build(results).check(SIZES)


def test_gather_points_windows_and_batches(build):
    x = Input("n m", fill=DISTINCT)
    points, along = Input("k 2", "i32", SOME_OUTSIDE), Input("n k 1", "i32", SOME_OUTSIDE)
    n, k = x.shape[0], points.shape[0]

    def at_points(x, i):
        return x[clamp_index(i[:, 0], x.shape[0]), clamp_index(i[:, 1], x.shape[1])]

    def windows(x, i):
        return at_points(np.lib.stride_tricks.sliding_window_view(x, (2, 9)), i.T[:, ::-1])

    def along_rows(x, i):
        return np.take_along_axis(x, clamp_index(i[..., 0], x.shape[1]), 1)

    corners = Input("2 k", "i32", SOME_OUTSIDE)
    point_numbers = {
        "collapsed_slice_dims": [0, 1],
        "start_index_map": [0, 1],
        "index_vector_dim": 1,
    }
    window_numbers = {"offset_dims": [1, 2], "start_index_map": [1, 0], "index_vector_dim": 0}
    batch_numbers = {
        "collapsed_slice_dims": [1],
        "operand_batching_dims": [0],
        "start_indices_batching_dims": [0],
        "start_index_map": [1],
        "index_vector_dim": 2,
    }
    results = {
        "points": gather(x, points, [1, 1], at_points, [k], **point_numbers),
        "windows": gather(
            Input("7 20", fill=DISTINCT), corners, [2, 9], windows, [k, 2, 9], **window_numbers
        ),
        "batches": gather(x, along, [1, 1], along_rows, [n, k], **batch_numbers),
    }
    build(results).check(SIZES)


def scatter_along(x, indices, updates, axis, combine, ufunc):
    def meaning(x, i, updates):
        inside = (i >= 0) & (i < x.shape[axis])
        ufunc.at(np.moveaxis(x, axis, 0), i[inside], np.moveaxis(updates, axis, 0)[inside])

    return scatter(
        x,
        indices,
        updates,
        combine,
        meaning,
        update_window_dims=[each for each in range(x.rank) if each != axis],
        inserted_window_dims=[axis],
        scatter_dims_to_operand_dims=[axis],
        index_vector_dim=1,
    )


def add(old, new):
    return old + new


@pytest.mark.parametrize(("element", "index"), [("f32", "i32"), ("i16", "i64"), ("f64", "ui8")])
def test_scatter_with_repeated_indices(build, element, index):
    x, indices = Input("n m", element), Input("k", index)
    indices.fill = with_extremes(indices.dtype)
    rows, columns = Input("k m", element), Input("n k", element)
    results = {
        "rows": scatter_along(x, indices, rows, 0, add, np.add),
        "columns": scatter_along(x, indices, columns, 1, maximum, np.maximum),
        "histogram": scatter_along(
            Input("n", element), indices, Input("k", element), 0, add, np.add
        ),
        "computed": scatter_along(x * 2, indices, rows + 1, 0, add, np.add) + x,
    }
    build(results).check([*SIZES, {"n": 0, "m": 3, "k": 4}])


def test_scatter_points_and_batches(build):
    x = Input("n m", fill=DISTINCT)

    def distinct_points(rng, shape):
        return np.stack(np.divmod(rng.permutation(900)[: shape[0]], 30), axis=1) - 2

    def set_points(x, i, updates):
        inside = np.all((i >= 0) & (i < x.shape), axis=1)
        x[tuple(i[inside].T)] = updates[inside]

    def add_along_rows(x, i, updates):
        rows, places = np.nonzero((i[..., 0] >= 0) & (i[..., 0] < x.shape[1]))
        np.add.at(x, (rows, i[rows, places, 0]), updates[rows, places])

    points, along = Input("k 2", "i32", distinct_points), Input("n k 1", "i32", SOME_OUTSIDE)
    point_numbers = {
        "inserted_window_dims": [0, 1],
        "scatter_dims_to_operand_dims": [0, 1],
        "index_vector_dim": 1,
    }
    batch_numbers = {
        "inserted_window_dims": [1],
        "input_batching_dims": [0],
        "scatter_indices_batching_dims": [0],
        "scatter_dims_to_operand_dims": [1],
        "index_vector_dim": 2,
    }
    results = {
        "points": scatter(x, points, Input("k"), lambda _, new: new, set_points, **point_numbers),
        "batches": scatter(x, along, Input("n k"), add, add_along_rows, **batch_numbers),
    }
    build(results).check(SIZES)


def test_gathers_in_even_steps(build):
    """These become views, unless an index needs clamping."""
    x, wide = Input("n m", fill=DISTINCT), Input("n 41", fill=DISTINCT)
    m = x.shape[1]
    frames = iota([7, 9], 0) * 5 + iota([7, 9], 1)
    results = {
        "even": take(x, iota([(m + 1) // 2], 0) * 2, 1),
        "odd": take(x, iota([m // 2], 0) * 2 + 1, 1),
        "backwards": take(x, iota([m], 0) * -1 + (m + -1), 1),
        "static backwards": take(wide, iota([13], 0) * -3 + 38, 1),
        "overlapping": take(wide, frames + 1, 1),
        "repeated": take(wide, iota([3, 9], 1), 1),
        "clamped above": take(x, iota([m], 0) * 2, 1),
        "clamped below": take(wide, iota([9], 0) + -1, 1),
        "squares": take(wide, iota([6], 0) * iota([6], 0), 1),
    }
    build(results).check(grid(n=[0, 1, 5], m=[1, 2, 8, 19, 70, 131]))
