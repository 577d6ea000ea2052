"""Chains whose code doubles with each step, unless fusion stores a value now and then."""

from .hlo import Input, reshape
from .ops import pad, transpose


def test_stencil_steps(build):
    x = Input("100", "i32")
    for _ in range(20):
        x = pad(x * 2, 0, [1], [-1]) + pad(x * 3, 0, [-1], [1])
    build({"result": x}).check([{}])


def test_shuffles(build):
    x = Input("6 10")
    for _ in range(20):
        x = reshape(transpose(x, [1, 0]), [6, 10])
    build({"result": x}).check([{}])
