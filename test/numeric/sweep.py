"""Measures the largest error of each math function over its whole range, in ULP.

The arguments are an even stride through all bit patterns, the special values, and dense samples
where functions are hard. A type of 16 bits is tried at every value.
"""

import argparse
import itertools
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from multiprocessing import get_context

import ml_dtypes
import numpy as np

import disc

from . import special
from .arithmetic import bits, widen
from .functions import BINARY, UNARY
from .hlo import FLOATS, TYPES, Input, elementwise, write_program
from .values import edge_values, pairs, without_subnormals

# A narrow float is computed in f32, and then rounded.
BOUNDS = {"bf16": 0.501, "f16": 0.501, "f32": 4, "f64": 4}
FUNCTIONS = UNARY | BINARY
CHUNK = 2**16


def ulp_errors(actual, exact):
    """An error is infinite where a NaN, an infinity, a zero or a sign is wrong."""
    info = ml_dtypes.finfo(actual.dtype)
    tiny, largest = exact.dtype.type(float(info.tiny)), exact.dtype.type(float(info.max))
    actual = widen(actual).astype(exact.dtype)
    unit = np.ldexp(np.ones_like(exact), np.frexp(np.maximum(abs(exact), tiny))[1] - info.nmant - 1)
    errors = abs(actual - exact) / unit
    errors[np.isnan(errors) | ((exact == 0) & (actual != 0))] = np.inf
    errors[np.isinf(actual) & (abs(exact) > largest)] = 0
    errors[(actual == 0) & (abs(exact) < tiny)] = 0
    errors[np.signbit(actual) != np.signbit(exact)] = np.inf
    errors[np.isnan(actual) & np.isnan(exact)] = 0
    return errors


@np.errstate(all="ignore")
def find_worst(answers, function, operands):
    """Gives the largest error in each of `answers`, and a line about it."""
    is_wide = operands[0].dtype == np.float64 or function.__module__ == special.__name__
    errors = np.full((len(answers), len(operands[0])), np.inf)
    # Any subnormal operand may be taken for zero.
    for taken in itertools.product(*([x, without_subnormals(x)] for x in operands)):
        changes = [bits(x) != bits(y) for x, y in zip(operands, taken, strict=True) if x is not y]
        places = np.all(changes, 0) if changes else slice(None)
        exact = function(
            *(widen(x[places]).astype(np.longdouble if is_wide else float) for x in taken)
        )
        for row, actual in zip(errors, answers, strict=True):
            row[places] = np.minimum(row[places], ulp_errors(actual[places], exact))
    return [
        (float(row[at]), f"{actual[at]} at {', '.join(repr(float(x[at])) for x in operands)}")
        for row, actual, at in zip(errors, answers, errors.argmax(1), strict=True)
    ]


