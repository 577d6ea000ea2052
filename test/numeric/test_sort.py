"""Sorts and top-k, from rows of no element to rows of many tiles."""

import numpy as np
import pytest

import disc

from . import ops
from .arithmetic import total_order
from .hlo import (
    ALL_TYPES,
    COMPLEX,
    NIBBLES,
    Input,
    between,
    broadcast,
    compare,
    constant,
    elementwise,
    iota,
    normal,
    op,
    op_with_results,
    select,
    write_region,
)
from .ops import exp, gather, reverse, window
from .program import bits, cases, close, grid, is_float, same_bits
from .text import PRELUDE, counted
from .values import any_bits, copyable

# Both sides of a ranked run, and of the tiles of a GPU and of the CPU.
SHORT = grid(n=[0, 1, 3, 70], m=[0, 1, 2, 3, 5, 16, 17, 32, 33, 100, 255])
LONG = cases("n m", (3, 1024), (3, 1025), (1, 8192), (2, 8193), (1, 41003))
ROWS = [*SHORT, *LONG]


def sort(inputs, comparator, keys, axis=-1):
    """`keys(*inputs)` gives arrays that ascend in the comparator's order, the major one first."""
    region = write_region(
        lambda *sides: [comparator(*sides)], [x.element for x in inputs for _ in "lr"]
    )

    def meaning(*values):
        order = np.lexsort(keys(*values)[::-1], axis)
        return [np.take_along_axis(x, order, axis) for x in values]

    types = [(x.shape, x.element) for x in inputs]
    return op_with_results("sort", meaning, inputs, types, f"dimension = {axis} : i64", region)


def top_k(x, k):
    def key(values):
        if values.dtype in NIBBLES.values():
            return ~values.astype(int)
        return ~(total_order(values) if is_float(values) else values)

    return ops.top_k(x, k, key)


def less(a, b, *_):
    return compare("LT", a, b)


def first(x, *_):
    return [x]


def less_like_jax(a, b, *_):
    """Zeros are equal, and so are NaNs, which come last."""

    def canonical(x):
        nan, zero = constant(np.nan, x.element), constant(0, x.element)
        return select(compare("NE", x, x), nan, select(compare("EQ", x, zero), zero, x))

    return compare("LT", canonical(a), canonical(b), "TOTALORDER")


def either(a, b):
    return elementwise("or", None, a, b)


def both(a, b):
    return elementwise("and", None, a, b)


def less_by_two(a, b, c, d, *_):
    return either(less(a, b), both(compare("EQ", a, b), less(c, d)))


def first_two(x, y, *_):
    return [x, y]


def special(rng, shape):
    values = rng.choice([0.0, -0.0, np.nan, -np.nan, np.inf, -np.inf], shape)
    return np.where(rng.random(shape) < 0.3, values, rng.integers(-50, 50, shape))


def with_positions(x, comparator, keys, axis=-1):
    return sort([x, iota(x.shape, axis % x.rank)], comparator, keys, axis)


def named(results, prefix=""):
    return {f"{prefix} result {index}": result for index, result in enumerate(results)}


@pytest.fixture
def compile_text(request):
    return lambda source: disc.compile(source, request.config.getoption("target"))


@pytest.mark.parametrize("element", ["f32", "f64"])
def test_jax_comparator_is_stable(build, element):
    results = with_positions(Input("n m", element, special), less_like_jax, first)
    build(named(results)).check(ROWS, same_bits)


def test_every_type_in_the_total_order(build):
    results, values = {}, {}
    rng = np.random.default_rng(0)
    for element in sorted(ALL_TYPES.keys() - COMPLEX.keys()):
        x, dtype = Input("2 70", element), ALL_TYPES[element]
        results |= named(top_k(x, 5), element)
        if dtype.kind in "biu":
            values[x] = any_bits(rng, (2, 70), element)
        elif element in NIBBLES:
            values[x] = rng.integers(0, 16, (2, 70), np.uint8).view(dtype)
        else:
            values[x] = copyable(rng.choice(special(rng, 200), (2, 70)).astype(dtype))
    build(results).check_values(values, same_bits)


