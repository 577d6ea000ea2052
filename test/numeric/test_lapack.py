"""JAX's custom calls of linear algebra. Factors are not unique, so the tests multiply them out."""

import numpy as np
import pytest

import disc

from .hlo import Input, maximum, minimum
from .linalg import (
    LETTERS,
    adjoint,
    complex_type,
    custom_call,
    dominant,
    hermitian,
    lapack,
    near,
    noise,
    real_type,
    solve_triangular,
)
from .program import cases

SHAPES = cases(
    "b m n", (0, 3, 2), (2, 0, 3), (2, 3, 0), (2, 1, 1), (40, 7, 4), (3, 4, 7), (1, 90, 70)
)


class Calls:
    """Gathers calls in one program, since compiling takes longer than running."""

    def __init__(self, element):
        self.element, self.real, self.is_complex = element, real_type(element), "<" in element
        self.a = Input("b m n", element, noise(element))
        self.square = Input("b m m", element, noise(element))
        self.b, self.m, self.n = self.a.shape
        self.k, self.info = minimum(self.m, self.n), ([self.b], "i32")
        self.results, self.checks = {}, []

    def of(self, *extents, element=None):
        return [self.b, *extents], element or self.element

    def expect(self, inputs, outputs):
        """Adds a function that takes the values of both, and yields pairs that should be near."""

        def add(check):
            names = [f"{len(self.checks)} {index}" for index in range(len(outputs))]
            self.results |= zip(names, outputs, strict=True)
            self.checks.append((check, inputs, names))

        return add

    def run(self, build):
        program = build(self.results)
        for sizes in SHAPES:
            values = {x: x.sample(program.rng, sizes) for x in program.inputs}
            results = program.run(values)
            for check, inputs, names in self.checks:
                pairs = check(*(values[x] for x in inputs), *(results[name] for name in names))
                for index, (actual, wanted) in enumerate(pairs):
                    wanted = np.broadcast_to(wanted, actual.shape)
                    is_near = near(self.element, 64 + 8 * sizes["m"])(actual, wanted)
                    assert is_near.all(), f"{check.__name__} {names[0]}, pair {index}, at {sizes}"


def gram(q):
    return adjoint(q) @ q, np.eye(q.shape[-1])


def reflect(reflectors, tau):
    """The product of Householder reflections, whose vectors lie below the diagonal."""
    rows = reflectors.shape[1]
    q = np.tile(np.eye(rows), (len(tau), 1, 1))
    for i in range(tau.shape[1]):
        v = np.tril(reflectors, -1)[:, :, i, None] + np.eye(rows)[:, i, None]
        q = q - (q @ v) * tau[:, i, None, None] * adjoint(v)
    return q


def swap_rows(pivots, rows):
    order = np.tile(np.arange(rows), (len(pivots), 1))
    for item, step in np.ndindex(pivots.shape):
        order[item, [step, pivots[item, step]]] = order[item, [pivots[item, step], step]]
    return order


def add_factorizations(c, call):
    m, n, k = c.m, c.n, c.k
    factors = call("getrf", [c.a], [c.of(m, n), c.of(k, element="i32"), c.info])
    order = custom_call("cu_lu_pivots_to_permutation", [factors[1] - 1], [c.of(m, element="i32")])

    @c.expect([c.a], factors + order)
    def getrf(a, lu, pivots, info, order):
        k = pivots.shape[1]
        lower = (np.tril(lu, -1) + np.eye(*lu.shape[1:]))[..., :k]
        yield lower @ np.triu(lu)[:, :k], np.take_along_axis(a, order[..., None], 1)
        yield order, swap_rows(pivots - 1, a.shape[1])
        yield info, 0

    @c.expect([c.a], call("geqrf", [c.a], [c.of(m, n), c.of(k)]))
    def geqrf(a, packed, tau):
        yield reflect(packed, tau) @ np.triu(packed), a

    reflectors = call("geqrf", [c.square], [c.of(m, m), c.of(m)])

    @c.expect([], reflectors + call("orgqr ungqr", reflectors, [c.of(m, m)]))
    def orgqr(packed, tau, q):
        yield q, reflect(packed, tau)


