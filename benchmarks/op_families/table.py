"""The families. The work of each is linear in `n`, or for a sort `n log n`."""

from functools import partial

import jax
import jax.numpy as jnp
from jax import lax
from jax.scipy import linalg, special

from benchmarks.op_families.family import Family, Operand, below, complex_normal, positive_definite

ROWS = "n 509"
INTEGERS = Operand(ROWS, below(1 << 20))
COMPLEX = Operand(ROWS, complex_normal)
MATRICES = Operand("n 48 48", positive_definite)
IMAGES = "n 28 28 64"


def convolve(x: jax.Array, kernel: jax.Array, stride: int = 1, **options: object) -> jax.Array:
    options = {"dimension_numbers": ("NHWC", "HWIO", "NHWC")} | options
    return lax.conv_general_dilated(x, kernel, (stride, stride), "SAME", **options)


def kernel_gradient(x: jax.Array, y: jax.Array) -> jax.Array:
    return jax.vjp(partial(convolve, x), jnp.zeros((3, 3, 64, 64)))[1](y)[0]


def max_pool(x: jax.Array) -> jax.Array:
    return lax.reduce_window(x, -jnp.inf, lax.max, (1, 3, 3, 1), (1, 2, 2, 1), "SAME")


def recurrence(x: jax.Array) -> jax.Array:
    def step(state: jax.Array, row: jax.Array) -> tuple[jax.Array, jax.Array]:
        state = jnp.tanh(state / 2 + row)
        return state, state

    return lax.scan(step, x[0], x)[1]


def smooth(x: jax.Array) -> jax.Array:
    return lax.scan(lambda mean, value: (0.9 * mean + 0.1 * value,) * 2, x[0], x)[1]


def count_rises(x: jax.Array) -> jax.Array:
    def step(state: tuple[jax.Array, jax.Array]) -> tuple[jax.Array, jax.Array]:
        at, count = state
        return at + 1 + (x[at] > 1), count + (x[at] < x[at + 1])

    return lax.while_loop(lambda state: state[0] + 1 < x.shape[0], step, (0, 0))[1]


def halve_while_large(x: jax.Array) -> jax.Array:
    return lax.while_loop(lambda y: y[0, 0] ** 2 > 1e-4, lambda y: y / 2, x)


ELEMENTWISE = [
    Family("arithmetic", 400, lambda x, y: x * y + jnp.maximum(x, y) / 3, ROWS, ROWS),
    Family("compare-select", 400, lambda x, y: jnp.where(x < y, x, -y), ROWS, ROWS),
    Family("bitwise", 400, lambda x, y: (x << 3) ^ lax.population_count(y), INTEGERS, INTEGERS),
    Family("integer-divide", 400, lambda x, y: lax.div(x, y % 999 + 1), INTEGERS, INTEGERS),
    Family("remainder", 400, lax.rem, ROWS, ROWS),
    Family("convert", 400, lambda x: (x * 20).astype(jnp.bfloat16).astype(jnp.int8), ROWS),
    Family("convert-f8", 400, lambda x: x.astype(jnp.float8_e4m3fn).view(jnp.uint8), ROWS),
    Family("bitcast", 400, lambda x: lax.bitcast_convert_type(x, jnp.uint8), ROWS),
    Family("reduce-precision", 400, lambda x: lax.reduce_precision(x, 5, 7), ROWS),
    Family("exp-log", 400, lambda x: jnp.log1p(jnp.exp(x)), ROWS),
    Family("tanh", 400, jnp.tanh, ROWS),
    Family("trigonometric", 400, lambda x, y: jnp.sin(x) + jnp.arctan2(x, y), ROWS, ROWS),
    Family("power", 400, lambda x, y: (1 + jnp.abs(x)) ** y, ROWS, ROWS),
    Family("erf", 400, special.erf, ROWS),
    Family("erf-inv", 400, lambda x: special.erfinv(x / 8), ROWS),
    Family("lgamma", 400, lambda x: special.gammaln(1 + jnp.abs(x)), ROWS),
    Family("digamma", 400, lambda x: special.digamma(1 + jnp.abs(x)), ROWS),
    Family("complex-multiply", 400, jnp.multiply, COMPLEX, COMPLEX),
    Family("complex-abs", 400, jnp.abs, COMPLEX),
    Family("complex-exp", 400, jnp.exp, COMPLEX),
]

