"""Random bits, which are those of XLA, and the distributions of `rng`."""

import math

import numpy as np
import pytest

from .hlo import ALL_TYPES
from .text import check, counted, i32

U32, U64 = np.uint32, np.uint64


def halves(x):
    x = np.atleast_1d(np.asarray(x, U64))
    return x.astype(U32), (x >> U64(32)).astype(U32)


def threefry(key, x, y):
    keys = [*key, key[0] ^ key[1] ^ U32(0x1BD11BDA)]
    x, y = x + keys[0], y + keys[1]
    for step in range(1, 6):
        for rotation in (13, 15, 26, 6) if step % 2 else (17, 29, 16, 24):
            x = x + y
            y = x ^ (y << rotation | y >> (32 - rotation))
        x, y = x + keys[step % 3], y + keys[(step + 1) % 3] + U32(step)
    return x, y


def threefry_bits(state, shape, width):
    """Gives the next state, and words of 32 or 64 bits."""
    blocks = list(shape)
    if is_paired := width < 64 and shape:
        axis = next((i for i, n in enumerate(shape) if n % 2 == 0), np.argmax(shape))
        blocks[axis] = (shape[axis] + 1) // 2
    count = math.prod(blocks)
    words = threefry(halves(state[0]), *halves(state[1] + np.arange(count, dtype=U64)))
    state = state + np.array([0, count], U64)
    if not is_paired:
        return state, (np.stack(words, -1).view(U64) if width == 64 else words[0]).reshape(shape)
    pairs = np.stack([word.reshape(blocks) for word in words], axis + 1)
    blocks[axis] *= 2
    return state, pairs.reshape(blocks).take(range(shape[axis]), axis)