def add_hermitian(c, call, lower, uplo, vectors):
    m, steps, reals = c.m, maximum(c.m - 1, 0), c.of(c.m, element=c.real)
    positive = Input("b m m", c.element, dominant(c.element))

    @c.expect([positive], call("potrf", [positive], [c.of(m, m), c.info], **uplo))
    def potrf(a, packed, info):
        factor = np.tril(packed) if lower else adjoint(np.triu(packed))
        yield factor @ adjoint(factor), hermitian(a, lower)
        yield info, 0

    eigen = call("syevd heevd", [c.square], [c.of(m, m), reals, c.info], **uplo, **vectors)

    @c.expect([c.square], eigen)
    def syevd(a, v, w, info):
        yield v * w[:, None] @ adjoint(v), hermitian(a, lower)
        yield gram(v)
        yield info, 0

    results = [c.of(m, m), reals, c.of(steps, element=c.real), c.of(steps), c.info]

    @c.expect([c.square], call("sytrd hetrd", [c.square], results, **uplo)[1:3])
    def sytrd(a, diagonal, below):
        t = np.eye(a.shape[1]) * diagonal[:, None]
        t[..., :-1] += np.eye(a.shape[1], k=-1)[:, :-1] * below[:, None]
        yield np.linalg.eigvalsh(t), np.linalg.eigvalsh(hermitian(a, lower))


def expect_svd(c, outputs, mend=lambda u, vt: (u, vt)):
    @c.expect([c.a], outputs[1:])
    def svd(a, s, u, vt, info):
        u, vt = mend(u, vt)
        yield u[..., : s.shape[1]] * s[:, None] @ vt[:, : s.shape[1]], a
        yield gram(u)
        yield gram(adjoint(vt))
        yield info, 0


def expect_tridiagonal(c, solve):
    small = [Input("b m", c.element, lambda r, s: noise(c.element)(r, s) / 9) for _ in range(3)]

    @c.expect([*small, c.a], [solve([small[0], small[1] + 1, small[2], c.a])])
    def gtsv(below, diagonal, above, b, x):
        product = (diagonal + 1)[..., None] * x
        product[:, 1:] += below[:, 1:, None] * x[:, :-1]
        product[:, :-1] += above[:, :-1, None] * x[:, 1:]
        yield product, b


def add_general(c):
    m, vectors = c.m, c.of(c.m, c.m, element=complex_type(c.element))
    values = [c.of(m)] * (1 if c.is_complex else 2)
    flags = {"compute_left": "V", "compute_right": "V"}

    @c.expect([c.square], lapack("geev", [c.square], [*values, vectors, vectors, c.info], **flags))
    def geev(a, *results):
        *parts, left, right, info = results
        w = parts[0] if c.is_complex else parts[0] + 1j * parts[1]
        yield a @ right, right * w[:, None]
        yield adjoint(left) @ a, adjoint(left) * w[..., None]
        yield np.linalg.norm(right, axis=1), 1
        yield info, 0

    results = [c.of(m, m), c.of(m, m), *values, c.info, c.info]

    @c.expect([c.square], lapack("gees", [c.square], results, mode="V", sort="N")[:2])
    def gees(a, t, z):
        yield z @ np.triu(t, 0 if c.is_complex else -1) @ adjoint(z), a


@pytest.mark.parametrize("element", LETTERS)
def test_calls_for_the_cpu(build, element):
    c = Calls(element)
    m, n, k, values = c.m, c.n, c.k, c.of(c.k, element=c.real)
    add_factorizations(c, lapack)
    uplo = "L" if "32" in element else "U"
    add_hermitian(c, lapack, uplo == "L", {"uplo": uplo}, {"mode": "V"})
    add_general(c)
    diagonals = [c.of(m)] * 3
    expect_tridiagonal(c, lambda given: lapack("gtsv", given, [*diagonals, c.of(m, n), c.info])[3])
    full = [c.of(m, n), values, c.of(m, m), c.of(n, n), c.info]
    thin = [c.of(m, n), values, c.of(m, k), c.of(k, n), c.info]
    expect_svd(c, lapack("gesdd", [c.a], full, mode="A"))
    expect_svd(c, lapack("gesdd", [c.a], thin, mode="S"))

    @c.expect([c.a], lapack("gesdd", [c.a], full, mode="N")[1:2])
    def singular_values(a, s):
        yield s, np.linalg.svd(a, compute_uv=False)

    a = Input("b m m", element, dominant(element))
    flags = {"side": "L", "uplo": "U", "trans_x": "C", "diag": "U"}

    @c.expect([a, c.a], lapack("trsm", [a, c.a], [c.of(m, n)], **flags))
    def trsm(a, b, x):
        yield x, solve_triangular(a, b, left=True, lower=False, unit=True, transpose="ADJOINT")

    fixed = Input("b 4 4", element, noise(element))

    @c.expect([fixed], lapack("gehrd", [fixed], [c.of(4, 4), c.of(3), c.info], low=1, high=4)[:2])
    def gehrd(a, packed, tau):
        q = np.tile(np.eye(4, dtype=a.dtype), (len(a), 1, 1))
        q[:, 1:, 1:] = reflect(packed[:, 1:, :3], tau)
        yield q @ np.triu(packed, -1) @ adjoint(q), a

    c.run(build)


