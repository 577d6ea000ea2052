"""sort by one key or several, and top_k."""

import numpy as np

from ... import hlo, ops
from ...arithmetic import REALS, WHOLES, apply, total_order, widen
from ..exact import require
from .movement import replaced, smaller

ORDERED = [*REALS, *WHOLES, "i1"]


def rank_of(values, is_total):
    """Integers that have the order of `values`."""
    keys = total_order(values) if is_total else widen(values)
    return np.unique(keys, return_inverse=True)[1].reshape(values.shape)


def sort(g, x):
    at, count, is_stable = g.axis(x), g.choice([1, 1, 2, 2, 3]), g.chance(0.6)
    operands = [
        x,
        *(
            g.choice([g.operand(x.shape, g.element()), hlo.iota(x.shape, at)])
            for _ in range(count - 1)
        ),
    ]
    operands = g.shuffled(operands)
    # The ties of a sort that is not stable have to be alike in all operands.
    keys = g.shuffled(range(count))[: g.number(1, count) if is_stable else count]
    directions = {i: g.choice(["LT", "LT", "GT"]) for i in keys}
    is_total = {}
    for i in keys:
        key = g.typed(operands[i], ORDERED)
        is_total[i] = key.element in REALS and (not is_stable or g.chance(0.6))
        operands[i] = g.with_known_bits(key) if is_total[i] else g.finite(key)

    def comparator(*scalars):
        result = None
        for i in reversed(keys):
            pair = (
                *scalars[2 * i : 2 * i + 2],
                *(("TOTALORDER", total_order) if is_total[i] else ()),
            )
            is_before = hlo.compare(directions[i], *pair)
            result = (
                apply("or", is_before, apply("and", hlo.compare("EQ", *pair), result))
                if result
                else is_before
            )
        return [result]

    def meaning(*values):
        require(all(is_total[i] or (values[i] == values[i]).all() for i in keys))
        ranks = [
            rank_of(values[i], is_total[i]) * (1 if directions[i] == "LT" else -1) for i in keys
        ]
        order = np.lexsort(ranks[::-1], at)
        return [np.take_along_axis(each, order, at) for each in values]

    region = hlo.write_region(comparator, [each.element for each in operands for _ in "ab"])
    attributes = (
        f"dimension = {g.choice([at, at - x.rank])} : i64, is_stable = {str(is_stable).lower()}"
    )
    types = [(each.shape, each.element) for each in operands]
    results = hlo.op_with_results("sort", meaning, operands, types, attributes, region)
    results = g.shuffled(results)[: g.number(1, count)]
    if g.chance(0.25):
        limits = replaced(x.shape, at, smaller(g, x.shape[at]))
        return [ops.window(each, [0] * x.rank, limits) for each in results]
    return results


def top_k(g, x):
    require(x.rank)
    x, k = g.with_known_bits(g.typed(x, [*REALS, *WHOLES])), smaller(g, x.shape[-1])
    results = ops.top_k(x, k, lambda values: -rank_of(values, x.element in REALS))
    return g.shuffled(results)[: g.number(1, 2)]


STEPS = {sort: 3, top_k: 1.5}
