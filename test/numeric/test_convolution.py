"""Convolutions. The inputs are small integers, so the results are exact in any order."""

import numpy as np
import pytest

import disc

from .hlo import Input, between, maximum
from .program import cases, equal
from .windows import Slide, convolution

SAME = Slide(low=1, high=1)
IMAGES = cases("n h w", (0, 4, 4), (1, 0, 3), (1, 1, 1), (2, 2, 9), (3, 7, 5), (2, 13, 35))


def test_layer_with_weights(build):
    x, w = Input("n h w 70"), Input("3 3 70 20", weight=True)
    y = convolution("b01f,01io->b01f", x, w, [SAME, SAME])
    build({"layer": maximum(y + Input("20", weight=True), 0)}).check(IMAGES)


def test_layouts_and_windows(build):
    slides = [Slide(stride=2, low=2, high=-1, dilation=2), Slide(stride=3, low=-1, high=4, base=2)]
    results = {
        "channels first": convolution(
            "bf01,oi01->bf01", Input("n 3 h w"), Input("9 3 2 3"), slides, flips=[1]
        ),
        "mixed": convolution("1fb0,i0o1->f10b", Input("w 3 n h"), Input("3 2 5 3"), slides),
        "planes": convolution(
            "bf01,oi01->bf01", Input("n 3 h w"), Input("7 3 1 1"), [SAME, Slide(stride=2)]
        ),
        "pointwise": convolution(
            "b01f,01io->b01f", Input("n h w 5"), Input("1 1 5 1"), [Slide(), Slide(stride=2)]
        ),
    }
    build(results).check(IMAGES)


def test_any_number_of_spatial_dimensions(build):
    results = {
        "none": convolution("bf,oi->fb", Input("n h"), Input("w h"), []),
        "three": convolution(
            "b012f,012io->b012f", Input("n 3 h w 2"), Input("2 2 2 2 3"), [Slide(), SAME, Slide()]
        ),
    }
    build(results).check(IMAGES)


def test_groups(build):
    results = {
        "features": convolution(
            "b0f,0io->b0f", Input("n w 6"), Input("3 2 15"), [SAME], features=3
        ),
        "batches": convolution("b0f,0io->bf0", Input("6 w n"), Input("2 n 4"), [SAME], batches=2),
    }
    build(results).check(IMAGES)


def test_depthwise(build):
    strided = Slide(stride=2, low=2, high=2)
    results = {
        "channels last": convolution(
            "b01f,01io->b01f", Input("n h w 12"), Input("3 3 1 12"), [SAME, SAME], features=12
        ),
        "channels first": convolution(
            "bf01,oi01->bf01", Input("n 2 h w"), Input("2 1 3 5"), [SAME, strided], features=2
        ),
        "kernel gradient": convolution(
            "f01b,i01o->01bf", Input("n h w 4"), Input("n h w 4"), [SAME, SAME], batches=4
        ),
    }
    build(results).check(IMAGES)


def test_gradients(build):
    """The kernel of a weight gradient is as large as the image, and its features are the batch."""
    holes = Slide(low=2, high=1, base=2)
    results = {
        "of the kernel": convolution(
            "f01b,i01o->01bf", Input("n h w 12"), Input("n h w 20"), [SAME, SAME]
        ),
        "of the input": convolution(
            "b01f,01oi->b01f", Input("n h w 4"), Input("3 3 5 4"), [holes, holes], flips=[0, 1]
        ),
    }
    build(results).check(IMAGES)


def test_transposed(build):
    """The dilation divides the kernel's size, leaves a remainder, or is larger than it."""
    x = Input("n 3 h w")
    slides = [Slide(low=2, high=2, base=2), Slide(low=-1, high=x.shape[3] // 2, base=3)]
    results = {
        "channels first": convolution("bf01,oi01->bf01", x, Input("5 3 4 2"), slides),
        "padding from an extent": convolution(
            "b0f,0io->b0f",
            Input("n w 2"),
            Input("7 2 9", weight=True),
            [Slide(low=x.shape[2], high=3, base=4)],
        ),
    }
    build(results).check(IMAGES)


def test_padding_known_only_at_run_time(build):
    x, amount = Input("n w 3"), Input("", "i32", between(-1, 3))
    width = x.shape[1]
    from_extents = Slide(stride=2, low=width + (width // 2) * -2, high=width // 4)
    results = {
        "from extents": convolution("b0f,0io->b0f", x, Input("3 3 4"), [from_extents]),
        "from data": convolution(
            "b0f,0io->b0f", x, Input("2 3 4"), [Slide(low=amount, high=amount * -1)]
        ),
    }
    build(results).check(IMAGES)


def test_padding_is_a_zero_that_is_multiplied(build):
    x, w = Input("1 n 1"), Input("2 1 1")
    program = build({"y": convolution("b0f,0io->b0f", x, w, [SAME])})
    kernel = np.array([np.inf, 1], "f").reshape(2, 1, 1)
    program.check_values({x: np.ones((1, 3, 1), "f"), w: kernel}, equal)


@pytest.mark.parametrize(
    ("element", "result"),
    [
        ("i8", "i32"),
        ("ui4", "ui4"),
        ("i1", "i1"),
        ("bf16", "f32"),
        ("f8E4M3FN", "f16"),
        ("f64", "f64"),
        ("complex<f32>", "complex<f32>"),
    ],
)
def test_element_types(build, element, result):
    def fill(rng, shape):
        if "complex" in element:
            return rng.integers(-4, 5, shape) + 1j * rng.integers(-4, 5, shape)
        return between(*{"i8": (-128, 127), "i1": (0, 1)}.get(element, (0, 7)))(rng, shape)

    x = Input("n w 3", element, fill)
    dense, depthwise = (Input(shape, element, fill, weight=True) for shape in ("2 3 4", "2 1 3"))
    results = {
        "dense": convolution("b0f,0io->b0f", x, dense, [SAME], element=result),
        "depthwise": convolution("b0f,0io->b0f", x, depthwise, [SAME], features=3, element=result),
    }
    build(results).check(IMAGES)


def test_groups_that_do_not_divide_the_features(build):
    x, w = Input("n f"), Input("i o")
    program = build({"y": convolution("bf,io->bf", x, w, [], features=3)})
    with pytest.raises(disc.Error, match="features as its 3 equal groups hold, but got 7 and 6"):
        program.run({x: np.ones((1, 7), "f"), w: np.ones((2, 3), "f")})
