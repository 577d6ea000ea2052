"""The ops that become calls of libraries, and JAX's custom calls of linear algebra."""

import numpy as np

from .hlo import ALL_TYPES, array, op, shape_tensor

LETTERS = {"f32": "s", "f64": "d", "complex<f32>": "c", "complex<f64>": "z"}


def real_type(element):
    return element.removeprefix("complex<").removesuffix(">")


def complex_type(element):
    return f"complex<{real_type(element)}>"


def noise(element):
    def fill(rng, shape):
        values = rng.standard_normal(shape)
        return values + 1j * rng.standard_normal(shape) if "complex" in element else values

    return fill


def adjoint(x):
    return x.conj().mT


def dominant(element):
    """Square matrices that are well conditioned, as are their triangles with any diagonal."""
    return lambda rng, shape: noise(element)(rng, shape) / (2 * shape[-1] + 8) + np.eye(shape[-1])


def widen(x):
    return x.astype(complex if x.dtype.kind == "c" else float)


def near(element, epsilons=64):
    """Errors count against the largest element."""
    dtype = ALL_TYPES[element]
    tolerance = epsilons * float(np.finfo(dtype).eps) if element in LETTERS else epsilons / 256

    def matches(actual, expected):
        actual, expected = widen(actual), widen(expected)
        scale = abs(np.nan_to_num(expected)).max(initial=1e-30)
        return np.isclose(actual, expected, 0, tolerance * scale, equal_nan=True)

    return matches


def fft(x, kind, lengths):
    shape, element = list(x.shape), complex_type(x.element)
    if kind == "RFFT":
        shape[-1] = lengths[-1] // 2 + 1 if lengths[-1] else 0
    if kind == "IRFFT":
        shape[-1], element = lengths[-1], real_type(x.element)

    def meaning(x):
        axes = range(-len(lengths), 0)
        if 0 in lengths:
            return np.zeros(x.shape)
        sizes = lengths if "R" in kind else x.shape[-len(lengths) :]
        return getattr(np.fft, f"{kind.lower()}n")(widen(x), sizes, axes)

    attributes = f"fft_type = #stablehlo<fft_type {kind}>, {array('fft_length', lengths)}"
    return op("fft", meaning, [x], shape, element, attributes)


def triangle(a, lower):
    return np.tril(a) if lower else np.triu(a)


def hermitian(a, lower):
    """The matrix that one triangle of `a` stands for."""
    half = triangle(widen(a), lower)
    return (half + adjoint(half)) / (1 + np.eye(a.shape[-1]))


def cholesky(a, lower):
    def meaning(a):
        return np.linalg.cholesky(hermitian(a, lower), upper=not lower)

    return op("cholesky", meaning, [a], a.shape, None, f"lower = {str(lower).lower()}")


def solve_triangular(a, b, *, left, lower, unit, transpose):
    a = np.where(np.eye(a.shape[-1]) * unit, 1, triangle(widen(a), lower))
    a = {"N": a, "T": a.mT, "A": adjoint(a)}[transpose[0]]
    return np.linalg.solve(a, widen(b)) if left else np.linalg.solve(a.mT, widen(b).mT).mT


def triangular_solve(a, b, *, left=True, lower=True, unit=False, transpose="NO_TRANSPOSE"):
    def meaning(a, b):
        return solve_triangular(a, b, left=left, lower=lower, unit=unit, transpose=transpose)

    flags = f"left_side = {left}, lower = {lower}, unit_diagonal = {unit}".lower()
    attributes = f"{flags}, transpose_a = #stablehlo<transpose {transpose}>"
    return op("triangular_solve", meaning, [a, b], b.shape, None, attributes)


def custom_call(name, operands, results, *, row_major=False, **options):
    """Writes a call as JAX does, with one batch dimension. Each result is a shape and a type."""

    def layouts(ranks):
        def order(rank):
            return [1, 2, 0] if rank == 3 and not row_major else list(range(rank))[::-1]

        return ", ".join(f"dense<{order(rank)}> : tensor<{rank}xindex>" for rank in ranks)

    def literal(value):
        return f"{ord(value)} : ui8" if isinstance(value, str) else str(value).lower()

    positions = list(range(len(operands), len(operands) + len(results)))
    operands = [*operands, *(shape_tensor(shape) for shape, _ in results)]
    config = ", ".join(f"{key} = {literal(value)}" for key, value in options.items())
    attributes = (
        f'call_target_name = "{name}", mhlo.backend_config = {{{config}}}, '
        f"indices_of_shape_operands = dense<{positions}> : tensor<{len(results)}xi64>, "
        f"operand_layouts = [{layouts(x.rank for x in operands)}], "
        f"result_layouts = [{layouts(len(shape) for shape, _ in results)}]"
    )
    tensors = [op("custom_call", None, operands, *result, attributes) for result in results]
    for index, tensor in enumerate(tensors):
        tensor.result_types, tensor.result_index = [each.type for each in tensors], index
    return tensors


def lapack(routine, operands, results, **options):
    """`routine` has the real name, and then the complex one if that differs."""
    element = operands[0].element
    name = routine.split()[-1 if "complex" in element else 0]
    return custom_call(f"lapack_{LETTERS[element]}{name}_ffi", operands, results, **options)