def test_plain_float_comparisons_tie_zeros(build):
    x = Input("n m", fill=lambda rng, shape: rng.choice([0.0, -0.0, 1, -1, np.inf], shape))
    results = named(with_positions(x, lambda a, b, *_: compare("GT", a, b), lambda x, _: [-x]))
    results |= named(with_positions(x, lambda a, b, *_: compare("GT", b, a), first), "swapped")
    build(results).check(grid(n=[3], m=[7, 100]), same_bits)


def test_each_axis(build):
    x = Input("a b c", "i32", between(-9, 9))
    results = {}
    for axis in 0, -2, 2:
        results |= named(with_positions(x, less, first, axis), f"axis {axis}")
    build(results).check([*grid(a=[0, 1, 6], b=[1, 35], c=[0, 1, 19]), {"a": 1100, "b": 2, "c": 3}])


def test_several_keys_carry_other_inputs(build):
    inputs = [Input("n m", "i8"), Input("n m", "f64"), Input("n m", "f16", normal)]
    inputs.append(Input("n m", "i1", between(0, 1)))
    build(named(sort(inputs, less_by_two, first_two))).check(ROWS)


def test_complex_keys(build):
    def numbers(rng, shape):
        return between(-3, 3)(rng, shape) + 1j * between(-3, 3)(rng, shape)

    def comparator(_i, _j, z, w):
        parts = [op(part, None, [x], (), "f32") for part in ("real", "imag") for x in (z, w)]
        return less_by_two(*parts)

    z = Input("n m", "complex<f32>", numbers)
    results = sort([iota(z.shape, 1), z], comparator, lambda _, z: [z.real, z.imag])
    build(named(results)).check(grid(n=[0, 3], m=[1, 77]))


def test_producers_and_consumers(build):
    x = Input("n m", fill=between(-40, 40))
    (ascending,) = sort([exp(x * 0.125)], less, first)
    values, indices = top_k(x + Input("n m"), 2)
    results = {"sorted": ascending + 1, "values": values * 2, "indices": indices + 1}
    build(results).check(grid(n=[1, 5], m=[2, 9, 300]), close(1e-6))


NO_ORDERS = {
    "always": lambda *_: constant(True, "i1"),
    "NaNs among floats": less,
    "at least": lambda a, b, *_: compare("GE", a, b),
    "a coin": lambda a, b, i, j: compare(
        "LT", (i * 7919 + j * 104729) * (i + 31) * 1103515245, constant(0, "i32")
    ),
}


@pytest.mark.parametrize("name", NO_ORDERS)
def test_no_order_still_gives_a_permutation(build, name):
    x = Input("n m", fill=special)
    program = build(named(with_positions(x, NO_ORDERS[name], None)))
    for sizes in [*grid(n=[3], m=[1, 2, 7, 33, 255]), *LONG]:
        row = x.sample(program.rng, sizes)
        values, positions = program.run({x: row}).values()
        assert (np.sort(positions) == np.arange(sizes["m"])).all()
        assert (bits(values) == bits(np.take_along_axis(row, positions, 1))).all()


FILLS = {
    "ties": special,
    "distinct": normal,
    "ascending": lambda rng, shape: np.sort(normal(rng, shape)),
    "descending": lambda rng, shape: -np.sort(normal(rng, shape)),
}
COUNTS = [
    *cases("n m k", (0, 5, 2), (2, 0, 0), (2, 5, 0), (70, 1, 1), (70, 9, 2), (3, 33, 1)),
    *cases("n m k", (3, 100, 100), (3, 300, 11), (2, 1025, 3), (2, 5000, 1500)),
    *cases("n m k", (1, 20000, 9000), (1, 20000, 3000), (1, 140003, 7)),
]


@pytest.mark.parametrize("element", ["f32", "f64"])
def test_top_k_with_a_symbolic_k(build, element):
    x, counter = Input("n m", element), Input("k")
    program = build(named(top_k(x, counter.shape[0])))
    for x.fill in FILLS.values():
        program.check(COUNTS, same_bits)


def test_top_k_with_k_as_data(build):
    x, k = Input("n m", fill=normal), Input("", "i32")
    program = build(named(top_k(x, k)))
    rows = x.sample(program.rng, {"n": 3, "m": 40})
    for count in 0, 6, 40:
        program.check_values({x: rows, k: np.array(count, np.int32)})
    for count in -1, 41:
        with pytest.raises(disc.Error, match=f"cannot take {count} elements of a row of 40"):
            program.run({x: rows, k: np.array(count, np.int32)})


