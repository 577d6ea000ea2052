"""CHLO's functions and implicit broadcasts. Run with -rP to see the largest errors."""

import numpy as np
import pytest

import disc

from . import special
from .hlo import BYTE_FLOATS, Input, array, elementwise, op
from .program import cases
from .test_math import check_ulp, join
from .values import any_values, edge_values

COUNT = 1500
ELEMENTARY = {
    "chlo.asin": np.arcsin,
    "chlo.acos": np.arccos,
    "chlo.atan": np.arctan,
    "chlo.sinh": np.sinh,
    "chlo.cosh": np.cosh,
    "chlo.asinh": np.arcsinh,
    "chlo.acosh": np.arccosh,
    "chlo.atanh": np.arctanh,
    "chlo.erfc": special.erfc,
    "chlo.erf_inv": special.erf_inv,
    "chlo.bessel_i1e": special.bessel_i1e,
}
GAMMA = {"chlo.lgamma": special.lgamma, "chlo.digamma": special.digamma}


def in_long_doubles(functions):
    return {
        name: lambda *x, function=function: function(*(each.astype(np.longdouble) for each in x))
        for name, function in functions.items()
    }


def build_all(build, functions, *operands):
    return build({name: elementwise(name, None, *operands) for name in functions})


def samples(rng, element):
    signs = rng.choice([-1, 1], COUNT)
    gaps = signs * 2 ** rng.uniform(-53, 0, COUNT)
    beside_zeros = rng.choice([-1, 1, 2, float(special.DIGAMMA_ZERO)], COUNT) + gaps
    spread = (rng.uniform(-end, end, COUNT) for end in (1, 4, 30))
    overflows = np.array([89.2, 89.5, 710.3, 710.6])
    return join(
        element,
        edge_values(element),
        any_values(rng, COUNT, element),
        beside_zeros,
        *spread,
        overflows,
    )


@pytest.mark.parametrize("element", ["bf16", "f32", "f64"])
def test_unary(build, element):
    x = Input("n", element)
    program = build_all(build, ELEMENTARY, x)
    check_ulp(program, {x: samples(program.rng, element)}, in_long_doubles(ELEMENTARY))


@pytest.mark.parametrize("element", ["f32", "f64"])
def test_gamma(build, element):
    x = Input("n", element)
    program = build_all(build, GAMMA, x)
    values = samples(program.rng, element)
    check_ulp(program, {x: abs(values)}, in_long_doubles(GAMMA))

    # Each has zeros among the negative numbers, where terms of about 1 cancel.
    values = -abs(values)
    for name, actual in program.run({x: values}).items():
        with np.errstate(all="ignore"):
            exact = GAMMA[name](values.astype(np.longdouble)).astype(x.dtype)
        eps = np.finfo(x.dtype).eps
        np.testing.assert_allclose(actual, exact, 4 * eps, 4 * eps, err_msg=name)


@pytest.mark.parametrize("element", ["f32", "f64"])
@pytest.mark.parametrize("name", ["zeta", "polygamma"])
def test_zeta_and_polygamma(build, element, name):
    s, q = Input("n", element), Input("n", element)
    functions = {f"chlo.{name}": getattr(special, name)}
    program = build_all(build, functions, s, q)
    rng = program.rng
    # The terms for a negative q cancel if their power is odd.
    even = 2 * rng.integers(1, 8, COUNT)
    if name == "zeta":
        orders = join(element, 1 + 2 ** rng.uniform(-12, 6, COUNT), even)
    else:
        orders = join(element, rng.integers(0, 50, COUNT), even - 1)
    points = join(element, 2 ** rng.uniform(-6, 12, COUNT), rng.uniform(-20, 0, COUNT))
    check_ulp(program, {s: orders, q: points}, in_long_doubles(functions))

    inf, nan = np.inf, np.nan
    edges = {
        "zeta": [
            (1, 2, inf),
            (0.5, 2, nan),
            (2, 0, inf),
            (3, -2, nan),
            (2.5, -0.5, nan),
            (2, inf, 0),
            (inf, 1, 1),
            (inf, 2, 0),
            (nan, 2, nan),
            (2, nan, nan),
        ],
        "polygamma": [(-1, 2, nan), (0.5, 2, nan), (1, -3, inf), (0, 0, nan), (2, inf, 0)],
    }
    left, right, expected = np.array(edges[name], s.dtype).T
    np.testing.assert_array_equal(program.run({s: left, q: right})[f"chlo.{name}"], expected)


@pytest.mark.parametrize("element", ["f32", *BYTE_FLOATS])
def test_simple_functions(build, element):
    x = Input("n", element)
    tests = {
        "is_inf": np.isinf,
        "is_pos_inf": lambda x: x == np.inf,
        "is_neg_inf": lambda x: x == -np.inf,
    }
    results = {
        name: elementwise(f"chlo.{name}", test, x, element="i1") for name, test in tests.items()
    }
    results["square"] = elementwise("chlo.square", np.square, x)
    results["like"] = elementwise(
        "chlo.constant_like",
        lambda x: np.full(x.shape, 7),
        x,
        element="i32",
        attributes="value = 7 : i32",
    )
    build(results).check_values({x: np.array([0, -3, np.inf, -np.inf, np.nan]).astype(x.dtype)})


def test_implicit_broadcasts(build):
    x, y, z = Input("a b"), Input("c d"), Input("e")

    def apply(name, meaning, *operands, element="f32", attributes=""):
        return op(f"chlo.broadcast_{name}", meaning, operands, x.shape, element, attributes)

    total = apply("add", np.add, x, y)
    less = apply(
        "compare",
        np.less,
        z,
        x,
        element="i1",
        attributes="comparison_direction = #chlo<comparison_direction LT>",
    )
    column = apply(
        "maximum",
        lambda x, z: np.maximum(x, z[:, None]),
        y,
        Input("c"),
        attributes=array("broadcast_dimensions", [0]),
    )
    results = {
        "chain": apply("multiply", np.multiply, apply("subtract", np.subtract, z, total), y),
        "select": apply("select", np.where, less, y, Input("")),
        "column": column,
    }
    program = build(results)
    sizes = [
        (3, 9, 3, 9, 9),
        (1, 9, 3, 1, 1),
        (3, 1, 1, 1, 9),
        (1, 1, 1, 1, 1),
        (0, 1, 1, 9, 9),
        (1, 0, 0, 1, 1),
    ]
    program.check(cases("a b c d e", *sizes))
    with pytest.raises(disc.Error, match="is 2"):
        program.check(cases("a b c d e", (2, 9, 3, 9, 9)))
