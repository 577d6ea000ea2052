"""Arithmetic, math functions, conversions, and CHLO's implicit broadcasts."""

import numpy as np

from ... import arithmetic, functions, hlo
from ...arithmetic import REALS, WHOLES, apply, tables, total_order, widen, width
from ...hlo import ALL_TYPES, COMPLEX, FLOATS, elementwise, like
from .. import exact
from ..exact import ensure, guard, require
from ..graph import is_lively, join, split


def partner(g, x):
    return g.operand(x.shape, x.element)


def checked(g, name, x):
    """Settles the result of an op in `tables`."""
    if (
        x.element in REALS
        and name in ("add", "subtract", "divide", "sqrt")
        and width(x.element) > 16
    ):
        # These round correctly, and only a product may fuse into a neighbour.
        return ensure(x, lambda values: exact.is_normal(values, x.dtype))
    if name == "multiply" and x.element in ("f64", *COMPLEX):
        guard(x, lambda *factors: exact.sums_exactly(2, *factors))
    if name in ("maximum", "minimum") and x.element in COMPLEX:
        # Nothing orders these among complex numbers.
        guard(x, lambda *z: not any(has_nan_or_negative_zero(exact.parts(each)) for each in z))
    return g.settle(x)


def has_nan_or_negative_zero(values):
    return (np.isnan(values) | ((values == 0) & np.signbit(values))).any()


def unary(g, x):
    name = g.choice(tables(x.element)[0])
    if name == "sqrt":
        x = apply("abs", x)
    return checked(g, name, apply(name, x))


def binary(g, x):
    names = tables(x.element)[1]
    name = g.choice(names if g.chance(0.6) else ["add", "multiply"])
    if name == "multiply":
        x = g.small(x)
    y = like(g.number(-1, 4), x) if g.chance(0.2) else partner(g, x)
    return checked(g, name, apply(name, *g.shuffled([x, y])))


def multiply_add(g, x):
    x = g.small(g.typed(x, REALS))
    product = checked(g, "multiply", apply("multiply", x, g.small(partner(g, x))))
    name = g.choice(["add", "subtract"])
    return checked(g, name, apply(name, *g.shuffled([product, partner(g, x)])))


def on_integers(g, x):
    return g.choice([unary, binary, binary])(g, g.typed(x, WHOLES))


def compare(g, x):
    direction, y = g.choice(hlo.RELATIONS), partner(g, x)
    if x.element in REALS and g.chance(0.3):
        x, y = map(g.with_known_bits, (x, y))
        return hlo.compare(direction, x, y, "TOTALORDER", total_order)
    result = hlo.compare(direction, x, y)
    return guard(result, exact.is_finite) if x.element in COMPLEX else result


def select(g, x):
    condition = g.operand([], "i1") if g.chance(0.2) else compare(g, x)
    return hlo.select(condition, *g.shuffled([x, partner(g, x)]))


def clamp(g, x):
    require(x.element not in COMPLEX)
    low, high = (g.operand(g.choice([x.shape, []]), x.element) for _ in range(2))
    return arithmetic.clamp(low, x, high)


def convert(g, x):
    return g.convert(x, g.element([each for each in ALL_TYPES if each != x.element]))


