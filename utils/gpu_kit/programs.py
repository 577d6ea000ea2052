"""The kit's own cases, written with the numeric corpus's builder, which knows each op in NumPy.

Sizes lie on both sides of a vector, a subgroup, a workgroup, a tile and the limit of a grid. Most
inputs are small integers, so that most results are exact in any order.
"""

import functools
import math
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from gpu_kit.case import Array, Case, Run
from numeric import hlo, linalg, ops
from numeric.hlo import Input, between, convert, maximum, normal
from numeric.ops import dot, largest, spread, total, transpose
from numeric.program import cases, grid

OWN_CASES: dict[str, Callable[[], Case]] = {}

# Large inputs repeat, so that they pack well. No stride is a multiple of this prime.
PERIOD = 1031

LENGTHS = [0, 1, 2, 3, 4, 7, 16, 31, 33, 64, 127, 256, 257, 384, 1000, 1024, 2049, 4096, 5003]
ROWS = [*grid(n=[0, 1, 5], m=LENGTHS), *grid(n=[131], m=[1, 8, 33, 128, 300, 1024, 2049, 4100])]
LONG = cases("n m", (1, 300_001), (3, 70_000), (300_001, 1), (70_000, 3), (2_200, 301))
TILES = [*grid(n=[0, 1, 7, 32, 67], m=[0, 1, 8, 33, 100]), *cases("n m", (515, 700))]
PRODUCTS = [
    *grid(m=[0, 1, 5, 64, 67], n=[0, 1, 16, 65], k=[0, 1, 16, 37]),
    *cases("m n k", (200, 300, 100), (1, 700, 600), (9, 35, 2100)),
]
INDEXED = [*grid(n=[1, 20], m=[1, 8, 19], k=[0, 1, 35]), *cases("n m k", (22, 5, 3000))]


def sample(argument: Any, rng: np.random.Generator, sizes: dict[str, int]) -> Array:
    shape = [int(word) if word.isdigit() else sizes[word] for word in argument.words]
    values = argument.fill(rng, min(math.prod(shape), PERIOD))
    return np.resize(values.astype(argument.dtype), shape)


def make_case(results: list[Any], all_sizes: list[dict[str, int]], tolerance: str) -> Case:
    """The size "repeats" is that of `Run`."""
    rng = np.random.default_rng(0)
    arguments = [x for x in hlo.walk(results) if isinstance(x, Input)]
    weights = {x: sample(x, rng, {}) for x in arguments if x.weight}
    inputs = [x for x in arguments if not x.weight]
    runs = []
    for sizes in all_sizes:
        values = {x: sample(x, rng, sizes) for x in inputs}
        outputs = hlo.evaluate(results, weights | values)
        runs.append(Run(list(values.values()), outputs, sizes.get("repeats", 1)))
    program = hlo.write_program([*weights, *inputs], results)
    return Case(program, tolerance, runs, list(weights.values()))


def case(
    all_sizes: list[dict[str, int]], tolerance: str = "equal", types: Iterable[str] = ("f32",)
) -> Callable[[Callable[[str], list[Any]]], None]:
    """Adds a case for each element type, from a function that gives the program's results."""

    def add(build: Callable[[str], list[Any]]) -> None:
        def make(element: str) -> Case:
            return make_case(build(element), all_sizes, tolerance)

        for element in types:
            OWN_CASES[f"own/{build.__name__}-{element}"] = functools.partial(make, element)

    return add


def scatter_rows(x: Any, indices: Any, updates: Any, name: str) -> Any:
    def meaning(x: Array, rows: Array, updates: Array) -> None:
        inside = (rows >= 0) & (rows < len(x))
        ops.REDUCERS[name].at(x, rows[inside], updates[inside])

    return ops.scatter(
        x,
        indices,
        updates,
        functools.partial(hlo.elementwise, name, None),
        meaning,
        update_window_dims=[1],
        inserted_window_dims=[0],
        scatter_dims_to_operand_dims=[0],
        index_vector_dim=1,
    )