MOVEMENT = [
    Family("broadcast", 400, lambda x, y: x[:, None] + y, "n", "509"),
    Family("iota", 400, lambda x: x + lax.broadcasted_iota(x.dtype, x.shape, 1), ROWS),
    Family("transpose", 400, jnp.transpose, ROWS),
    Family("transpose-channels", 4, lambda x: x.transpose(0, 3, 1, 2), "n 127 127 3"),
    Family("reverse", 400, lambda x: x[:, ::-1], ROWS),
    Family("slice", 400, lambda x: x[1:, 3:], ROWS),
    Family("slice-strided", 400, lambda x: x[:, ::2], ROWS),
    Family("concatenate-rows", 400, lambda x, y: jnp.concatenate([x, y]), ROWS, ROWS),
    Family("concatenate-columns", 400, lambda x, y: jnp.hstack([x, y]), ROWS, ROWS),
    Family("stack", 400, lambda x, y: jnp.stack([x, y], -1), ROWS, ROWS),
    Family("pad", 400, lambda x: jnp.pad(x, 3), ROWS),
    Family("pad-interior", 400, lambda x: lax.pad(x, 0.0, [(0, 0, 0), (1, 1, 1)]), ROWS),
    Family(
        "dynamic-slice",
        400,
        lambda x, i: lax.dynamic_slice_in_dim(x, i, 300, 1),
        ROWS,
        Operand("", below(200)),
    ),
    Family(
        "dynamic-update-slice",
        400,
        lambda x, y, i: lax.dynamic_update_slice_in_dim(x, y, i, 1),
        ROWS,
        "n 100",
        Operand("", below(200)),
    ),
    Family("gather-rows", 400, lambda x, i: x[i], "9001 509", Operand("n", below(9001))),
    Family(
        "gather-elements",
        400,
        partial(jnp.take_along_axis, axis=1),
        ROWS,
        Operand(ROWS, below(509)),
    ),
    Family("scatter-rows", 400, lambda x, i: x.at[i].add(x), ROWS, Operand("n", below(400))),
    Family(
        "scatter-elements",
        100_003,
        lambda x, i: jnp.zeros(1000).at[i].add(x),
        "n",
        Operand("n", below(1000)),
    ),
]

REDUCTIONS = [
    Family("sum-rows", 400, partial(jnp.sum, axis=1), ROWS),
    Family("sum-short-rows", 40_009, partial(jnp.sum, axis=1), "n 5"),
    Family("sum-columns", 400, partial(jnp.sum, axis=0), ROWS),
    Family("sum-few-columns", 40_009, partial(jnp.sum, axis=0), "n 5"),
    Family("sum-all", 400, lambda x: jnp.sum(x * x), ROWS),
    Family("max-rows", 400, partial(jnp.max, axis=1), ROWS),
    Family("any-rows", 400, lambda x: jnp.any(x > 3, axis=1).astype(jnp.int8), ROWS),
    Family("argmax-rows", 400, partial(jnp.argmax, axis=1), ROWS),
    Family("argmax-columns", 400, partial(jnp.argmax, axis=0), ROWS),
    Family("batch-norm", 4, lambda x: jax.nn.standardize(x, (0, 1, 2)), IMAGES),
    Family("cumsum", 200_003, jnp.cumsum, "n"),
    Family("cumsum-rows", 400, partial(jnp.cumsum, axis=1), ROWS),
    Family("cumsum-columns", 400, partial(jnp.cumsum, axis=0), ROWS),
    Family("cummax-reverse", 400, partial(lax.cummax, axis=1, reverse=True), ROWS),
    Family("cumlogsumexp", 400, partial(lax.cumlogsumexp, axis=1), ROWS),
]

WINDOWS = [
    Family("max-pool", 4, max_pool, IMAGES),
    Family(
        "average-pool-nchw",
        4,
        lambda x: lax.reduce_window(x, 0.0, lax.add, (1, 1, 2, 2), (1, 1, 2, 2), "VALID") / 4,
        "n 64 56 56",
    ),
    Family("max-pool-gradient", 4, jax.grad(lambda x: (max_pool(x) ** 2).sum()), IMAGES),
]

