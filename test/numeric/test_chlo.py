"""CHLO's predicates and implicit broadcasts, and the edges of its functions."""

import numpy as np
import pytest
from numpy import inf, nan

import disc

from .hlo import BYTE_FLOATS, Input, array, elementwise, op
from .program import cases

EDGES = {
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


@pytest.mark.parametrize("name", EDGES)
def test_edges(build, name):
    s, q = Input("n"), Input("n")
    left, right, expected = np.array(EDGES[name], s.dtype).T
    program = build({name: elementwise(f"chlo.{name}", None, s, q)})
    np.testing.assert_array_equal(program.run({s: left, q: right})[name], expected)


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
