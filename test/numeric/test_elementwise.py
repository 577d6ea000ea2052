"""The elementwise ops whose results are exact, over every element type."""

import numpy as np
import pytest

from .arithmetic import apply, clamp, tables, total_order
from .hlo import (
    FLOATS,
    RELATIONS,
    TYPES,
    Input,
    compare,
    constant,
    elementwise,
    like,
    normal,
    select,
)
from .program import LENGTHS, close, grid, identical
from .values import any_values, edge_values, pairs


@pytest.mark.parametrize("element", TYPES)
def test_exact_ops(build, element):
    x, y, z = (Input("n", element) for _ in range(3))
    unary, binary = tables(element)
    results = {name: elementwise(name, meaning, x) for name, meaning in unary.items()}
    results |= {name: elementwise(name, meaning, x, y) for name, meaning in binary.items()}
    results |= {direction: compare(direction, x, y) for direction in RELATIONS}
    results["select"] = select(compare("LT", x, z), x, y)
    results["clamp"] = clamp(y, x, z)
    if element in FLOATS:
        results["is_finite"] = elementwise("is_finite", np.isfinite, x, element="i1")
        for direction in RELATIONS:
            results[f"total {direction}"] = compare(direction, x, y, "TOTALORDER", total_order)

    program = build(results)
    left, right = pairs(edge_values(element))
    program.check_values({x: left, y: right, z: program.rng.permutation(left)}, identical)
    for length in [*LENGTHS, 2000]:
        values = {each: any_values(program.rng, length, element) for each in (x, y, z)}
        program.check_values(values, identical)


def near_ties(rng, dtype):
    """Dividends and divisors whose quotients are as near to a tie as any can be."""
    digits = np.finfo(dtype).nmant + 1
    modulus = 2 << digits
    divisors = (rng.integers(modulus // 4, modulus // 2, 2000) | 1).tolist()
    rows = [
        ((pow(side * y, -1, modulus) * y - side) // modulus, y)
        for y in divisors
        for side in (1, -1)
    ]
    return np.array(rows, dtype).T.copy()


@pytest.mark.parametrize("element", ["f32", "f64"])
def test_quotients_and_roots_round_correctly(build, element):
    x, y = Input("n", element), Input("n", element)
    results = {name: apply(name, x, y) for name in ("divide", "remainder")}
    program = build(results | {"sqrt": apply("sqrt", x)})
    # The roots of the neighbours of 1 and 4 are near ties too.
    steps = np.arange(-40, 40, dtype=x.dtype) * np.finfo(x.dtype).eps / 2
    neighbours = np.concatenate([1 + steps, 4 + 4 * steps])
    left, right = near_ties(program.rng, x.dtype)
    info = np.finfo(x.dtype)
    scaled = [(left * scale, right * scale) for scale in (1, info.tiny, info.max * info.eps / 2)]
    for dividends, divisors in (pairs(neighbours), *scaled):
        program.check_values({x: dividends, y: divisors}, identical)


@pytest.mark.parametrize("element", ["f32", "bf16", "i32", "ui8"])
def test_constant_operands_fold_to_the_same_results(build, element):
    x = Input("n", element)
    _, binary = tables(element)
    special = [0.0, -0.0, 1, -1, 3, np.inf] if element in FLOATS else [0, 1, -1, 2, 7]
    results = {}
    for value in special:
        splat = like(constant(value, element), x)
        for name in ("add", "subtract", "multiply", "divide", "remainder", "maximum"):
            results[f"{name}(x, {value})"] = elementwise(name, binary[name], x, splat)
        results[f"subtract({value}, x)"] = elementwise("subtract", binary["subtract"], splat, x)
    build(results).check_values({x: edge_values(element)}, identical)


def test_a_value_with_two_users_is_one_number(build):
    x, y, z = (Input("n", fill=normal) for _ in range(3))
    product = x * y
    results = {"product": product, "zero": product - product, "sum": product + z}
    build(results).check(grid(n=[1000]))


def test_narrow_intermediates_are_at_least_as_exact_as_their_type(build):
    results = {}
    for element in ("f16", "bf16"):
        x, y = Input("n", element, normal), Input("n", element, normal)
        results[element] = (x * y + x) * 0.25 - y
    build(results).check(grid(n=LENGTHS), close(2e-2))