def philox_bits(state, shape, width):
    size = math.prod(shape)
    count = -(-size // (2 if width == 64 else 4))
    first = int(state[1]) + (int(state[2 % len(state)]) << 64)
    counters = [(first + i) % 2**128 for i in range(count + 1)]
    x = [np.array([n >> shift & 0xFFFFFFFF for n in counters], U32) for shift in (0, 32, 64, 96)]
    key = halves(state[0])
    for _ in range(10):
        p, q = halves(x[0] * U64(0xD2511F53)), halves(x[2] * U64(0xCD9E8D57))
        x = [q[1] ^ x[1] ^ key[0], q[0], p[1] ^ x[3] ^ key[1], p[0]]
        key = key[0] + U32(0x9E3779B9), key[1] + U32(0xBB67AE85)
    words = np.stack(x, -1).view(U64 if width == 64 else U32).ravel()
    state = np.array([state[0], *reversed(divmod(counters[-1], 2**64))][: len(state)], U64)
    return state, words[:size].reshape(shape)


def test_known_answers(compile_main):
    """The first is the example in the specification, and the second is what XLA gives."""
    model = compile_main(
        "(%s: tensor<2xui64>) -> (tensor<2xui64>, tensor<2x2xui64>, tensor<3xui32>)",
        """%a:2 = stablehlo.rng_bit_generator %s, algorithm = THREE_FRY
               : (tensor<2xui64>) -> (tensor<2xui64>, tensor<2x2xui64>)
           %b:2 = stablehlo.rng_bit_generator %s, algorithm = DEFAULT
               : (tensor<2xui64>) -> (tensor<2xui64>, tensor<3xui32>)
           return %a#0, %a#1, %b#1 : tensor<2xui64>, tensor<2x2xui64>, tensor<3xui32>""",
    )
    state, bits, _ = model(np.array([1, 2], U64))
    assert state.tolist() == [1, 6]
    assert bits.tolist() == [
        [9236835810183407956, 16087790271692313299],
        [18212823393184779219, 2658481902456610144],
    ]
    assert model(np.array([5, 7], U64))[2].tobytes().hex() == "f151a874a85ba3c4a70a8082"


@pytest.mark.parametrize(
    ("algorithm", "words", "element", "width"),
    [
        ("THREE_FRY", 2, "ui32", 32),
        ("THREE_FRY", 2, "i64", 64),
        ("THREE_FRY", 2, "ui4", 4),
        ("PHILOX", 3, "f32", 32),
        ("PHILOX", 3, "ui64", 64),
        ("PHILOX", 2, "i8", 8),
    ],
)
def test_bits_at_any_shape(compile_main, algorithm, words, element, width):
    state, result = f"tensor<{words}xui64>", f"tensor<?x?x?x{element}>"
    model = compile_main(
        f"(%s: {state}, %shape: tensor<3xi32>) -> ({state}, {result})",
        f"""%r:2 = stablehlo.custom_call @stablehlo.dynamic_rng_bit_generator(%s, %shape)
                {{rng_algorithm = #stablehlo<rng_algorithm {algorithm}>}}
                : ({state}, tensor<3xi32>) -> ({state}, {result})
            return %r#0, %r#1 : {state}, {result}""",
    )
    reference = threefry_bits if algorithm == "THREE_FRY" else philox_bits
    # The counter carries from one word into the next.
    start = np.array([0x0123456789ABCDEF, 2**64 - 3, 7][:words], U64)
    for shape in [(1, 1, 1), (3, 0, 2), (3, 5, 5), (3, 4, 6), (2, 3, 7), (1, 3, 67), (7, 1, 18)]:
        actual_state, actual = model(start, i32(shape))
        expected_state, expected = reference(start, shape, width)
        unsigned = f"u{actual.itemsize}"
        mask = (1 << width) - 1
        check(
            (actual_state, actual.view(unsigned) & mask),
            expected_state,
            expected.astype(unsigned) & mask,
        )


def test_state_goes_round_a_loop(compile_main):
    state = "tensor<2xui64>"
    body = f"""%b:2 = stablehlo.rng_bit_generator %s, algorithm = THREE_FRY
                   : ({state}) -> ({state}, tensor<ui32>)
               stablehlo.return %next, %b#0, %b#1"""
    model = compile_main(
        f"(%n: !i, %start: {state}, %none: tensor<ui32>) -> ({state}, tensor<ui32>)",
        counted("%n", [("%s = %start", state), ("%x = %none", "tensor<ui32>")], body)
        + f"return %r#1, %r#2 : {state}, tensor<ui32>",
    )
    actual = model(i32(3), np.array([9, 4], U64), np.array(0, U32))
    check(actual, *threefry_bits(np.array([9, 6], U64), (), 32))


def test_threefry_call_of_cuda_exports(compile_main):
    words = "tensor<?xui32>"
    model = compile_main(
        f"(%a: {words}, %b: {words}, %c: {words}, %d: {words}) -> ({words}, {words})",
        f"""%r:2 = stablehlo.custom_call @cu_threefry2x32_ffi(%a, %b, %c, %d)
                : ({words}, {words}, {words}, {words}) -> ({words}, {words})
            return %r#0, %r#1 : {words}, {words}""",
    )
    a, b, c, d = np.random.default_rng(0).integers(0, 2**32, (4, 37), U32)
    check(model(a, b, c, d), *threefry((a, b), c, d))


def draw(element, distribution, name="%x"):
    return f"""{name} = stablehlo.rng %a, %b, %shape, distribution = {distribution}
        : (tensor<{element}>, tensor<{element}>, !s) -> tensor<?x{element}>"""


def sample(compile_main, element, distribution, a, b, count=40_000):
    model = compile_main(
        f"(%a: tensor<{element}>, %b: tensor<{element}>, %shape: !s) -> tensor<?x{element}>",
        f"{draw(element, distribution)} return %x : tensor<?x{element}>",
    )
    a, b = (np.array(x).astype(ALL_TYPES[element]) for x in (a, b))
    assert model(a, b, i32([0])).shape == (0,)
    return model(a, b, i32([count])).astype(float)


@pytest.mark.parametrize("element", ["bf16", "f32", "f64", "i8", "i64"])
def test_uniform(compile_main, element):
    x = sample(compile_main, element, "UNIFORM", -3, 5)
    assert np.all((x >= -3) & (x < 5))
    counts, _ = np.histogram(x, 8, (-3, 5))
    np.testing.assert_allclose(counts, x.size / 8, rtol=0.06)


@pytest.mark.parametrize("element", ["f16", "f32", "f64"])
def test_normal(compile_main, element):
    z = (sample(compile_main, element, "NORMAL", 3, 2) - 3) / 2
    for limit in (-2.5, -1, 0, 1, 2.5):
        assert np.mean(z < limit) == pytest.approx(math.erfc(-limit / 2**0.5) / 2, abs=0.01)


def test_each_op_iteration_and_call_draws_anew(compile_main):
    body = f"""{draw("f64", "UNIFORM", "%z")}
               %longer = stablehlo.concatenate %all, %z, dim = 0 : (!d, !d) -> !d
               stablehlo.return %next, %longer"""
    program = (
        "(%n: !i) -> !d",
        f"""%a = stablehlo.constant dense<0.0> : tensor<f64>
            %b = stablehlo.constant dense<1.0> : tensor<f64>
            %shape = stablehlo.constant dense<5> : !s
            {draw("f64", "UNIFORM")}
            {draw("f64", "UNIFORM", "%y")}
            %both = stablehlo.concatenate %x, %y, dim = 0 : (!d, !d) -> !d
            {counted("%n", [("%all = %both", "!d")], body)}
            return %r#1 : !d""",
    )
    model, other = (
        compile_main(*(part.replace("!d", "tensor<?xf64>") for part in program)) for _ in range(2)
    )
    first, second = model(i32(3)), model(i32(3))
    assert len({*first, *second}) == 2 * 5 * (2 + 3)
    # Each model has a counter of its own, which starts at 0.
    check(other(i32(3)), first)


def test_stochastic_convert(compile_main):
    model = compile_main(
        "(%x: !v, %random: tensor<?xui32>) -> tensor<?xi8>",
        """%y = "mhlo.stochastic_convert"(%x, %random) : (!v, tensor<?xui32>) -> tensor<?xi8>
           return %y : tensor<?xi8>""",
    )
    x = np.array([2.25, 2.25, -2.25, -2.25, 3, 127.5, -1e9, np.nan], np.float32)
    random = np.array([2**30 - 1, 2**30, 0, 2**31, 0, 0, 0, 0], U32)
    check(model(x, random), np.array([3, 2, -3, -2, 3, 127, -128, 0], np.int8))