def strided(element, count, part=0, parts=1):
    """One of `parts` shares of `count` bit patterns. The step is odd, so low bits vary too."""
    dtype = TYPES[element]
    patterns = 2 ** (8 * dtype.itemsize)
    count = patterns if dtype.itemsize == 2 else min(count, patterns)
    step = patterns // count | 1
    places = np.arange(count * part // parts, count * (part + 1) // parts, dtype=np.uint64)
    return (places * np.uint64(step)).astype(f"u{dtype.itemsize}").view(dtype)


def beside(rng, points, element, count):
    """The nearest floats to each point, and others at all distances from it."""
    points = np.asarray(points, float).astype(TYPES[element])
    steps = np.arange(-3, 4)[:, None] * widen(np.spacing(points))
    gaps = rng.choice([-1, 1], count) * 2 ** rng.uniform(
        -ml_dtypes.finfo(points.dtype).nmant, 0, count
    )
    return np.append(widen(points) + steps, rng.choice(widen(points), count) * (1 + gaps))


def bisect(function, low, high):
    """A zero between each `low` and `high`."""
    low, high = (np.asarray(each, np.longdouble) for each in (low, high))
    is_rising = function(high) > 0
    for _ in range(60):
        middle = ((low + high) / 2).astype(float).astype(np.longdouble)
        is_above = (function(middle) > 0) == is_rising
        low, high = np.where(is_above, low, middle), np.where(is_above, middle, high)
    return low.astype(float)


@cache
def negative_zeros(name):
    if name == "chlo.lgamma":
        halves = np.repeat(-2.5 - np.arange(16), 2)
        return bisect(special.lgamma, halves, halves + np.resize([-0.5, 0.5], 32))
    poles = -np.unique(np.floor(2 ** np.linspace(0, 50, 60)))
    return bisect(special.digamma, poles + 0.25 * np.spacing(poles), poles + 0.9)


def hard_points(rng, name, element):
    """Zeros, poles, the ends of formulas, and where results overflow or underflow."""
    info = ml_dtypes.finfo(TYPES[element])
    limits = np.log([float(info.tiny), float(info.max)])
    points = [*limits, *(limits + np.log(2)), np.sqrt(-limits[0]), 0.5, 1, 2, 2.5, 8, np.sqrt(0.5)]
    if name in ("sine", "cosine", "tan"):
        quarters = np.pi / 2 * (rng.integers(0, 2**40, 500) >> rng.integers(0, 40, 500))
        nearest_to_a_quarter = np.ldexp(6381956970095103.0, 797), np.ldexp(16367173.0, 72)
        points += [*quarters, *nearest_to_a_quarter, 2.0**15, 2.0**34]
    if name in ("chlo.lgamma", "chlo.digamma"):
        points += [float(special.DIGAMMA_ZERO), 20, *negative_zeros(name)]
    return np.append(points, np.negative(points))


def moderate(rng, count):
    return rng.choice([-1, 1], count) * 2 ** rng.uniform(-14, 11, count)


def unary_samples(rng, name, element, count):
    spread = (rng.uniform(-end, end, count // 4) for end in (1, 6, 30))
    near = beside(rng, hard_points(rng, name, element), element, count // 8)
    return [(x,) for x in (edge_values(element), moderate(rng, count // 4), near, *spread)]


def power_samples(rng, element, count):
    # Bases near 1 with the largest exponents that they allow need the most exact logarithm.
    bases, reach = rng.uniform(0.6, 1.5, count), np.log(float(ml_dtypes.finfo(TYPES[element]).max))
    return [
        (moderate(rng, count), moderate(rng, count)),
        (moderate(rng, count), rng.integers(-12, 12, count)),
        (bases, rng.uniform(-reach, reach, count) / np.log(bases)),
    ]


def zeta_samples(rng, name, element, count):
    is_polygamma = name == "chlo.polygamma"
    orders = 1 + 2 ** rng.uniform(-12, 7, count)
    orders = np.floor(orders - 1) if is_polygamma else orders
    # At an odd power there is a zero just beside each half.
    odd, halves = pairs(np.arange(4.0))
    odd, halves = 2 * odd + 3 - is_polygamma, -0.5 - halves**2
    near = beside(rng, halves, element, count // 8)
    zeros = beside(rng, zeros_beside_halves(name, tuple(odd), tuple(halves)), element, 0)
    return [
        (orders, 2 ** rng.uniform(-6, 12, count)),
        (rng.integers(0, 16, count), rng.uniform(-30, 3, count)),
        (rng.integers(1, 40, len(near)), near),
        (np.resize(odd, len(zeros)), zeros),
    ]


@cache
def zeros_beside_halves(name, orders, halves):
    orders, halves = np.array(orders, np.longdouble), np.array(halves)
    return bisect(lambda x: BINARY[name](orders, x), halves - 0.01, halves + 0.01)


@np.errstate(all="ignore")
def draw_operands(name, element, count, part=0, parts=1):
    rng, dense = np.random.default_rng(part), min(count, 2**20) // parts
    stride = strided(element, count, part, parts)
    if name in UNARY:
        samples = [(stride,), *unary_samples(rng, name, element, dense)]
    else:
        other = rng.permutation(strided(element, len(stride)))[: len(stride)]
        samples = [(stride, other), pairs(edge_values(element))]
        if name in ("power", "atan2"):
            samples += power_samples(rng, element, dense)
        else:
            # The reference is slow.
            samples[0] = [x[:: len(x) * 128 // dense + 1] for x in samples[0]]
            samples += zeta_samples(rng, name, element, dense // 32)
    return [
        np.concatenate([np.asarray(x).astype(TYPES[element]) for x in column])
        for column in zip(*samples, strict=True)
    ]


@cache
def compile_function(name, element, target):
    operands = [Input("n", element) for _ in range(1 + (name in BINARY))]
    return disc.compile(
        write_program(operands, [elementwise(name, None, *operands)]), target, threads=1
    )


def sweep(name, element, targets, count):
    """Gives the worst case on each target."""
    parts, results = 1 if TYPES[element].itemsize == 2 else -(-count // CHUNK), []
    for part in range(parts):
        operands = draw_operands(name, element, count, part, parts)
        answers = [compile_function(name, element, target)(*operands) for target in targets]
        results.append(find_worst(answers, FUNCTIONS[name], operands))
    return list(map(max, zip(*results, strict=True)))


def main():
    parser = argparse.ArgumentParser(prog="utils/sweep-math", description=__doc__)
    parser.add_argument("--targets", nargs="+", default=["cpu"])
    parser.add_argument("--functions", nargs="+", choices=FUNCTIONS, default=list(FUNCTIONS))
    parser.add_argument("--types", nargs="+", choices=FLOATS, default=FLOATS)
    parser.add_argument("--count", type=int, default=300007, help="of bit patterns in the stride")
    parser.add_argument(
        "--every-f32", action="store_true", help="takes minutes to hours a function"
    )
    flags = parser.parse_args()
    faults = []
    columns = [f"{element} {target}" for element in flags.types for target in flags.targets]
    print(f"| Function | {' | '.join(columns)} |\n|{' --- |' * (len(columns) + 1)}")
    with ProcessPoolExecutor(mp_context=get_context("spawn")) as processes:

        def start(name, element):
            count = 2**32 if flags.every_f32 and element == "f32" else flags.count
            return processes.submit(sweep, name, element, flags.targets, count)

        rows = {name: {each: start(name, each) for each in flags.types} for name in flags.functions}
        for name, row in rows.items():
            cells = [(element, *worst) for element, job in row.items() for worst in job.result()]
            errors = " | ".join(f"{error:.2f}" for _, error, _ in cells)
            print(f"| `{name.removeprefix('chlo.')}` | {errors} |", flush=True)
            faults += [
                f"{name} in {e} gives {text}" for e, error, text in cells if error > BOUNDS[e]
            ]
    sys.exit("\n".join(f"error: {fault}" for fault in faults) or 0)


if __name__ == "__main__":
    main()
