"""Complex numbers. A function's error is held against the modulus of its result."""

import numpy as np
import pytest

import disc

from .arithmetic import from_parts, part_of
from .functions import COMPLEX_FUNCTIONS
from .hlo import (
    COMPLEX,
    Input,
    compare,
    concatenate,
    constant,
    convert,
    elementwise,
    iota,
    like,
    op,
    reshape,
    select,
)
from .ops import (
    dot,
    dynamic_slice,
    dynamic_update_slice,
    pad,
    reduce,
    reverse,
    scatter,
    take,
    total,
    transpose,
)
from .program import grid
from .values import pairs

COUNT = 2000
BOUND = 8  # in epsilons


def gaussian_integers(rng, shape):
    return rng.integers(-4, 5, shape) + 1j * rng.integers(-4, 5, shape)


@pytest.mark.parametrize("element", COMPLEX)
def test_exact_ops(build, element):
    z, w = (Input("n m", element, gaussian_integers) for _ in range(2))
    re = elementwise("real", np.real, z, element=part_of(element))
    im = elementwise("imag", np.imag, w, element=part_of(element))
    bounds = constant(-1 + 1j, element), constant(2 - 1j, element)
    results = {
        "arithmetic": z * w - elementwise("negate", np.negative, z + (2 - 1j)),
        "joined": elementwise("complex", from_parts, re, im, element=element),
        "imag of a real": elementwise("imag", np.imag, re),
        "conjugate": elementwise("chlo.conj", np.conj, z),
        "maximum": elementwise("maximum", np.maximum, z, w),
        "clamp": op(
            "clamp",
            lambda low, x, high: np.minimum(np.maximum(x, low), high),
            [bounds[0], z, bounds[1]],
            z.shape,
        ),
        "select": select(compare("LT", re, im), z, w),
        "to integer": convert(z, "i32", np.real),
        "from integer": convert(iota(z.shape, 1), element) + iota(z.shape, 0, element),
    }
    results |= {other: convert(z, other) for other in COMPLEX}
    results |= {name: compare(name, z, w) for name in ("EQ", "NE", "LT", "GE")}
    build(results).check(grid(n=[0, 1, 9], m=[1, 17]))


def test_movement(build):
    element = "complex<f32>"
    z, start = Input("n 4", element, gaussian_integers), Input("", "i32")
    table, ids = Input("5", element, gaussian_integers, weight=True), Input("k", "i32")
    results = {
        "same": z,
        "transposed": transpose(reverse(z, [0]), [1, 0]),
        "flat": reshape(z, [z.shape[0] * 4]),
        "joined": concatenate([z, constant([[1, 2j, 3, 4 - 1j]], element)], 0),
        "padded": pad(z, constant(1 - 2j, element), [1, 0], [0, 2]),
        "updated": dynamic_update_slice(
            z, dynamic_slice(z, [start, start], [1, 2]), [start + 1] * 2
        ),
        "taken": take(table, ids, 0),
    }
    build(results).check(grid(n=[1, 2, 19], k=[0, 11]))


@pytest.mark.parametrize("element", COMPLEX)
def test_combining(build, element):
    z, w = Input("n m", element, gaussian_integers), Input("m 3", element, gaussian_integers)
    real, table = Input("m 3", part_of(element)), Input("4", element, gaussian_integers)
    ids = Input("n", "i32", lambda rng, shape: rng.integers(0, 4, shape))

    def update(combine, ufunc):
        return scatter(
            table,
            ids,
            like(1 + 1j, convert(ids, element)),
            combine,
            ufunc.at,
            inserted_window_dims=[0],
            scatter_dims_to_operand_dims=[0],
            index_vector_dim=1,
        )

    results = {
        "sum": total(z, [1]),
        "product": reduce("multiply", w, [1], 1j),
        "largest": reduce("maximum", z, [0], -9),
        "dot": dot("nm,mk->nk", z, w),
        "dot with reals": dot("nm,mk->nk", z, real),
        "added": update(lambda old, new: old + new, np.add),
        "multiplied": update(lambda old, new: old * new, np.multiply),
    }
    build(results).check(grid(n=[0, 1, 9], m=[0, 2, 35]))


