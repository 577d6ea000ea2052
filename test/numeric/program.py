"""Compiles a program once, runs it at many shapes, and compares the results with NumPy's."""

import itertools

import ml_dtypes
import numpy as np

import disc

from .arithmetic import bits
from .hlo import Input, evaluate, walk, write_program

# Empty, one, and both sides of the widths of vectors and of their unrolled groups.
LENGTHS = [0, 1, 2, 3, 7, 8, 9, 15, 16, 17, 31, 33, 64, 67, 130]


def grid(**extents):
    """Every combination of the values that each extent may have."""
    return [dict(zip(extents, row, strict=True)) for row in itertools.product(*extents.values())]


def cases(names, *rows):
    return [dict(zip(names.split(), row, strict=True)) for row in rows]


def is_float(values):
    return values.dtype.kind not in "biu"


def same_bits(actual, expected):
    return bits(actual) == bits(expected)


def equal(actual, expected):
    return (actual == expected) | ((actual != actual) & (expected != expected))


def identical(actual, expected):
    """Equal, with zeros of the same sign. A subnormal may be flushed, and all NaNs are alike."""
    if not is_float(expected):
        return actual == expected
    is_flushed = (actual == 0) & (abs(expected) < ml_dtypes.finfo(expected.dtype).tiny)
    has_sign = np.signbit(actual) == np.signbit(expected)
    return np.where(
        np.isnan(expected), np.isnan(actual), has_sign & ((actual == expected) | is_flushed)
    )


def close(tolerance):
    def matches(actual, expected):
        actual, expected = actual.astype(float), expected.astype(float)
        return np.isclose(actual, expected, tolerance, tolerance, equal_nan=True)

    return matches


class Program:
    def __init__(self, results, target):
        self.names, self.results = list(results), list(results.values())
        arguments = [x for x in walk(self.results) if isinstance(x, Input)]
        self.inputs = [x for x in arguments if not x.weight]
        self.rng = np.random.default_rng(0)
        self.weights = {x: x.sample(self.rng, {}) for x in arguments if x.weight}
        source = write_program([*self.weights, *self.inputs], self.results)
        print(source)  # pytest shows this when the test fails.
        self.model = disc.compile(source, target, weights=list(self.weights.values()))

    def run(self, values):
        """Gives the results by name, for `values` of the inputs."""
        outputs = self.model(*(values[x] for x in self.inputs))
        return dict(zip(self.names, outputs if len(self.names) > 1 else [outputs], strict=True))

    def check_values(self, values, matches=equal):
        actual = self.run(values)
        expected = evaluate(self.results, self.weights | values)
        faults = [
            f"{name}: {fault}"
            for name, reference in zip(self.names, expected, strict=True)
            if (fault := self._find_fault(actual[name], reference, matches, values))
        ]
        shapes = [values[x].shape for x in self.inputs]
        assert not faults, "\n".join([f"for inputs of shapes {shapes}", *faults])

    def check(self, all_sizes, matches=equal):
        """Checks random inputs, for each assignment of sizes to the dynamic extents."""
        for sizes in all_sizes:
            self.check_values({x: x.sample(self.rng, sizes) for x in self.inputs}, matches)

    def _find_fault(self, actual, expected, matches, values):
        if (actual.shape, actual.dtype) != (expected.shape, expected.dtype):
            return f"{actual.dtype}{actual.shape}, expected {expected.dtype}{expected.shape}"
        with np.errstate(all="ignore"):
            wrong = np.argwhere(~matches(actual, expected))
        if not len(wrong):
            return None
        at = tuple(wrong[0].tolist())
        inputs = [values[x][at] for x in self.inputs if values[x].shape == actual.shape]
        first = f"{actual[at]} at {at}, expected {expected[at]} (inputs there: {inputs})"
        return f"{len(wrong)} wrong, such as {first}"