@case(TILES, types=hlo.TYPES)
def loop(element: str) -> list[Any]:
    x, y = Input("n m", element), Input("n m", element)
    return [x * y + x, maximum(x, Input("m", element)), transpose(y, [1, 0]), convert(x, "f32")]


@case(TILES)
def movement(element: str) -> list[Any]:
    x = Input("n m", element, between(-999, 999))
    return [
        x,
        ops.reverse(x, [0, 1]),
        ops.window(x, [x.shape[0] // 2, 0], x.shape, [1, 3]),
        ops.pad(x, 7, [1, 2], [0, 3]),
        hlo.concatenate([x, Input("n 3", element)], 1),
        transpose(Input("n 3 m", element), [2, 1, 0]) + Input("n", element),
        hlo.iota(x.shape, 1),
    ]


@case(grid(n=[1, 1000]), types=["i32", "i64", "ui8"])
def integers(element: str) -> list[Any]:
    top = int(np.iinfo(hlo.TYPES[element]).max)
    x, y = Input("n", element, between(0, top)), Input("n", element, between(1, 7))
    shifted = hlo.elementwise("shift_left", np.left_shift, x, y)
    return [x // y, hlo.elementwise("remainder", np.remainder, x, y), x * x, shifted]


@case(grid(n=[3, 1000]), "pointwise", hlo.FLOATS)
def functions(element: str) -> list[Any]:
    def apply(name: str, meaning: Any, *operands: Any) -> Any:
        return hlo.elementwise(name, lambda *x: meaning(*(i.astype(float) for i in x)), *operands)

    x = Input("n", element, lambda rng, count: 3 * normal(rng, count))
    y = Input("n", element, lambda rng, count: rng.choice([0, 0.3, 2, 77, np.inf, np.nan], count))
    return [
        apply("exponential", np.exp, x),
        apply("log", np.log, x),
        apply("log_plus_one", np.log1p, y),
        apply("tanh", np.tanh, x),
        apply("sine", np.sin, x),
        apply("sqrt", np.sqrt, x),
        apply("rsqrt", lambda y: 1 / np.sqrt(y), y),
        apply("divide", np.divide, x, y),
        apply("power", np.power, y, x),
        apply("atan2", np.arctan2, x, y),
        apply("maximum", np.maximum, x, y),
        apply("chlo.erf", np.vectorize(math.erf), x),
    ]


@case(ROWS + LONG, types=["f32", "f64", "i64", "i8"])
def reductions(element: str) -> list[Any]:
    x = Input("n m", element)
    return [total(x, [1]), total(x, [0]), largest(x, [0]), ops.reduce("add", x, [0, 1], 3)]


@case([sizes for sizes in ROWS + LONG if all(sizes.values())])
def argmax(element: str) -> list[Any]:
    x = Input("n m", element, between(-200, 200))
    return [*ops.argmax(x, 1), *ops.argmax(x, 0)]


@case(ROWS + LONG[:2], types=["f32", "f16"])
def stitched(element: str) -> list[Any]:
    x = Input("n m", element, between(-200, 200)) + Input("m", element)
    return [x - spread(largest(x, [1]), x, [1])]


@case(ROWS + LONG[:2], "accumulated", ["f32", "bf16"])
def softmax(element: str) -> list[Any]:
    return [convert(ops.softmax(convert(Input("n m", element), "f32"), 1), element)]


@case(grid(n=[0, 1, 7, 131], m=[100]), "accumulated")
def layer_norm(element: str) -> list[Any]:
    def normalize(extent: str) -> Any:
        scale, bias = (Input(extent, element, normal) for _ in range(2))
        return ops.layer_norm(Input(f"n {extent}", element), scale, bias)

    return [normalize(extent) for extent in ("m", "5", "384", "4096", "9001")]


@case(PRODUCTS)
def products(element: str) -> list[Any]:
    def product(left: str, right: str, result: str) -> Any:
        x, y = (Input(" ".join(side).replace("b", "3"), element) for side in (left, right))
        return dot(f"{left},{right}->{result}", x, y)

    with_epilogue = maximum(product("mk", "kn", "mn") + Input("n", element), 0)
    return [
        with_epilogue,
        product("km", "nk", "mn"),
        product("bmk", "bnk", "bmn"),
        product("mk", "k", "m"),
    ]


@case(PRODUCTS[::3], types=["f64", "f16", "bf16", "i8"])
def typed_product(element: str) -> list[Any]:
    result = {"f64": "f64", "i8": "i32"}.get(element, "f32")
    return [dot("mk,kn->mn", Input("m k", element), Input("k n", element), result)]


@case(grid(b=[0, 1, 3], t=[1, 7, 45, 130]), "model")
def encoder(element: str) -> list[Any]:
    def weight(shape: str) -> Any:
        return Input(shape, element, lambda rng, count: normal(rng, count) / 6, weight=True)

    def dense(x: Any, size: int) -> Any:
        return dot("btk,kn->btn", x, weight(f"{x.shape[2]} {size}")) + weight(f"{size}")

    x = Input("b t 48", element, normal)
    query, key, value = (hlo.reshape(dense(x, 48), [*x.shape[:2], 4, 12]) for _ in range(3))
    weights = ops.softmax(dot("bqhd,bkhd->bhqk", query, key) * 0.3, 3)
    mixed = hlo.reshape(dot("bhqk,bkhd->bqhd", weights, value), x.shape)
    x = ops.layer_norm(x + dense(mixed, 48), weight("48"), weight("48"))
    return [x + dense(ops.gelu(dense(x, 100)), 48)]


@case(INDEXED)
def gather(element: str) -> list[Any]:
    x, indices = Input("n m", element, between(-999, 999)), Input("k", "i32", between(-3, 24))
    table = hlo.constant(np.arange(21 * 48).reshape(21, 48), element)
    return [ops.take(x, indices, 0), ops.take(x, indices, 1), ops.take(table, indices, 0)]


@case(INDEXED, types=["f32", "f64", "f16", "i8", "i16", "i32", "i64"])
def scatter(element: str) -> list[Any]:
    x, updates = Input("n m", element), Input("k m", element)
    indices = Input("k", "i32", between(-3, 24))
    return [scatter_rows(x, indices, updates, name) for name in ("add", "maximum")]


@case(grid(b=[0, 1, 40], n=[1, 9]), "accumulated")
def libraries_on_the_host(element: str) -> list[Any]:
    a, b = Input("b n n", element, normal), Input("b n 12", element, normal)
    x = linalg.triangular_solve(a * 0.1, b, unit=True)
    return [x, linalg.fft(x + 1, "RFFT", [12])]


@case(grid(n=[0, 1, 300]), types=["i32"])
def extent_from_data(element: str) -> list[Any]:
    return [hlo.iota([total(Input("n", element, between(0, 9)), [0])], 0)]


@case(cases("n repeats", (1031, 30_001)))
def large_loop(element: str) -> list[Any]:
    x = Input("n 3", "i8")
    return [convert(ops.reverse(convert(x, element) * 3, [1]), "i8")]


@case(cases("n m repeats", (7, 3, 600_001), (7, 1030, 9_500)), types=["i8"])
def large_rows(element: str) -> list[Any]:
    x = Input("n m", element, between(-60, 60))
    return [x - spread(largest(x, [1]), x, [1])]


@case(cases("n m repeats", (31, 4100, 17_001)), types=["i8"])
def past_32_bit_offsets(element: str) -> list[Any]:
    x = Input("n m", element, between(-60, 60))
    return [ops.reverse(x, [1]), largest(x, [1])]
