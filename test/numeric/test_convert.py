"""Conversions between every two element types, and copies, which keep every bit."""

import numpy as np
import pytest

from .arithmetic import bitcast, cast
from .hlo import FLOATS, TYPES, Input, compare, convert, iota, select
from .ops import reverse
from .program import LENGTHS, identical, same_bits
from .values import any_bits, any_values, copyable, edge_values, without_subnormals


def near_boundaries(element):
    """Both sides of the limits of integer types, and of ties between narrow floats."""
    limits = [2**n + step for n in (7, 8, 15, 16, 31, 32, 63, 64) for step in (-1, 0, 1)]
    ties = [
        (2**digits + odd) * 2**shift + step
        for digits in (8, 11, 24)
        for odd in (1, 3)
        for shift in (0, 4, 22, 38)
        for step in (-1, 0, 1)
    ]
    numbers = [sign * number for number in limits + ties for sign in (1, -1)]
    if element not in FLOATS:
        return np.array([number % 2**64 for number in numbers], np.uint64).astype(TYPES[element])
    scaled = [float(number) * scale for number in numbers for scale in (1, 2.0**-44)]
    with np.errstate(over="ignore"):
        return without_subnormals(np.array([*scaled, 65519.99, 65520]).astype(TYPES[element]))


@pytest.mark.parametrize("source", TYPES)
def test_convert(build, source):
    x = Input("n", source)
    program = build({target: cast(x, target) for target in TYPES})
    samples = [any_values(program.rng, length, source) for length in (0, 1, 19, 500)]
    for values in (edge_values(source), near_boundaries(source), *samples):
        program.check_values({x: values}, identical)


def test_a_conversion_inside_a_kernel_still_rounds(build):
    x = Input("n")
    results = {narrow: convert(convert(x, narrow), "f32") * 2 for narrow in ("f16", "bf16", "i1")}
    program = build(results)
    low_nan = np.array([0x7F800001, 0xFFFFFFFF], np.uint32).view(np.float32)
    for values in (any_values(program.rng, 1000, "f32"), low_nan):
        program.check_values({x: values}, identical)


def test_bitcast(build):
    inputs = {element: Input("n", element) for element in TYPES if element != "i1"}
    results = {
        f"{source} to {target}": bitcast(x, target)
        for source, x in inputs.items()
        for target in inputs
        if TYPES[source].itemsize == TYPES[target].itemsize
    }
    program = build(results)
    values = {x: any_bits(program.rng, 20001, x.element) for x in program.inputs}
    # Any value of two bytes is also read as an f16.
    for x, each in values.items():
        if each.itemsize == 2:
            values[x] = copyable(each.view(np.float16)).view(each.dtype)
    program.check_values(values, same_bits)


def test_copies_keep_subnormals_and_nans(build):
    results, values = {}, {}
    for element in FLOATS:
        x = Input("n", element)
        results[f"reverse {element}"] = reverse(x, [0])
        results[f"select {element}"] = select(compare("LT", iota(x.shape, 0), 40000), x, 1)
        patterns = np.arange(2**16, dtype=f"u{x.dtype.itemsize}")
        ends = patterns << (8 * x.dtype.itemsize - 16)
        values[x] = copyable(np.concatenate([patterns, ends]).view(x.dtype))
    program = build(results)
    for length in [*LENGTHS, None]:
        program.check_values({x: each[:length] for x, each in values.items()}, same_bits)
