"""A short run of the sweep of the math functions. utils/sweep-math prints a longer one's table."""

import numpy as np
import pytest

from .hlo import Input, elementwise, like
from .program import LENGTHS, same_bits
from .sweep import BOUNDS, FUNCTIONS, draw_operands, find_worst, sweep

COUNT = 10007

pytestmark = pytest.mark.skipif(
    np.finfo(np.longdouble).nmant <= 52, reason="NumPy has no float wider than f64 on this machine"
)


@pytest.mark.parametrize("element", ["f16", "f32", "f64"])
@pytest.mark.parametrize("name", FUNCTIONS)
def test_error(request, name, element):
    ((error, text),) = sweep(name, element, [request.config.getoption("target")], COUNT)
    assert error <= BOUNDS[element], text


@pytest.mark.parametrize("element", ["f32", "f64"])
def test_a_result_depends_on_neither_its_neighbours_nor_its_lane(build, element):
    """These choose a slow path for a whole vector."""
    x, names = Input("n", element), ("sine", "tan", "chlo.lgamma", "chlo.digamma")
    program = build({name: elementwise(name, None, x) for name in names})
    values = program.rng.permutation(draw_operands("sine", element, COUNT)[0])[:200]
    whole = program.run({x: values})
    for length in LENGTHS:
        for name, part in program.run({x: values[1 : 1 + length]}).items():
            assert np.all(same_bits(part, whole[name][1 : 1 + length]) | np.isnan(part)), name


def test_constant_exponents(build):
    x = Input("n")
    exponents = {str(y): y for y in (-1, -0.5, 0, 0.5, 1, 2, 3, 4)}
    program = build(
        {name: elementwise("power", None, x, like(y, x)) for name, y in exponents.items()}
    )
    (values,) = draw_operands("log", "f32", COUNT)
    for name, actual in program.run({x: values}).items():
        operands = values, np.full_like(values, exponents[name])
        ((error, text),) = find_worst([actual], np.power, operands)
        assert error <= 4, text


@pytest.mark.parametrize("element", ["f32", "f64"])
def test_values_that_models_rely_on_are_exact(build, element):
    x, y = Input("n", element), Input("n", element)
    results = {
        name: elementwise(name, None, x) for name in ("exponential", "logistic", "tanh", "chlo.erf")
    }
    program = build(results | {"power": elementwise("power", None, x, y)})
    ends = np.array([-np.inf, -1000, 0, 1000, np.inf], x.dtype)
    actual = program.run({x: ends, y: ends})
    assert actual["exponential"].tolist() == [0, 0, 1, np.inf, np.inf]
    assert actual["logistic"].tolist() == [0, 0, 0.5, 1, 1]
    assert actual["tanh"].tolist() == actual["chlo.erf"].tolist() == [-1, -1, 0, 1, 1]
    exponents = np.arange(-120, 120).astype(x.dtype)
    powers = program.run({x: np.full_like(exponents, 2), y: exponents})["power"]
    assert powers.tolist() == [2.0**n for n in range(-120, 120)]
