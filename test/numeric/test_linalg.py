"""Cholesky factors and triangular solves, which also stand for all library calls here."""

import itertools

import numpy as np
import pytest

import disc

from .hlo import Input
from .linalg import LETTERS, cholesky, dominant, near, noise, triangular_solve
from .program import cases, grid
from .text import PRELUDE, counted

SIZES = [*grid(b=[0, 3], n=[0, 1, 5], m=[0, 2]), *cases("b n m", (70, 17, 1), (1, 130, 67))]


@pytest.mark.parametrize("element", LETTERS)
def test_all_flags(build, element):
    """The triangle that an op must not read holds other numbers."""
    a = Input("b n n", element, dominant(element))
    sides = {True: Input("b n m", element, noise(element))}
    sides[False] = Input("b m n", element, noise(element))
    results = {f"cholesky {lower}": cholesky(a, lower) for lower in (False, True)}
    for left, lower, unit in itertools.product((False, True), repeat=3):
        for transpose in ("NO_TRANSPOSE", "TRANSPOSE", "ADJOINT"):
            flags = {"left": left, "lower": lower, "unit": unit, "transpose": transpose}
            results[str(flags)] = triangular_solve(a, sides[left], **flags)
    build(results).check(SIZES, near(element))


@pytest.mark.parametrize(("element", "epsilons"), [("f16", 1), ("bf16", 2), ("f8E4M3FN", 32)])
def test_narrow_floats(build, element, epsilons):
    a, b = Input("n n", element, dominant(element)), Input("n 3", element, noise(element))
    results = {"factor": cholesky(a, lower=True), "x": triangular_solve(a, b)}
    build(results).check(grid(n=[1, 6]), near(element, epsilons))


def test_a_failed_factor_is_nan_and_spares_the_others(build):
    a = Input("b 3 3")
    matrices = np.tile(np.eye(3, dtype=np.float32) * 4, (5, 1, 1))
    matrices[0, 2, 2], matrices[1, 1, 0], matrices[2, 0, 0], matrices[3, 2, 0] = (
        -1,
        np.nan,
        0,
        np.inf,
    )
    matrices[4, 0, 2] = np.nan
    factors = build({"factors": cholesky(a, lower=True)}).run({a: matrices})["factors"]
    assert np.isnan(factors[:4]).all()
    np.testing.assert_array_equal(factors[4], np.eye(3) * 2)


def test_extents_that_disagree(build):
    a, b = Input("b n m"), Input("c k 2")
    program = build({"x": triangular_solve(a, b)})
    for shapes, need in [
        ([(2, 3, 4), (2, 3, 2)], "square matrices, but got 3 and 4"),
        ([(2, 3, 3), (5, 3, 2)], "operands with one batch shape, but got 2 and 5"),
        ([(2, 3, 3), (2, 4, 2)], "one equation for each unknown, but got 3 and 4"),
    ]:
        with pytest.raises(disc.Error, match=f"triangular_solve needs {need}"):
            program.run({a: np.ones(shapes[0], np.float32), b: np.ones(shapes[1], np.float32)})


def test_a_factor_of_a_weight(build):
    a, b = Input("9 9", "f32", dominant("f32"), weight=True), Input("9 m", "f32", noise("f32"))
    factor = cholesky(a, lower=True)
    build({"factor": factor, "x": triangular_solve(factor, b)}).check(grid(m=[1, 20]), near("f32"))


def test_calls_in_a_loop_and_a_branch(request):
    loop = counted(
        "%count",
        [("%state = %a", "!m")],
        """%odd = stablehlo.compare EQ, %i, %one : (!i, !i) -> !b
           %new = "stablehlo.if"(%odd) ({
             stablehlo.return %state : !m
           }, {
             %root = stablehlo.cholesky %state, lower = true : !m
             stablehlo.return %root : !m
           }) : (!b) -> !m
           stablehlo.return %next, %new""",
    )
    source = f"{PRELUDE} func.func @main(%a: !m, %count: !i) -> !m {{ {loop} return %r#1 : !m }}"
    model = disc.compile(source, request.config.getoption("target"))
    a = np.diag(np.float32([256, 1, 6561]))
    for count, roots in [(0, 0), (2, 1), (4, 3)]:
        np.testing.assert_allclose(model(a, np.array(count, np.int32)), a ** (0.5**roots), 1e-6)