CONTRACTIONS = [
    Family("matmul", 100, jnp.matmul, ROWS, "509 509"),
    Family("matmul-batched", 10, jnp.matmul, "n 100 64", "n 64 100"),
    Family("matrix-vector", 400, jnp.matmul, ROWS, "509"),
    Family("matmul-int32", 100, jnp.matmul, INTEGERS, Operand("509 509", below(9))),
    Family("conv-3x3", 2, convolve, IMAGES, weight="3 3 64 64"),
    Family("conv-1x1", 2, convolve, IMAGES, weight="1 1 64 256"),
    Family("conv-7x7-stride", 1, partial(convolve, stride=2), "n 224 224 3", weight="7 7 3 64"),
    Family(
        "conv-nchw",
        2,
        partial(convolve, dimension_numbers=("NCHW", "OIHW", "NCHW")),
        "n 64 28 28",
        weight="64 64 3 3",
    ),
    Family("conv-grouped", 2, partial(convolve, feature_group_count=4), IMAGES, weight="3 3 16 64"),
    Family(
        "conv-depthwise", 2, partial(convolve, feature_group_count=64), IMAGES, weight="3 3 1 64"
    ),
    Family("conv-dilated", 2, partial(convolve, rhs_dilation=(2, 2)), IMAGES, weight="3 3 64 64"),
    Family(
        "conv-transposed",
        1,
        partial(lax.conv_transpose, strides=(2, 2), padding="SAME"),
        IMAGES,
        weight="4 4 64 32",
    ),
    Family("conv-kernel-gradient", 2, kernel_gradient, IMAGES, IMAGES),
]

ORDER = [
    Family("sort", 20_011, jnp.sort, "n"),
    Family("sort-rows", 40, partial(jnp.sort, axis=1), ROWS),
    Family("sort-columns", 400, partial(jnp.sort, axis=0), "n 31"),
    Family("argsort", 20_011, jnp.argsort, "n"),
    Family("top-k", 32_003, lambda x: lax.top_k(x, 50)[1], "4 n"),
    Family("top-k-short-rows", 2003, lambda x: lax.top_k(x, 2)[1], "n 64"),
]

RANDOM = [
    Family(
        "random-bits",
        400,
        lambda x: lax.rng_bit_generator(x[0, :4].view(jnp.uint32), x.shape)[1],
        ROWS,
    ),
    Family(
        "random-normal",
        400,
        lambda x, seed: x + jax.random.normal(jax.random.key(seed), x.shape),
        ROWS,
        Operand("", below(99)),
    ),
]

# Where a factor is unique only up to signs, its magnitudes are compared.
LIBRARIES = [
    Family("fft", 100, jnp.fft.fft, Operand("n 1024", complex_normal)),
    Family("fft-prime", 100, jnp.fft.fft, COMPLEX),
    Family("rfft", 200, jnp.fft.rfft, "n 400"),
    Family("fft-2d", 4, jnp.fft.rfft2, "n 128 128"),
    Family("cholesky", 8, jnp.linalg.cholesky, MATRICES),
    Family("triangular-solve", 8, linalg.solve_triangular, MATRICES, "n 48 48"),
    Family("solve", 8, jnp.linalg.solve, MATRICES, "n 48 4"),
    Family("qr", 8, lambda x: jnp.abs(jnp.linalg.qr(x)[0]), MATRICES),
    Family("eigh", 4, lambda x: jnp.abs(jnp.linalg.eigh(x)[1]), MATRICES),
    Family("svd", 4, lambda x: jnp.abs(jnp.linalg.svd(x)[0]), MATRICES),
]

CONTROL_FLOW = [
    Family("scan", 400, recurrence, ROWS),
    Family("scan-scalars", 30_011, smooth, "n"),
    Family("while-scalars", 30_011, count_rises, "n"),
    Family("while", 400, halve_while_large, ROWS),
    Family("cond", 400, lambda x: lax.cond(x[0, 0] > 0, jnp.square, jnp.negative, x), ROWS),
]

FAMILIES = [
    *ELEMENTWISE,
    *MOVEMENT,
    *REDUCTIONS,
    *WINDOWS,
    *CONTRACTIONS,
    *ORDER,
    *RANDOM,
    *LIBRARIES,
    *CONTROL_FLOW,
]


def find(name: str) -> Family:
    return next(family for family in FAMILIES if family.name == name)
