"""Windows that cover prefixes or suffixes, and reducers whose order matters."""

import numpy as np

from .hlo import Input, array, between, on_scalars, op_with_results, scalar, write_region
from .program import LENGTHS, cases, close, grid
from .window_ops import plain_window, reduce_window

LARGE = cases("n m", (3, 20011), (20011, 3), (1, 70001), (700, 70), (70, 1100))
MATRICES = [*grid(n=[1, 3, 17], m=LENGTHS[1:]), *LARGE]


def scan(inputs, inits, body, meaning, axis, *, is_reversed=False, shift=0):
    """As JAX writes it. `shift` leaves that many of the latest elements out, as TensorFlow may."""
    x, window = inputs[0], plain_window(inputs[0].rank)
    window[0][axis] = x.shape[axis]
    window[2 + is_reversed][axis] = x.shape[axis] + (shift - 1)
    window[3 - is_reversed][axis] = -shift
    inits = [scalar(init, x.element) for init in inits]
    region = on_scalars(body, [x.element] * 2 * len(inputs))
    return reduce_window(
        lambda values, *_: meaning(*values), inputs, inits, window, x.shape, region, is_dynamic=True
    )


def cumsum(x, axis, *, init=0, is_reversed=False, shift=0):
    def meaning(x):
        x = np.flip(x, axis) if is_reversed else x
        sums = init + np.cumsum(x.astype(np.float64), axis) - shift * x
        return [np.flip(sums, axis) if is_reversed else sums]

    options = {"is_reversed": is_reversed, "shift": shift}
    return scan([x], [init], lambda a, b: [a + b], meaning, axis, **options)[0]


def compose(a, b, c, d):
    """Applies `a * x + b` and then `c * x + d`, which is associative but does not commute."""
    return [a * c, b * c + d]


def compose_prefixes(slopes, offsets, axis, is_reversed=False):
    step = -1 if is_reversed else 1
    maps = np.moveaxis(np.stack([slopes, offsets]), axis + 1, 1)[:, ::step].copy()
    for gap in 2 ** np.arange(maps.shape[1].bit_length()):
        earlier, later = (maps[:, :-gap], maps[:, gap:])[::step]
        maps[:, gap:] = compose(*earlier, *later)
    return np.moveaxis(maps[:, ::step], 1, axis + 1)


def linear_maps():
    """Odd slopes never multiply to 0, so every map counts."""
    odd = Input("n m", "i32", lambda rng, shape: 2 * between(-4, 4)(rng, shape) + 1)
    return [odd, Input("n m", "i32")]


def test_sums(build):
    x = Input("n m")
    results = {
        "rows": cumsum(x * 2, 1) - x,
        "columns": cumsum(x, 0, init=100),
        "reversed rows": cumsum(x, 1, is_reversed=True),
        "exclusive": cumsum(x, 1, init=7, shift=1),
        "reversed exclusive": cumsum(x, 0, is_reversed=True, shift=1),
        "static": cumsum(Input("n 5"), 1),
    }
    build(results).check(MATRICES)


def test_empty_lines(build):
    build({"sums": cumsum(Input("n m"), 1)}).check(cases("n m", (0, 5), (0, 70001)))


def test_scans_keep_the_order(build):
    maps, results = linear_maps(), {}
    for axis, is_reversed in (0, True), (1, False), (1, True):

        def meaning(*values, axis=axis, is_reversed=is_reversed):
            return compose_prefixes(*values, axis, is_reversed)

        scanned = scan(maps, [1, 0], compose, meaning, axis, is_reversed=is_reversed)
        results[f"{axis} {is_reversed}"] = scanned[1]
    build(results).check(MATRICES)


def test_reductions_keep_the_order(build):
    maps, results = linear_maps(), {}
    for axis in 0, 1:
        results[axis] = op_with_results(
            "reduce",
            lambda a, b, *_, axis=axis: compose_prefixes(a, b, axis).take(-1, axis + 1),
            [*maps, scalar(1), scalar(0)],
            [([maps[0].shape[1 - axis]], "i32")] * 2,
            array("dimensions", [axis]),
            write_region(compose, ["i32"] * 4),
        )[1]
    build(results).check(MATRICES)


def test_long_scans_are_linear_and_stay_accurate(build):
    """Taken literally, these windows would need hours. A running total is off by percents."""
    x = Input("n m", fill=lambda _, shape: np.full(shape, 0.1))
    program = build({axis: cumsum(x, axis) for axis in (0, 1)})
    program.check(cases("n m", (1, 3_000_001), (1_000_001, 2)), close(2e-5))


def test_narrow_floats_accumulate_in_f32(build):
    results = {axis: cumsum(Input("n m", "bf16", between(0, 1)), axis) for axis in (0, 1)}
    build(results).check(cases("n m", (7, 19), (3, 20011), (9001, 3)))


def test_a_window_that_is_longer_than_its_operand(build):
    window, body = plain_window(1), on_scalars(lambda a, b: [a + b], ["f32"] * 2)
    window[0] = [6]
    inputs, inits = [Input("3")], [scalar(0, "f32")]
    (sums,) = reduce_window(lambda *_: [np.zeros(0)], inputs, inits, window, [0], body)
    build({"sums": sums}).check([{}])