def test_slices_from_either_end(build):
    def positions(comparator, keys):
        x, y = Input("n m", "i32", between(-30, 30)), Input("n m", "i32")
        return sort([x, y, iota(x.shape, 1)], comparator, keys)[2]

    def columns(x, start, limit):
        return window(x, [0, start], [x.shape[0], limit])

    last = positions(less, first)
    by_two = positions(less_by_two, first_two)
    gathered = positions(less, first)
    results = {
        "last, as JAX writes it": gather(
            gathered,
            broadcast(gathered.shape[1] + -3, [1], []),
            [gathered.shape[0], 3],
            lambda x, _: x[:, -3:],
            [gathered.shape[0], 3],
            offset_dims=[0, 1],
            start_index_map=[1],
        ),
        "last": columns(last, last.shape[1] + -3, last.shape[1]),
        "mirrored, by two keys": columns(reverse(by_two, [1]), 1, 4),
    }
    build(results).check(cases("n m", (0, 4), (3, 4), (3, 50), (2, 3000), (1, 70001)))


def test_static_slices_from_the_end(build):
    values, positions = with_positions(Input("3 100", fill=special), less_like_jax, first)
    results = {
        "values": window(values, [0, 90], [3, 99]),
        "positions": window(reverse(positions, [1]), [1, 2], [3, 5]),
    }
    build(results).check([{}], same_bits)


@pytest.mark.parametrize(("direction", "sign"), [("GT", -1), ("LT", 1)])
def test_approximate_top_k_is_exact(compile_text, direction, sign):
    """It does not aggregate, so it returns more than its k."""
    model = compile_text(f"""{PRELUDE}
      func.func private @first(%a: !f, %b: !f, %i: !i, %j: !i) -> !b {{
        %0 = stablehlo.compare {direction}, %a, %b : (!f, !f) -> !b
        return %0 : !b
      }}
      func.func @main(%x: !m, %ids: tensor<?x?xi32>, %init: !f, %none: !i)
          -> (tensor<128x?xf32>, tensor<128x?xi32>) {{
        %0:2 = stablehlo.custom_call @ApproxTopK(%x, %ids, %init, %none) {{
          called_computations = [@first],
          mhlo.backend_config = {{aggregate_to_topk = false, reduction_dim = 0, top_k = 3}}
        }} : (!m, tensor<?x?xi32>, !f, !i) -> (tensor<128x?xf32>, tensor<128x?xi32>)
        return %0#0, %0#1 : tensor<128x?xf32>, tensor<128x?xi32>
      }}""")
    rng = np.random.default_rng(0)
    x, ids = rng.standard_normal((1500, 3), np.float32), rng.integers(0, 99, (1500, 3), np.int32)
    results = model(x, ids, np.array(sign * np.inf, np.float32), np.array(-1, np.int32))
    order = np.argsort(sign * x, 0, stable=True)[:128]
    for result, source in zip(results, (x, ids), strict=True):
        np.testing.assert_array_equal(result, np.take_along_axis(source, order, 0))


def test_in_a_loop_with_a_comparator_that_reads_its_counter(compile_text):
    body = """
      %centre = stablehlo.convert %i : (!i) -> !f
      %sorted = "stablehlo.sort"(%row) ({
      ^bb0(%a: !f, %b: !f):
        %0 = stablehlo.subtract %a, %centre : !f
        %1 = stablehlo.subtract %centre, %b : !f
        %2 = stablehlo.abs %0 : !f
        %3 = stablehlo.abs %1 : !f
        %4 = stablehlo.compare LT, %2, %3 : (!f, !f) -> !b
        stablehlo.return %4 : !b
      }) : (!v) -> !v
      stablehlo.return %next, %sorted"""
    loop = counted("%n", [("%row = %x", "!v")], body)
    model = compile_text(
        f"{PRELUDE} func.func @main(%n: !i, %x: !v) -> !v {{ {loop} return %r#1 : !v }}"
    )
    for length in 0, 9, 9000:
        x = expected = np.random.default_rng(0).integers(-9, 9, length).astype(np.float32)
        for centre in range(3):
            expected = expected[np.argsort(abs(expected - centre), stable=True)]
        np.testing.assert_array_equal(model(np.array(3, np.int32), x), expected)
