"""FFT, cholesky and triangular_solve, whose matrices are made well conditioned."""

import math

import numpy as np

from ... import hlo
from ...arithmetic import part_of, widen
from ...hlo import COMPLEX, FLOATS
from ..exact import guard, is_finite, require

ELEMENTS = [*FLOATS[2:], *COMPLEX]
TRANSFORMS = {
    "FFT": np.fft.fftn,
    "IFFT": np.fft.ifftn,
    "RFFT": np.fft.rfftn,
    "IRFFT": np.fft.irfftn,
}


def fft(g, x):
    require(x.rank)
    count = g.number(1, min(x.rank, 3))
    if any(g.varies(n) or len(set(g.sizes(n))) > 1 for n in x.shape[-count:]):
        lengths = [g.choice([1, 2, 5, 8, 12, 17, 64, 210]) for _ in range(count)]
        x = g.operand([*x.shape[: 4 - count], *lengths], x.element)
    x = g.small(g.finite(g.typed(x, ELEMENTS)))
    lengths, last = [g.sizes(n)[0] for n in x.shape[-count:]], x.shape[-1]
    kind = g.choice(["FFT", "IFFT", "IRFFT"]) if x.element in COMPLEX else "RFFT"
    element = f"complex<{part_of(x.element)}>"
    if kind == "RFFT":
        last = lengths[-1] // 2 + 1
    if kind == "IRFFT":
        element, last = part_of(element), 2 * lengths[-1] - g.number(1, 2)
        lengths[-1] = last
    require(min(lengths) > 0)

    def meaning(x):
        return TRANSFORMS[kind](widen(x), lengths, range(-count, 0))

    attributes = f"fft_type = #stablehlo<fft_type {kind}>, {hlo.array('fft_length', lengths)}"
    result = hlo.op("fft", meaning, [x], [*x.shape[:-1], last], element, attributes)
    return g.approximate(guard(result, is_finite), 64)


def draw_matrices(g, batch, n, element):
    """Each has 4 on its diagonal, which outweighs the rest of any row."""
    shape = [*batch, n, n]
    x = g.small(g.finite(g.operand(shape, element)))
    scale = 2.0 ** -math.ceil(math.log2(32 * max(*g.sizes(n), 1)))
    rows, columns = (hlo.iota(shape, len(batch) + i) for i in (0, 1))
    return hlo.select(hlo.compare("NE", rows, columns), g.settle(x * scale), 4)


def triangle(a, is_lower, k=0):
    require(is_finite(a) and (abs(a).sum(-1) < 5).all() and (abs(a).sum(-2) < 5).all())
    return np.tril(widen(a), -k) if is_lower else np.triu(widen(a), k)


def flag(name, value):
    return f"{name} = {str(value).lower()}"


def cholesky(g, x):
    require(x.rank)
    batch = x.shape[: -2 if x.rank > 1 and g.are_equal(*x.shape[-2:]) else -1]
    a, is_lower = draw_matrices(g, batch, x.shape[-1], g.typed(x, ELEMENTS).element), g.chance(0.5)

    def meaning(a):
        return np.linalg.cholesky(triangle(a, is_lower), upper=not is_lower)

    return g.approximate(
        hlo.op("cholesky", meaning, [a], a.shape, None, flag("lower", is_lower)), 64
    )


def triangular_solve(g, x):
    require(x.rank >= 2)
    b = g.small(g.finite(g.typed(x, ELEMENTS)))
    flags = {name: g.chance(0.5) for name in ("left_side", "lower", "unit_diagonal")}
    kind = g.choice(["NO_TRANSPOSE", "TRANSPOSE", "ADJOINT"])
    a = draw_matrices(g, b.shape[:-2], b.shape[-1 - flags["left_side"]], b.element)

    def meaning(a, b):
        is_unit = flags["unit_diagonal"]
        a = triangle(a, flags["lower"], is_unit) + np.eye(a.shape[-1]) * is_unit
        a = {"NO_TRANSPOSE": a, "TRANSPOSE": a.mT, "ADJOINT": a.mT.conj()}[kind]
        return np.linalg.solve(a, b) if flags["left_side"] else np.linalg.solve(a.mT, b.mT).mT

    attributes = [*map(flag, flags, flags.values()), f"transpose_a = #stablehlo<transpose {kind}>"]
    result = hlo.op("triangular_solve", meaning, [a, b], b.shape, None, ", ".join(attributes))
    return g.approximate(result, 64)


STEPS = {fft: 1.5, cholesky: 0.8, triangular_solve: 1}