def bitcast(g, x):
    own, is_complex = width(x.element), x.element in COMPLEX
    widths = [own] * 2 + [own // 2, own // 4, own // 8]
    if x.rank and isinstance(x.shape[-1], int):
        widths += [own * x.shape[-1]] * 8
    wanted = g.choice(widths)
    element = g.element(
        [e for e in ALL_TYPES if width(e) == wanted and (e in COMPLEX) == is_complex]
    )
    result = arithmetic.bitcast(g.with_known_bits(x), element)
    g.fitting(result.shape)
    if is_complex:
        guard(result, exact.is_finite)
    if element in exact.INEXACT:
        ensure(result, lambda v: exact.is_normal(widen(v), v.dtype) and not np.isnan(v).any())
    return result


def reduce_precision(g, x):
    x = g.typed(x, REALS)
    result = arithmetic.reduce_precision(x, g.choice([2, 3, 5, 8, 11]), g.choice([1, 2, 7, 23]))
    return ensure(result, lambda values: exact.is_exact(values, x.dtype))


def next_after(g, x):
    x = g.typed(x, REALS)
    x = hlo.select(hlo.compare("EQ", x, 0), like(1, x), x)
    result = elementwise("chlo.next_after", np.nextafter, x, partner(g, x))
    return ensure(result, lambda values: exact.is_normal(widen(values), x.dtype))


PREDICATES = {
    "is_finite": np.isfinite,
    "chlo.is_inf": np.isinf,
    "chlo.is_pos_inf": lambda x: x == np.inf,
    "chlo.is_neg_inf": lambda x: x == -np.inf,
}


def classify(g, x):
    x, name = g.typed(x, REALS), g.choice(PREDICATES)
    return hlo.select(elementwise(name, PREDICATES[name], x, element="i1"), partner(g, x), x)


def on_distinct(function):
    """Some references are slow, and few of their arguments differ."""

    def meaning(*operands):
        columns = [widen(each).ravel() for each in operands]
        key = sum(each.view(np.uint64) // (i + 1) for i, each in enumerate(columns))
        _, first, places = np.unique(key, return_index=True, return_inverse=True)
        require(len(first) <= 200)
        require(all(np.array_equal(x[first][places], x, equal_nan=True) for x in columns))
        results = function(*(each[first].astype(np.longdouble) for each in columns))
        require(exact.is_normal(results, np.float64))
        return results.astype(float)[places].reshape(operands[0].shape)

    return meaning


def real_function(g, x):
    x, name = g.small(g.typed(x, REALS)), g.choice([*functions.UNARY, *functions.BINARY])
    meaning = on_distinct((functions.UNARY | functions.BINARY)[name])
    others = [g.small(partner(g, x))] if name in functions.BINARY else []
    if name in ("chlo.zeta", "chlo.polygamma"):
        others = [g.settle(apply("abs", others[0]) + 1)]
    # The first of these that is mostly in the function's domain.
    for argument in (lambda: x, lambda: g.settle(apply("abs", x) + 2), lambda: g.settle(x / 8)):
        result = g.settle(elementwise(name, meaning, argument(), *others), ulps=5)
        if is_lively(g.values(result)[0]):
            break
    return result


def complex_function(g, x):
    x, name = g.small(g.typed(g.finite(x), COMPLEX)), g.choice(functions.COMPLEX_FUNCTIONS)
    # This keeps away from the cuts and poles.
    z = g.settle(x + (0.25 + 0.5j))
    element = arithmetic.part_of(z.element) if name == "abs" else None
    meaning = arithmetic.widened(functions.COMPLEX_FUNCTIONS[name])
    result = elementwise(name, meaning, z, element=element)
    return g.approximate(guard(result, lambda z: z.real.all() and z.imag.all()), 16)


def complex_quotient(g, x):
    x = g.typed(g.finite(x), COMPLEX)
    divisor = g.settle(partner(g, x) + 0.5)
    result = elementwise("divide", arithmetic.widened(np.divide), x, divisor)
    return g.approximate(guard(result, exact.is_finite), 8)


def complex_parts(g, x):
    if x.element in COMPLEX:
        return g.choice(split(x))
    x = g.typed(x, FLOATS[2:])
    return join(x, partner(g, x))


def square(g, x):
    x = g.small(g.typed(x, [*REALS, *WHOLES]))
    return checked(g, "multiply", elementwise("chlo.square", lambda x: widen(x) ** 2, x))


def implicit_broadcast(g, x):
    """The other operand has a lower rank, or extents that are 1, or are so in some cases."""
    require(not any(map(g.varies, x.shape)))
    name = g.choice(tables(x.element)[1])
    shape = [
        g.choice([n, 1, tuple(g.choice([1, size]) for size in g.sizes(n))])
        for n in x.shape[g.number(0, x.rank) :]
    ]
    operands = g.shuffled([g.small(x), g.input(shape, x.element)])
    spelling = "chlo.broadcast_" + name
    return checked(g, name, hlo.op(spelling, tables(x.element)[1][name], operands, x.shape))


def map_(g, x):
    x = g.typed(x, WHOLES)
    y, (first, second) = g.operand(x.shape, g.element()), g.shuffled(tables(x.element)[1])[:2]
    body = hlo.on_scalars(
        lambda a, b: [apply(first, apply(second, a, g.convert(b, x.element)), a + 1)],
        [x.element, y.element],
    )
    attributes = hlo.array("dimensions", range(x.rank))
    region = f"({body.write('inner')})"
    return hlo.op("map", lambda *values: body(values)[0], [x, y], x.shape, None, attributes, region)


STEPS = {
    unary: 3,
    binary: 10,
    multiply_add: 1,
    on_integers: 2,
    compare: 1,
    select: 3,
    clamp: 1,
    convert: 4,
    bitcast: 2,
    reduce_precision: 0.4,
    next_after: 0.3,
    classify: 0.5,
    real_function: 3,
    complex_function: 0.7,
    complex_quotient: 0.2,
    complex_parts: 1,
    square: 0.3,
    implicit_broadcast: 1.5,
    map_: 0.4,
}