def test_control_flow(request):
    """Each step squares the state and grows it, or else conjugates it."""
    source = """
    !i = tensor<i32>
    !z = tensor<?xcomplex<f32>>
    func.func @main(%count: !i, %z: !z) -> !z {
      %zero = stablehlo.constant dense<0> : !i
      %one = stablehlo.constant dense<1> : !i
      %r:2 = stablehlo.while(%w = %z, %i = %zero) : !z, !i
      cond {
        %more = stablehlo.compare LT, %i, %count : (!i, !i) -> tensor<i1>
        stablehlo.return %more : tensor<i1>
      } do {
        %parity = stablehlo.and %i, %one : !i
        %stepped = "stablehlo.case"(%parity) ({
          %square = stablehlo.multiply %w, %w : !z
          %grown = stablehlo.concatenate %square, %z, dim = 0 : (!z, !z) -> !z
          stablehlo.return %grown : !z
        }, {
          %conjugate = chlo.conj %w : !z -> !z
          stablehlo.return %conjugate : !z
        }) : (!i) -> !z
        %next = stablehlo.add %i, %one : !i
        stablehlo.return %stepped, %next : !z, !i
      }
      return %r#0 : !z
    }"""
    model = disc.compile(source, request.config.getoption("target"))
    z = expected = np.array([1 + 2j, -1j, 3], np.complex64)
    for count in range(5):
        np.testing.assert_array_equal(model(np.array(count, np.int32), z), expected, strict=True)
        expected = expected.conj() if count % 2 else np.append(expected * expected, z)


FAMILIES = {
    "algebraic": "abs sign sqrt rsqrt cbrt log log_plus_one",
    "exponential": "exponential exponential_minus_one sine cosine tan tanh chlo.sinh chlo.cosh",
    "inverse": "chlo.asin chlo.acos chlo.atan chlo.asinh chlo.acosh chlo.atanh",
}


def samples(rng, dtype):
    """All sizes, both sides of the cuts, and the edge of where exp overflows."""
    info = np.finfo(dtype)
    edges = np.array(
        [
            0,
            info.tiny * 8,
            1e-9,
            0.5,
            1 - info.eps,
            1,
            1 + info.eps,
            2,
            np.log(info.max) + 0.25,
            info.max * 0.6,
        ]
    )

    def parts(low, high):
        return rng.choice([-1, 1], COUNT) * 2 ** rng.uniform(low, high, COUNT)

    extreme = info.minexp + 3, info.maxexp - 1
    near_one = np.exp(1j * parts(-12, 2)) * (1 + parts(-20, -1))
    clouds = [from_parts(parts(*sizes), parts(*sizes)) for sizes in [(-3, 3), (-20, 7), extreme]]
    return np.concatenate([from_parts(*pairs(np.append(edges, -edges))), near_one, *clouds]).astype(
        dtype
    )


def check_errors(program, values, functions, bound=BOUND):
    """Where the exact result is finite and in range."""
    info = np.finfo(program.inputs[0].dtype)
    if np.finfo(np.longdouble).nmant <= info.nmant:
        pytest.skip("NumPy has no float wider than f64 on this machine")
    operands = [each.astype(np.clongdouble) for each in values.values()]
    faults = []
    for name, actual in program.run(values).items():
        with np.errstate(all="ignore"):
            exact = functions[name](*operands)
            fits = np.maximum(abs(exact.real), abs(exact.imag)) < info.max
            errors = abs(actual - exact) / (abs(exact) * info.eps + info.tiny)
            errors = np.where(fits, np.where(np.isnan(errors), np.inf, errors), 0)
        at = errors.argmax()
        print(f"{name} on {program.inputs[0].element}: {errors[at]:.2f} epsilons")
        if errors[at] > bound:
            faults.append(
                f"{name}{[each[at] for each in values.values()]} is {actual[at]}, not {exact[at]}"
            )
    assert not faults, "\n".join(faults)


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("element", COMPLEX)
def test_functions(build, element, family):
    z = Input("n", element)
    program = build(
        {
            name: elementwise(name, None, z, element=part_of(element) if name == "abs" else None)
            for name in FAMILIES[family].split()
        }
    )
    check_errors(program, {z: samples(program.rng, z.dtype)}, COMPLEX_FUNCTIONS)


@pytest.mark.parametrize("element", COMPLEX)
def test_division(build, element):
    z, w = Input("n", element), Input("n", element)
    program = build({"divide": z / w})
    values = samples(program.rng, z.dtype)
    for divisors in (program.rng.permutation(values), np.roll(values, 1)):
        check_errors(program, {z: values, w: divisors}, {"divide": np.divide})


@pytest.mark.parametrize("element", COMPLEX)
def test_functions_that_magnify_errors(build, element):
    """These are composed of others, so they are tried only where that is benign."""
    functions = {
        "power": np.power,
        "atan2": lambda y, x: -1j * np.log((x + 1j * y) / np.sqrt(x * x + y * y)),
        "logistic": lambda z, _: COMPLEX_FUNCTIONS["logistic"](z),
    }
    z, w = Input("n", element), Input("n", element)
    program = build(
        {
            name: elementwise(name, None, *([z] if name == "logistic" else [z, w]))
            for name in functions
        }
    )
    left, right = (
        from_parts(*program.rng.uniform([[0.5], [-0.3]], [[2], [0.3]], (2, COUNT)))
        for _ in range(2)
    )
    values = {
        z: np.append(left, [0, -2, 3]).astype(z.dtype),
        w: np.append(right, [2, 0.5, 0]).astype(z.dtype),
    }
    check_errors(program, values, functions, 2 * BOUND)
