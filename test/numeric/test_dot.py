"""Contractions. Most inputs are small integers, so the results are exact in any order."""

import numpy as np
import pytest

from .hlo import Input, between, broadcast, constant, convert, maximum, normal, reshape
from .ops import dot, gelu, layer_norm, reverse, softmax, total, transpose, window
from .program import cases, close, grid

# Past register tiles, and then past cache blocks, on each side.
SIZES = [
    *grid(m=[0, 1, 2, 5, 6, 7, 13, 29], n=[0, 1, 7, 16, 17, 50], k=[0, 1, 3, 16, 37]),
    *cases("m n k", (530, 33, 20), (9, 1100, 40), (14, 35, 2100), (1, 700, 600), (150, 270, 530)),
]
ROWS = grid(m=[0, 1, 2, 3, 4, 5, 6, 7, 8, 11, 12, 13, 17, 29, 64, 100, 530])
BATCHES = [
    *grid(b=[0, 1, 3], m=[1, 7, 20], n=[1, 9, 33], k=[0, 1, 18]),
    {"b": 9, "m": 70, "n": 90, "k": 65},
]


def product(equation, element="f32", result=None):
    left, right = (Input(" ".join(side), element) for side in equation.split("->")[0].split(","))
    return dot(equation, left, right, result)


def products(*equations):
    return {equation: product(equation) for equation in equations}


def test_matrices_in_each_order(build):
    results = products("mk,kn->mn", "mk,nk->mn", "km,kn->mn", "km,nk->mn", "mk,kn->nm")
    build(results).check(SIZES)


def test_vectors(build):
    build(products("mk,k->m", "k,kn->n", "k,nk->n", "k,k->", "m,n->mn", "mk,mk->m")).check(SIZES)


def test_batches(build):
    results = products("bmk,bkn->bmn", "bmk,bnk->bmn", "mbk,nbk->bmn", "mkb,knb->mnb")
    build(results).check(BATCHES)


def test_several_free_or_contracted_axes(build):
    results = products("bmk,kn->bmn", "mk,bkn->mbn", "mbk,bkn->mn", "bmk,knb->mn")
    build(results).check(BATCHES)


@pytest.mark.parametrize(("k", "n"), [(1, 1), (5, 3), (37, 50), (1100, 200)])
def test_weights(build, k, n):
    x = Input(f"m {k}")
    weight, transposed = Input(f"{k} {n}", weight=True), Input(f"{n} {k}", weight=True)
    literal = constant(np.random.default_rng(0).integers(-4, 5, (k, min(n, 19))), "f32")
    results = {
        "plain": dot("mk,kn->mn", x, weight),
        "transposed": dot("mk,nk->mn", Input(f"m {k}"), transposed),
        "on the left": dot("nk,km->nm", transposed, Input(f"{k} m")),
        "constant": dot("mk,kn->mn", Input(f"m {k}"), literal),
        "also read unpacked": total(weight, [0]),
    }
    build(results).check(ROWS)


def test_weights_that_share_an_operand(build):
    x = Input("b m 40")
    results = {
        f"{index}": dot("bmk,kn->bmn", x, Input(f"40 {n}", weight=True) * 2)
        + Input(f"{n}", weight=True)
        for index, n in enumerate((24, 24, 7))
    }
    results["batched"] = dot("hmk,hkn->hmn", Input("3 m 40"), Input("3 40 20", weight=True))
    build(results).check(grid(b=[0, 1, 3], m=[1, 7, 50]))


def test_prologues_and_epilogues(build):
    x, y = Input("m k"), Input("k n")
    shared = product("mk,kn->mn")
    results = {
        "bias and relu": maximum(dot("mk,kn->mn", x, y) + Input("n"), 0),
        "residual": product("mk,nk->mn") * 2 + Input("m n"),
        "row scale": product("mk,kn->mn") * broadcast(Input("m"), shared.shape, [0]),
        "two users": shared + 1,
        "and reduced": total(shared, [1]),
        "two products": product("mk,kn->mn") - product("mk,nk->mn"),
        "converted": convert(product("mk,kn->mn"), "i32"),
        "computed operands": dot("mk,kn->mn", x * 2 + Input("k"), reverse(y, [1])),
        "sliced operand": dot("mk,kn->mn", window(x, [x.shape[0] // 2, 0], x.shape), y),
        "own transpose": dot("mk,nk->mn", x, x),
    }
    build(results).check(SIZES)


@pytest.mark.parametrize(
    ("element", "result"),
    [
        ("f64", "f64"),
        ("bf16", "bf16"),
        ("f16", "f32"),
        ("i32", "i32"),
        ("i8", "i32"),
        ("ui8", "i32"),
    ],
)
def test_other_types(build, element, result):
    weight = Input("700 21", element, weight=True)
    results = {
        "matrices": product("mk,kn->mn", element, result),
        "weights": dot("mk,kn->mn", Input("m 700", element), weight, result),
    }
    build(results).check(SIZES)


def test_padding_does_not_meet_infinities(build):
    def sparse(rng, shape):
        return rng.choice([1, 2, np.inf], shape, p=[0.5, 0.49, 0.01])

    x, y = Input("m k", fill=sparse), Input("k n", fill=sparse)
    weight = Input("37 19", fill=between(1, 3), weight=True)
    results = {
        "matrices": dot("mk,kn->mn", x, y),
        "weights": dot("mk,kn->mn", Input("m 37", fill=sparse), weight),
    }
    build(results).check(SIZES)


def test_long_contractions_stay_accurate(build):
    x, y = (Input(shape, fill=lambda _, shape: np.full(shape, 0.3)) for shape in ("m k", "k n"))
    build({"product": dot("mk,kn->mn", x, y)}).check(cases("m n k", (2, 3, 1_000_003)), close(1e-4))


def test_encoder_layer(build):
    def weight(shape):
        return Input(shape, fill=lambda rng, shape: normal(rng, shape) / 6, weight=True)

    def dense(x, size):
        return dot("btk,kn->btn", x, weight(f"{x.shape[2]} {size}")) + weight(f"{size}")

    x = Input("b t 48", fill=normal)
    b, t, _ = x.shape
    query, key, value = (reshape(dense(x, 48), [b, t, 4, 12]) for _ in range(3))
    scores = dot("bqhd,bkhd->bhqk", query, key) * 0.3
    scores = scores + broadcast(Input("b t"), scores.shape, [0, 3])
    mixed = dot("bhqk,bhkd->bqhd", softmax(scores, 3), transpose(value, [0, 2, 1, 3]))
    x = layer_norm(x + dense(reshape(mixed, [b, t, 48]), 48), weight("48"), weight("48"))
    y = layer_norm(x + dense(gelu(dense(x, 100)), 48), weight("48"), weight("48"))
    build({"output": y}).check(grid(b=[0, 1, 3], t=[0, 1, 7, 16, 45, 130]), close(2e-5))


def test_epilogue_of_no_columns(build):
    """The mask of its one panel is known when compiling."""
    y = Input("8 1 0")
    build({"sum": dot("bmk,bkn->bmn", Input("8 1 1"), y) + y}).check([{}])
