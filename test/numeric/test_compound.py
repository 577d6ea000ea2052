"""The ops that import writes as others: map and batch normalization."""

import numpy as np
import pytest

import disc

from .arithmetic import widen
from .hlo import Input, array, compare, convert, normal, op, op_with_results, select, write_region
from .program import close, grid

EPSILON = 2**-6
ATTRIBUTES = f"epsilon = {EPSILON} : f32, feature_index = 1 : i64"
BATCH = 0, 2


def test_map(build):
    x, y = Input("n m"), Input("n m", "i32")

    def mapped(body, meaning):
        region = write_region(lambda a, b: [body(a, b)], ["f32", "i32"])
        return op("map", meaning, [x, y], x.shape, "f32", array("dimensions", [0, 1]), region)

    results = {
        "mixed": mapped(
            lambda a, b: select(compare("LT", b, 0), a * 2, convert(b, "f32")),
            lambda x, y: np.where(y < 0, x * 2, y),
        ),
        "first": mapped(lambda a, _: a, lambda x, _: x),
    }
    build(results).check(grid(n=[0, 3], m=[1, 17]))


def infer(x, scale, offset, mean, variance):
    return (x - mean) / np.sqrt(variance + EPSILON) * scale + offset


def moments(x):
    return x.mean(BATCH)[:, None], x.var(BATCH)[:, None]


def gradient(x, scale, mean, variance, dy):
    along = (dy * (x - mean)).mean(BATCH)[:, None] / (variance + EPSILON)
    return (dy - dy.mean(BATCH)[:, None] - (x - mean) * along) * scale / np.sqrt(variance + EPSILON)


MEANINGS = {
    "inference": [infer],
    "training": [
        lambda x, *rest: infer(x, *rest, *moments(x)),
        lambda x, *_: moments(x)[0],
        lambda x, *_: moments(x)[1],
    ],
    "grad": [
        gradient,
        lambda x, _, mean, variance, dy: (dy * infer(x, 1, 0, mean, variance)).sum(BATCH),
        lambda *values: values[-1].sum(BATCH),
    ],
}


def batch_norm(kind, operands):
    """Its results are computed in f64, with features in a column."""
    x, scale, *_ = operands

    def meaning(*values):
        values = [widen(x).reshape(-1, 1) if x.ndim == 1 else widen(x) for x in values]
        first, *others = (function(*values) for function in MEANINGS[kind])
        return first, *map(np.ravel, others)

    types = [(each.shape, x.element) for each in (x, scale, scale)][: len(MEANINGS[kind])]
    results = op_with_results(f"batch_norm_{kind}", meaning, operands, types, ATTRIBUTES)
    return {f"{kind} {index}": result for index, result in enumerate(results)}


@pytest.mark.parametrize(("element", "tolerance"), [("f16", 2e-3), ("f32", 2e-5)])
def test_batch_norm(build, element, tolerance):
    x, dy = (Input("n c m", element, normal) for _ in range(2))
    scale, offset, mean = (Input("c", element, normal) for _ in range(3))
    variance = Input("c", element, lambda rng, shape: rng.uniform(0.5, 2, shape))
    program = build(
        batch_norm("inference", [x, scale, offset, mean, variance])
        | batch_norm("training", [x, scale, offset])
        | batch_norm("grad", [x, scale, mean, variance, dy])
    )
    program.check(grid(n=[1, 5], c=[1, 3], m=[2, 17]), close(tolerance))

    values = {each: each.sample(program.rng, {"n": 2, "c": 3, "m": 2}) for each in program.inputs}
    with pytest.raises(disc.Error, match="is 1"):
        program.run(values | {offset: values[offset][:1]})
