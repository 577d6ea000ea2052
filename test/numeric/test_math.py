"""Each math function is within 4 ULP of a reference in higher precision.

Run with -rP to see the largest errors.
"""

import ml_dtypes
import numpy as np
import pytest

from .hlo import FLOATS, TYPES, Input, elementwise, like
from .program import LENGTHS, same_bits
from .values import any_values, edge_values, pairs, without_subnormals

COUNT = 20000


def erf(x):
    """NumPy has none. All terms of this series are positive, so it loses no precision."""
    x = np.clip(x, -7, 7)
    term = total = x
    for n in range(1, 140):
        term = term * (2 * x * x / (2 * n + 1))
        total = total + term
    return total * np.exp(-x * x) / np.sqrt(np.arctan(x.dtype.type(1)))


UNARY = {
    "exponential": np.exp,
    "exponential_minus_one": np.expm1,
    "log": np.log,
    "log_plus_one": np.log1p,
    "logistic": lambda x: 1 / (1 + np.exp(-x)),
    "tanh": np.tanh,
    "chlo.erf": erf,
    "rsqrt": lambda x: 1 / np.sqrt(x),
    "cbrt": np.cbrt,
    "sine": np.sin,
    "cosine": np.cos,
    "tan": np.tan,
}
BINARY = {"power": np.power, "atan2": np.arctan2}


def ulp_errors(actual, exact):
    """An error is infinite where a NaN, an infinity, a zero or a sign is wrong."""
    info = ml_dtypes.finfo(actual.dtype)
    tiny, largest = exact.dtype.type(float(info.tiny)), exact.dtype.type(float(info.max))
    actual = actual.astype(np.float64).astype(exact.dtype)
    unit = np.ldexp(np.ones_like(exact), np.frexp(np.maximum(abs(exact), tiny))[1] - info.nmant - 1)
    errors = abs(actual - exact) / unit
    errors[np.isnan(errors) | ((exact == 0) & (actual != 0))] = np.inf
    errors[np.isinf(actual) & (abs(exact) > largest)] = 0
    errors[(actual == 0) & (abs(exact) < tiny)] = 0
    errors[np.signbit(actual) != np.signbit(exact)] = np.inf
    errors[np.isnan(actual) & np.isnan(exact)] = 0
    return errors


def check_ulp(program, values, functions):
    element = program.inputs[0].element
    wide = np.longdouble if element == "f64" else np.float64
    if np.finfo(wide).nmant <= ml_dtypes.finfo(TYPES[element]).nmant:
        pytest.skip("NumPy has no float wider than f64 on this machine")
    # A narrow float is computed in f32, and then rounded.
    bound = 4 if element in ("f32", "f64") else 0.501
    for name, actual in program.run(values).items():
        with np.errstate(all="ignore"):
            operands = [each.astype(np.float64).astype(wide) for each in values.values()]
            errors = ulp_errors(actual, functions[name](*operands))
        at = errors.argmax()
        print(f"{name} on {element}: {errors[at]:.2f} ULP")
        assert errors[at] <= bound, f"{name}{[each[at] for each in operands]} is {actual[at]}"


def moderate(rng):
    return rng.choice([-1, 1], COUNT) * 2 ** rng.uniform(-14, 11, COUNT)


def join(element, *parts):
    with np.errstate(all="ignore"):
        return without_subnormals(np.concatenate([x.astype(TYPES[element]) for x in parts]))


def hard_values(rng, dtype):
    """Multiples of pi/2, and the neighbours of where exp overflows and underflows."""
    quarters = np.pi / 2 * (rng.integers(0, 2**40, COUNT) >> rng.integers(0, 40, COUNT))
    nearest_to_a_quarter = np.array([np.ldexp(6381956970095103.0, 797), np.ldexp(16367173.0, 72)])
    info = np.finfo(dtype)
    ends = np.log([float(info.tiny), float(info.max)]).astype(dtype)
    neighbours = ends + np.arange(-4, 5)[:, None] * np.spacing(ends)
    return quarters, nearest_to_a_quarter, neighbours.ravel()


def unary_samples(rng, element):
    dtype = TYPES[element]
    if dtype.itemsize == 2:
        return join(element, np.arange(2**16, dtype=np.uint16).view(dtype))
    usual = edge_values(element), any_values(rng, COUNT, element), rng.uniform(-6, 6, COUNT)
    return join(element, *usual, moderate(rng), *hard_values(rng, dtype))


@pytest.mark.parametrize("element", FLOATS)
def test_unary(build, element):
    x = Input("n", element)
    program = build({name: elementwise(name, None, x) for name in UNARY})
    values = unary_samples(program.rng, element)
    check_ulp(program, {x: values}, UNARY)

    # A result depends neither on its neighbours nor on its place in a vector.
    values = program.rng.permutation(values)[:200]
    whole = program.run({x: values})
    for length in LENGTHS:
        for name, part in program.run({x: values[1 : 1 + length]}).items():
            assert np.all(same_bits(part, whole[name][1 : 1 + length]) | np.isnan(part)), name


@pytest.mark.parametrize("element", FLOATS)
def test_binary(build, element):
    x, y = Input("n", element), Input("n", element)
    program = build({name: elementwise(name, None, x, y) for name in BINARY})
    rng = program.rng
    # Bases near 1 with the largest exponents that they allow need the most exact logarithm.
    bases = rng.uniform(0.6, 1.5, COUNT)
    reach = np.log(float(ml_dtypes.finfo(x.dtype).max))
    samples = [
        pairs(edge_values(element)),
        (any_values(rng, COUNT, element), any_values(rng, COUNT, element)),
        (moderate(rng), moderate(rng)),
        (moderate(rng), rng.integers(-12, 12, COUNT)),
        (bases, rng.uniform(-reach, reach, COUNT) / np.log(bases)),
    ]
    left, right = (join(element, *side) for side in zip(*samples, strict=True))
    check_ulp(program, {x: left, y: right}, BINARY)


def test_constant_exponents(build):
    x = Input("n")
    exponents = {str(y): y for y in (-1, -0.5, 0, 0.5, 1, 2, 3, 4)}
    program = build(
        {name: elementwise("power", None, x, like(y, x)) for name, y in exponents.items()}
    )
    # NumPy would take a square root for a scalar 0.5, which differs at -0 and -inf.
    functions = {
        name: lambda x, y=y: np.power(x, np.full_like(x, y)) for name, y in exponents.items()
    }
    check_ulp(program, {x: unary_samples(program.rng, "f32")}, functions)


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
