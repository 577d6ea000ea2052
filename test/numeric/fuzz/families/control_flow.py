"""Branches and loops, whose values are shared, swapped, updated and grown.

They find a buffer that is freed or changed while something still reads it.
"""

from contextlib import contextmanager

from ... import hlo, ops
from ...arithmetic import apply
from ...hlo import Input, Region
from ..exact import require
from . import elementwise, movement

MAX_DEPTH = 3


@contextmanager
def scope(g, state=()):
    """What joins the pool in a region stays there."""
    require(g.depth < MAX_DEPTH)
    pool, loop_state = g.pool, g.loop_state
    g.pool, g.loop_state, g.depth = list(pool), [*loop_state, *state], g.depth + 1
    try:
        yield
    finally:
        g.pool, g.loop_state, g.depth = pool, loop_state, g.depth - 1


def draw_like(g, x, may_resize):
    """A value for a region to give in place of `x`. It may be old, or given twice."""

    def suits(y):
        if not may_resize:
            return g.same_shape(y, x.shape)
        static = [(axis, n) for axis, n in enumerate(x.shape) if isinstance(n, int)]
        return y.rank == x.rank and all(g.are_equal(y.shape[axis], n) for axis, n in static)

    found = [y for y in g.pool if suits(y)]
    y = g.convert(found[-1] if g.chance(0.6) else g.choice(found), x.element)
    if y.rank and g.chance(0.4):
        y = movement.dynamic_update_slice(g, y)
    if not suits(last := g.pool[-1]) and last.rank and g.chance(0.8):
        y = mix(g, y, last)
    dynamic = [axis for axis, n in enumerate(x.shape) if not isinstance(n, int)]
    if may_resize and dynamic and g.chance(0.6):
        at = g.choice(dynamic)
        y = hlo.concatenate(
            [y, g.operand(movement.replaced(y.shape, at, g.number(1, 2)), y.element)], at
        )
    if may_resize and any(isinstance(y.shape[axis], int) for axis in dynamic):
        # Regions may not give static extents that differ.
        y = hlo.op("convert", lambda y: y, [y], declared(x, may_resize)[0])
    return y


def mix(g, x, other):
    """Writes part of `other` into `x`, so that a region's last step counts whatever its shape."""
    flat = hlo.reshape(g.convert(other, x.element), [volume(other)])
    length = hlo.minimum(hlo.scalar(volume(x)), volume(other))
    target = hlo.reshape(x, [volume(x)])
    start = g.index(target.shape[0], "i32")
    return hlo.reshape(
        ops.dynamic_update_slice(target, ops.window(flat, [0], [length]), [start]), x.shape
    )


def volume(x):
    result = 1
    for n in x.shape:
        result = n * result
    return result


def declared(x, may_resize):
    return [n if isinstance(n, int) or not may_resize else None for n in x.shape], x.element


def with_regions(name, meaning, operands, types, regions):
    """`meaning` takes a dictionary of the values from above, and then the operands."""
    captured = list(dict.fromkeys(x for region in regions for x in region.captured))

    def compute(*values):
        above = dict(zip(captured, values[len(operands) :], strict=True))
        return meaning(above, *values[: len(operands)])

    results = hlo.op_with_results(name, compute, operands, types, region="(REGIONS)")
    for result in results:
        result.regions, result.captured = regions, captured
    return results


def branch(g, x):
    models, may_resize = [x, *g.shuffled(g.pool)[: g.choice([0, 0, 1, 2])]], g.chance(0.3)

    def body():
        with scope(g):
            g.pool.append(x)
            g.grow(g.number(0, 2))
            return [draw_like(g, each, may_resize) for each in models]

    is_if = g.chance(0.5)
    regions = [Region(body) for _ in range(2 if is_if else g.number(1, 3))]
    chooser = g.choice([g.index(2, "i32"), *(hlo.scalar(n) + -2 for n in x.shape[:1])])
    if is_if:
        chooser = hlo.compare(g.choice(hlo.RELATIONS), chooser, 1)

    def meaning(above, choice):
        index = int(not choice if is_if else choice)
        return regions[index if 0 <= index < len(regions) else -1]([], above)

    types = [declared(each, may_resize) for each in models]
    return with_regions("if" if is_if else "case", meaning, [chooser], types, regions)


def draw_arguments(g, inits, may_resize):
    """While a region is built, its arguments have the values of the first iteration."""
    arguments = [Input("", x.element) for x in inits]
    for argument, x in zip(arguments, inits, strict=True):
        argument.declare(declared(x, may_resize)[0])
        for case, value in zip(g.cases, g.values(x), strict=True):
            case[argument] = value
    return arguments


def loop(g, x):
    element, may_resize = g.choice(["i32", "i32", "i64", "ui8"]), g.chance(0.3)
    start, stride = g.choice([0, 0, 1]), g.choice([1, 1, 1, 2])
    limit = g.choice(
        [
            hlo.scalar(g.number(1, 3)),
            g.given([g.number(0, 3) for _ in g.cases], "i32"),
            *(hlo.minimum(hlo.scalar(n), 3) for n in x.shape[:1]),
        ]
    )
    limit = g.convert(limit, element)
    inits = [hlo.scalar(start, element), x, *g.shuffled(g.pool)[: g.choice([0, 1, 2])]]

    def condition(counter, *state):
        # NE hides that the loop is counted.
        more = hlo.compare(
            g.choice(["LT", "LT", "NE"]) if start == 0 and stride == 1 else "LT", counter, limit
        )
        if g.chance(0.15):
            flags = (
                elementwise.compare(g, state[0]) if not may_resize else g.convert(state[0], "i1")
            )
            more = apply("and", more, ops.reduce("or", flags, list(range(flags.rank)), False))
        return [more]

    def body(counter, *state):
        with scope(g, [counter, *state]):
            g.pool += [counter, *reversed(state)]
            g.grow(g.number(0, 3))
            return [counter + stride, *(draw_like(g, each, may_resize) for each in state)]

    def in_loop(*arguments):
        with scope(g, arguments):
            return condition(*arguments)

    regions = [Region(f, draw_arguments(g, inits, may_resize)) for f in (in_loop, body)]

    def meaning(above, *state):
        sizes = [each.size for each in state]
        while regions[0](state, above)[0]:
            state = regions[1](state, above)
            require(all(x.size <= 3 * size + 64 for x, size in zip(state, sizes, strict=True)))
        return state

    types = [declared(each, may_resize) for each in inits]
    return with_regions("while", meaning, inits, types, regions)[g.choice([0, 1, 1]) :]


STEPS = {branch: 1.5, loop: 2}
