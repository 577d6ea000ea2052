"""The edges of the schedules that are chosen for few rows, for transposes and for tails."""

import ctypes
import mmap

import numpy as np
import pytest

from .hlo import Input, compare, convert, maximum, select
from .ops import dot, largest, reverse, spread, transpose
from .program import cases, grid, same_bits
from .values import any_bits, copyable

# Both sides of the most rows, of a chunk of columns, and of the greatest depth.
FEW_ROWS = [
    *grid(m=[1, 2, 4, 5], n=[1, 7, 16, 41], k=[0, 1, 8, 21]),
    *cases("m n k", (3, 2100, 9), (2, 9, 16383), (2, 9, 16384)),
]
# Both sides of a square of vectors, and of a block.
BLOCKS = grid(m=[0, 1, 7, 16, 63, 64, 67, 131], n=[0, 1, 7, 16, 63, 64, 67, 131])


@pytest.mark.parametrize(("element", "result"), [("f32", "f32"), ("ui8", "i32")])
def test_few_rows(build, element, result):
    def product(right):
        return dot(
            f"mk,{right}->mn", Input("m k", element), Input(" ".join(right), element), result
        )

    results = {
        "by rows": maximum(product("kn") + Input("n", result), 0),
        "by columns": product("nk") - Input("m n", result),
    }
    build(results).check(FEW_ROWS)


def test_few_rows_known_at_compile_time(build):
    results = {
        "by rows": dot("bmk,bkn->bmn", Input("b 3 k", "f64"), Input("b k 5", "f64")),
        "by columns": dot("bmk,bnk->bmn", Input("b 1 19"), Input("b n 19")),
        "by neither": dot("mk,kn->mn", Input("2 k"), reverse(Input("k n"), [0, 1])),
    }
    build(results).check(grid(b=[0, 3], n=[0, 1, 41], k=[0, 1, 21]))


def test_transposes_keep_every_bit(build):
    def tensor(element):
        return Input("m n", element, lambda rng, shape: copyable(any_bits(rng, shape, element)))

    elements = "i1", "ui8", "bf16", "f32", "i64", "f64"
    build({x: transpose(tensor(x), [1, 0]) for x in elements}).check(BLOCKS, same_bits)


def test_transposes_among_other_ops(build):
    x = Input("m n")
    turned = transpose(x, [1, 0])
    results = {
        "computed operand": transpose(convert(x * 2 + Input("n"), "i8"), [1, 0]),
        "two of them": turned - transpose(Input("m n"), [1, 0]),
        "also read elsewhere": select(compare("LT", turned, 0), reverse(turned, [0]), turned),
        "batched": transpose(Input("m 3 n"), [2, 1, 0]) + Input("m"),
        "static": transpose(Input("67 3"), [1, 0]),
    }
    build(results).check(BLOCKS)


def between_guards(values, *, at_end):
    """A copy that touches one of two pages that cannot be read."""
    page = mmap.PAGESIZE
    size = -(-values.nbytes // page) * page
    memory = np.frombuffer(mmap.mmap(-1, size + 2 * page), np.uint8)
    for guard in (memory[:page], memory[-page:]):
        assert ctypes.CDLL(None).mprotect(ctypes.c_void_p(guard.ctypes.data), page, 0) == 0
    start = page + (size - values.nbytes if at_end else 0)
    copy = memory[start : start + values.nbytes].view(values.dtype).reshape(values.shape)
    copy[...] = values
    return copy


def test_nothing_is_read_outside_an_input(build):
    x, y = Input("m n"), Input("n m")
    scores = dot("mn,kn->mk", x, x)
    program = build(
        {
            "loop": convert(Input("m n", "i8"), "f32") + Input("n"),
            "static tail": Input("m 11") * Input("11"),
            "transpose": transpose(x, [1, 0]),
            "row": x - spread(largest(x, [1]), x, [1]),
            "column": largest(x, [0]),
            "contraction": dot("mn,nk->mk", x, y),
            "attention": dot("mk,kn->mn", scores - spread(largest(scores, [1]), scores, [1]), x),
        }
    )
    for sizes in grid(m=[1, 3, 19], n=[1, 5, 19, 67]):
        for at_end in (False, True):
            samples = {each: each.sample(program.rng, sizes) for each in program.inputs}
            program.check_values({k: between_guards(v, at_end=at_end) for k, v in samples.items()})