@pytest.mark.parametrize(("element", "maker"), [("f32", "hip"), ("complex<f64>", "cu")])
def test_calls_for_gpus(build, element, maker):
    def solver(routine, *arguments, **options):
        return custom_call(f"{maker}solver_{routine.split()[0]}_ffi", *arguments, **options)

    c = Calls(element)
    m, n, k = c.m, c.n, c.k
    add_factorizations(c, solver)
    add_hermitian(c, solver, maker == "cu", {"lower": maker == "cu"}, {"algorithm": 0})
    expect_tridiagonal(c, lambda given: custom_call("cusparse_gtsv2_ffi", given, [c.of(m, n)])[0])

    def svd(routine, first, second, **options):
        results = [c.of(m, n), c.of(k, element=c.real), first, second, c.info]
        return solver(routine, [c.a], results, compute_uv=True, **options)

    jacobi = svd("gesvdj", c.of(m, k), c.of(n, k), full_matrices=False)
    expect_svd(c, jacobi, lambda u, v: (u, adjoint(v)))
    wide = svd("gesvd", c.of(n, n), c.of(m, m), full_matrices=True, row_major=True)
    expect_svd(c, wide, lambda vt, u: (u, vt))
    c.run(build)


def test_matrices_that_are_not_finite(build):
    c = Calls("f32")
    a, matrix, vector = c.square, c.of(c.m, c.m), c.of(c.m)
    vectors, info = (matrix[0], "complex<f32>"), c.info
    modes = {"compute_left": "N", "compute_right": "V"}
    calls = {
        "syevd": lapack("syevd", [a], [matrix, vector, info], mode="V", uplo="L")[1:],
        "gesdd": lapack("gesdd", [a], [matrix, vector, matrix, matrix, info], mode="S")[1:],
        "geev": lapack("geev", [a], [vector, vector, vectors, vectors, info], **modes),
        "gees": lapack(
            "gees", [a], [matrix, matrix, vector, vector, info, info], mode="V", sort="N"
        ),
        "getrf": lapack("getrf", [a], [matrix, (vector[0], "i32"), info]),
        "geqrf": lapack("geqrf", [a], [matrix, vector]),
    }
    results = {name: outputs[0] for name, outputs in calls.items()}
    program = build(results | {f"{name} info": outputs[-1] for name, outputs in calls.items()})
    matrices = noise("f32")(program.rng, (3, 30, 30)).astype(np.float32)
    matrices[0, 5, 2], matrices[1, 0, 0] = np.nan, np.inf
    actual = program.run({a: matrices, c.a: matrices})
    for name in calls:
        is_finite = np.isfinite(actual[name]).reshape(3, -1).all(axis=1)
        assert is_finite.tolist() == [False, False, True], name
    for name in ("syevd", "gesdd", "geev", "gees"):
        assert (actual[f"{name} info"] != 0).tolist() == [True, True, False], name


def test_errors_at_run_time(build):
    a = Input("b m n")
    b, m, _ = a.shape
    results = [([b, m, m], "f32"), ([b, m], "f32"), ([b], "i32")]
    program = build({"values": lapack("syevd", [a], results, mode="V", uplo="L")[1]})
    for shape, message in [
        ((1, 2, 3), r"lapack.syevd: input 0 is f32\[1, 3, 2\], but must be f32\[1, 2, 2\]"),
        ((0, 0, 1 << 31), "an extent of 2147483648 is too large for LAPACK's integers"),
        ((0, 40_000, 40_000), "the workspace for a matrix of 40000 x 40000 is too large"),
    ]:
        with pytest.raises(disc.Error, match=message):
            program.run({a: np.ones(shape, np.float32)})
    assert program.run({a: np.full((1, 1, 1), 3, np.float32)})["values"].tolist() == [[3]]
