"""`reduce_window` and `select_and_scatter`."""

import numpy as np
import pytest

from .hlo import Input, between, compare, elementwise, iota, select
from .ops import REDUCERS
from .program import cases
from .text import check, counted, i32, ramp
from .windows import Slide, reduce_window, select_and_scatter

WHOLE = Slide()
IMAGES = cases("n h w", (0, 4, 4), (1, 0, 3), (1, 1, 1), (2, 2, 9), (3, 7, 5), (2, 13, 70))


def pool(name, x, init, slides):
    return reduce_window(
        lambda a, b: [elementwise(name, None, a, b)],
        lambda a, b: [REDUCERS[name](a, b)],
        [x],
        [init],
        slides,
    )[0]


def test_pooling(build):
    padded, plain = Slide(3, 2, 1, 1), Slide(2, 2)
    results = {
        "channels last": pool(
            "maximum", Input("n h w 12"), -np.inf, [WHOLE, padded, padded, WHOLE]
        ),
        "channels first": pool("minimum", Input("n h w"), np.inf, [WHOLE, padded, padded]),
        "average": pool("add", Input("n h w") * 2, 0, [WHOLE, plain, plain]) / 4,
        "rank 0": pool("add", Input(""), 3, []),
    }
    build(results).check(IMAGES)


def test_the_init_counts_once_and_padding_never(build):
    slides = [Slide(2, 1, 3, -1, base=2), Slide(4, 3, -1, 5, base=3, dilation=2)]
    x = Input("h w")
    results = {
        "with an identity": pool("add", x, 100, slides),
        "without": reduce_window(
            lambda a, b: [a + b + 1], lambda a, b: [a + b + 1], [x], [100], slides
        )[0],
    }
    build(results).check(IMAGES)


def test_large_windows(build):
    x = Input("n h w")
    results = {
        "sliding": pool("add", x, 1, [WHOLE, Slide(5, 1, 2, 2), Slide(31, 1, 20, 9)]),
        "blocks": pool("add", x, 1, [WHOLE, Slide(3, 2), Slide(20, 20, 1, 12)]),
        "global": pool("maximum", x, 0, [WHOLE, Slide(x.shape[1] + 1, high=1), Slide(x.shape[2])]),
    }
    build(results).check([sizes for sizes in IMAGES if sizes["w"]])


def test_narrow_floats_are_summed_in_f32(build):
    """In bf16 the sum of each column would be rounded, and the columns cancel."""
    x = Input("h w", "bf16")
    program = build({"sum": pool("add", x, 0, [Slide(4), Slide(4)])})
    values = np.zeros((5, 5), x.dtype)
    values[0, :2], values[1, 0] = (1024, -1024), 1
    program.check_values({x: values})


def test_windows_known_only_at_run_time(build):
    x = Input("h w")
    third = x.shape[1] // 3 + 1
    amounts = [Input("", "i32", between(1, 3)) for _ in range(6)]
    results = {
        "from extents": pool("add", x, 0, [Slide(2, low=x.shape[0]), Slide(third, third)]),
        "from data": pool("maximum", x, -2, [WHOLE, Slide(*amounts)]),
    }
    build(results).check(IMAGES * 2)


@pytest.mark.parametrize("size", [3, 150])
def test_several_inputs_stay_in_order(build, size):
    """Of equal maxima the first wins, so the reducer is associative but not commutative."""
    x = Input("n w")

    def body(a, i, b, j):
        return [select(compare("GE", a, b), *pair) for pair in ((a, b), (i, j))]

    def combine(a, i, b, j):
        return [np.where(a >= b, a, b), np.where(a >= b, i, j)]

    slides = [WHOLE, Slide(size, 2, size - 2, 1)]
    value, index = reduce_window(body, combine, [x, iota(x.shape, 1)], [-3, -1], slides)
    build({"value": value, "index": index}).check(IMAGES)


def pool_gradient(x, slides, init=0, summed=None):
    """The source is the sum of each window of `summed`, or else of the indices in a row."""
    source = pool("add", summed or iota(x.shape, x.rank - 1, x.element), 0, slides)
    return select_and_scatter(
        lambda a, b: compare("GE", a, b), np.greater_equal, x, source, init, slides
    )


def test_select_and_scatter(build):
    """With NaNs, what `>=` selects depends on the order of the scan."""

    def with_nans(rng, shape):
        return rng.choice([np.nan, 0, 1, 2, 3], shape)

    padded = Slide(3, 2, 1, 1)
    results = {
        "overlapping": pool_gradient(Input("n h w 9"), [WHOLE, padded, padded, WHOLE]),
        "disjoint": pool_gradient(Input("n h w"), [WHOLE, Slide(2, 2), Slide(2, 3)], init=5),
        "only padding": pool_gradient(Input("h w"), [Slide(2, 1, 3, -1), Slide(1, 1, -1, 2)]),
        "large": pool_gradient(Input("h w", fill=with_nans), [Slide(5, 2, 2, 2), Slide(40, 7, 39)]),
    }
    build(results).check(IMAGES)


@pytest.mark.parametrize("element", ["i1", "i4", "ui64", "f8E5M2", "bf16", "f64", "complex<f32>"])
def test_element_types(build, element):
    def fill(rng, shape):
        values = rng.integers(0, 2, shape)
        return values + 1j * rng.integers(0, 2, shape) if "complex" in element else values

    x, slides = Input("h w", element, fill), [WHOLE, Slide(2, 1, 1, 0)]
    results = {
        "product": pool("multiply", x, 1, slides),
        "gradient": pool_gradient(x, slides, summed=x),
    }
    build(results).check(IMAGES)


def test_loop_state_that_grows_or_reads_its_neighbours(compile_main):
    """The sums may not be computed in place, though they replace their operand."""
    body = """
      %ones = stablehlo.constant dense<1.0> : tensor<2x1x1xf32>
      %twice = stablehlo.convolution(%a, %ones) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f],
          window = {pad = [[1, 1]], lhs_dilate = [2]}
          {batch_group_count = 1, feature_group_count = 1} : (!t, tensor<2x1x1xf32>) -> !t
      %init = stablehlo.constant dense<0.0> : !f
      %sums = "stablehlo.reduce_window"(%b, %init) <{
        window_dimensions = array<i64: 2>, padding = dense<[[1, 0]]> : tensor<1x2xi64>
      }> ({
      ^bb0(%p: !f, %q: !f):
        %sum = stablehlo.add %p, %q : !f
        stablehlo.return %sum : !f
      }) : (!v, !f) -> !v
      stablehlo.return %next, %twice, %sums"""
    loop = counted("%n", [("%a = %x", "!t"), ("%b = %y", "!v")], body)
    texts = "(%n: !i, %x: !t, %y: !v) -> (!t, !v)", loop + "return %r#1, %r#2 : !t, !v"
    model = compile_main(*(text.replace("!t", "tensor<1x?x1xf32>") for text in texts))
    x, y = ramp(1, 3, 1), ramp(70)
    for count in [0, 1, 4]:
        sums = y
        for _ in range(count):
            sums = sums + np.pad(sums[:-1], (1, 0))
        check(model(i32(count), x, y), np.repeat(x, 2**count, 1), sums)
