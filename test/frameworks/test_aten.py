"""The lowering of ATen ops. A test compiles many ops once, and runs them at several shapes."""

import math

import pytest
import torch
import torch.nn.functional as F  # noqa: N812
from aten_support import Compiled, check, refusals, trace
from torch import randint, randn

import disc
from disc.torch._lowering import Output, UnsupportedError, lower

SPECIAL = [0.0, -0.0, 1.0, -1.0, 0.5, -2.5, 8.0, math.inf, -math.inf, math.nan]


def awkward(*shape):
    """Random numbers, of which half are zeros, ties, infinities and NaNs."""
    special = torch.tensor(SPECIAL)[randint(len(SPECIAL), shape)]
    return torch.where(randn(shape) > 0, special, randn(shape) * 2)


def with_gradients(function):
    """Also gives the gradient of each float input, under a weighting that tells elements apart."""

    def differentiated(*inputs):
        inputs = [x.detach().requires_grad_(x.is_floating_point()) for x in inputs]
        outputs = function(*inputs)
        weights = [(y.detach() + 1).cos() for y in outputs]
        wanted = [x for x in inputs if x.requires_grad]
        return [y.detach() for y in outputs], torch.autograd.grad(outputs, wanted, weights)

    return differentiated


def test_float_functions():
    unary = """abs acos acosh asin asinh atan atanh ceil cos cosh erf erfc exp exp2 expm1 floor log
        log10 log1p log2 neg reciprocal relu round rsqrt sigmoid sign sin sinh sqrt tan tanh trunc
        isnan isinf signbit logical_not frac nan_to_num"""
    binary = """add sub mul div atan2 maximum minimum fmax fmod remainder floor_divide pow copysign
        hypot eq ne lt le gt ge logical_and logical_or logical_xor"""

    def function(x, y, z):
        return (
            [getattr(torch, name)(x) for name in unary.split()],
            [getattr(torch, name)(x, y) for name in binary.split()],
            [x**exponent for exponent in (0, 2, 3, 0.5, -0.5, -1, 1.5)],
            [2**x, 3 - x, x.add(y, alpha=2), x.div(y, rounding_mode="trunc"), x.clamp(-1, 2)],
            [x.clamp(min=y), torch.where(x > 0, x, 1.5), x.round(decimals=1), x.log2().floor()],
            [F.gelu(z), F.gelu(z, approximate="tanh"), F.silu(z), F.elu(z), F.leaky_relu(z)],
            [F.softplus(z), F.hardtanh(z), F.hardswish(z), z.lgamma(), (z / 9).erfinv()],
            [(z.abs() + 2).digamma(), torch.bucketize(z, torch.arange(3.0))],
        )

    check(function, lambda n: (awkward(n), awkward(n), randn(n)), [[700], [1]])


def test_integers_and_promotion():
    def function(i, j, small, flag, half, scalar):
        return (
            [i // j, i % j, i.fmod(j), i.div(j, rounding_mode="trunc"), i / j, i // -3, i % -3],
            [i & j, i | 5, i ^ j, ~i, i << 2, i >> 1, i.abs(), i.sign(), i**2, i.sqrt()],
            [small + 200, small - i, small // 7, small >> 1, -small, small > 0.5, small.abs()],
            [small.clamp(-1, 5), small.clamp(max=300), j.clamp(max=2**40), half.half() - 1e5],
            [flag + flag, flag * flag, ~flag, flag + 1, flag * 2.5, flag & (i > 0), flag > (i > 0)],
            [half * 0.1234, half + scalar, half * i, half.float() + half, half == 0.1, half.exp()],
            [i + scalar, scalar * 2, i < 0.5, i.clamp(-0.5, 2), (i * 9.7).to(torch.uint8)],
            [half.to(torch.float16), half.bool(), half.long(), half.view(torch.int16), i.double()],
            [i * i.shape[0], i / i.shape[0] ** 0.5, torch.full_like(half, i.shape[0] / 3)],
        )

    def inputs(n):
        i, j = randint(-20, 20, (n,)), randint(1, 5, (n,), dtype=torch.int32)
        small, half = randint(256, (n,), dtype=torch.uint8), randn(n).bfloat16()
        return i, j * (randint(2, (n,)) * 2 - 1), small, randn(n) > 0, half, randn(()).double()

    check(function, inputs, [[200], [3]])


def test_movement_and_creation():
    @torch.func.functionalize
    def function(x, y):
        b, n, _ = x.shape
        z = x.clone()
        z[:, 1::2] = 1
        z[-1] = y
        z[:, 1:3, 0] += 2
        return (
            [x[:, 1:], x[:, -2:], x[:, ::2], x[:, : n // 2], x[-1], x[:, n - 2], x[..., 9:], z],
            [x.flatten(), x.view(b * n, 2, 2).transpose(0, 2), y.expand(b, 2, n, 4), x[:, :, None]],
            [torch.cat([x, torch.empty(0), y[None].long()]), x.split([1, 3], -1), x.flip(0, -1)],
            [F.pad(x, (1, -1, 0, n), value=2), F.pad(x, (2, 1), mode="reflect"), y.repeat(b, 1, 2)],
            [x.roll(1, 1), x.tril(1), (y @ y.T).diagonal(1), x.unfold(1, 3, 2), torch.eye(n)],
            [torch.arange(1, n, 2), torch.arange(n) * 0.5, x.new_ones(n, b), x[:, :0].sum(1)],
            [y + torch.tensor([1.0, 2, 3, 4]), torch.stack([y, y * 2], 1), torch.linspace(0, 1, 3)],
        )

    check(function, lambda b, n: (randn(b, n, 4), randn(n, 4)), [(3, 7), (2, 10)])


def test_reductions():
    def function(x, odd, i):
        return (
            [x.sum(), x.mean((0, -1), keepdim=True), x.prod(1), x.var(1), x.std(correction=0)],
            [odd.amax(1), odd.min(), odd.max(1), odd.argmin(0), odd.argmax(), x.norm(dim=1)],
            [i.sum(1), (i > 0).any(1), (i > 0).all(), (i > 0).sum(), x.half().sum(0), i.min(1)],
            [odd.softmax(1), x.log_softmax(0), x.logsumexp(1), x.sum().softmax(0)],
            [x.cumsum(1), i.cumsum(0), x.cumprod(1), x.topk(2).values, x.topk(2, 0, False)],
            [odd.sort(stable=True), odd.sort(dim=0, descending=True, stable=True)],
        )

    def inputs(m, n):
        return randn(m, n), awkward(m, n), randint(-3, 3, (m, n), dtype=torch.int32)

    check(function, inputs, [(3, 7), (5, 40)])


def test_indexing():
    @torch.func.functionalize
    def function(x, rows, along):
        some, n = along[:2], x.shape[1]
        masked = x.clone()
        masked[x > 0] = 3
        return (
            [x[rows], x[:, rows - n], x[rows, rows], x[:, None, None][rows, :, :, rows[:, None]]],
            [x.index_select(1, rows), F.embedding(along, x.T), x.gather(1, some), masked],
            [x.scatter(1, along, 2.0), x.scatter_add(1, some, x), x.index_add(1, rows, x[:, rows])],
            [x.scatter_reduce(1, along, x, how, include_self=False) for how in ("amax", "mean")],
            [x.index_put((rows,), x[0], accumulate=True), x.masked_scatter(x > 0, x * 2)],
            [
                x.diagonal_scatter(x.diagonal(1) * 2, 1),
                x.diagonal_scatter(-x.diagonal(1, 1, 0), 1, 1, 0),
            ],
            [x.index_copy(0, rows[:1], x[:1]), F.cross_entropy(x, along[:, 0])],
            [F.interpolate(x[None, None], scale_factor=2, mode=m) for m in ("nearest", "bilinear")],
        )

    def inputs(m, n, k):
        return randn(m, n), randint(m, (k,)), randint(n, (m, 2))

    check(function, inputs, [(3, 7, 5), (6, 9, 4)])


def test_counted_indices_are_checked_without_a_kernel():
    def function(x, table):
        return table[torch.arange(x.shape[0])]

    compiled = check(function, lambda n: (randn(n), randn(6, 2)), [[3], [6]])
    assert len(compiled.model.kernels) == 1
    with pytest.raises(disc.Error, match="out of range for a dimension of size 6"):
        compiled(randn(7), randn(6, 2))


def test_bad_data_is_an_error():
    def function(x, wrapped, unwrapped, written, divisor):
        return x[wrapped], F.embedding(unwrapped, x), x.index_put((written,), x[0]), 7 // divisor

    good = [torch.tensor([1, 2])] * 4
    compiled = check(function, lambda n: (randn(n, 2), *(x.clone() for x in good)), [[5], [3]])
    for position, value in [(0, 4), (0, -5), (1, -1), (1, 2**40), (2, 4), (3, 0)]:
        inputs = [torch.tensor([1, value]) if i == position else x for i, x in enumerate(good)]
        with pytest.raises(disc.Error, match="size 4" if value else "divided by zero"):
            compiled(randn(4, 2), *inputs)


def test_convolutions():
    def function(x, w, bias, grouped):
        return [
            F.conv2d(x, w, bias, stride=2, padding=1),
            F.conv2d(x, grouped, padding=(0, 2), dilation=(1, 2), groups=2),
            F.conv_transpose1d(x[:, :, 0], grouped[..., 0], None, 2, 1, 1, groups=2),
        ]

    def inputs(b, h, w):
        return randn(b, 4, h, w), randn(6, 4, 3, 3) / 6, randn(6), randn(4, 2, 3, 2) / 4

    check(with_gradients(function), inputs, [(3, 9, 8), (2, 6, 11)], atol=2e-4, rtol=1e-4)


def test_pooling():
    def function(x):
        return [
            F.max_pool2d(x.relu(), 3, 2, 1),
            F.max_pool2d(x, 2, dilation=2, ceil_mode=True),
            F.avg_pool2d(x, 2),
            F.avg_pool2d(x, 3, 2, 1, ceil_mode=True, count_include_pad=False),
            F.adaptive_avg_pool2d(x, (3, 2)),
            F.adaptive_max_pool2d(x, 1),
            F.pad(x, (2, 1, 0, 3), mode="replicate"),
        ]

    check(with_gradients(function), lambda h, w: [randn(2, 3, h, w)], [(9, 8), (12, 7)])


def test_attention_and_normalization():
    def function(q, k, v, weight, mask):
        attend = F.scaled_dot_product_attention
        return [
            attend(q, k, v, mask, enable_gqa=True),
            attend(q, q * 2, q + 1, is_causal=True, scale=0.3),
            F.layer_norm(q, (8,), weight, weight * 2),
            F.batch_norm(q, None, None, weight[:4], training=True),
            F.embedding(mask.long(), weight.view(2, 4), padding_idx=0),
        ]

    def inputs(b, m, n):
        mask = randn(b, 1, m, n) > 0
        mask[0, 0, 0] = False
        return randn(b, 4, m, 8), randn(b, 2, n, 8), randn(b, 2, n, 8), randn(8), mask

    check(with_gradients(function), inputs, [(3, 5, 7), (2, 9, 6)], atol=1e-4, rtol=1e-4)


def test_a_transformer_layer_fuses():
    def layer(x, mask, square, wide, bias):
        b, n, _ = x.shape
        q, k, v = (F.linear(x, w, bias).view(b, n, 2, 8).transpose(1, 2) for w in square[:3])
        mixed = F.scaled_dot_product_attention(q, k, v, mask[:, None, None])
        x = F.layer_norm(x + F.linear(mixed.transpose(1, 2).flatten(2), square[3]), (16,), bias)
        return x, F.gelu(F.linear(x, wide))

    def inputs(b, n):
        return randn(b, n, 16), randn(b, n) > 0, randn(4, 16, 16) / 4, randn(24, 16), randn(16)

    kernels = check(layer, inputs, [(3, 5), (2, 30)], atol=1e-4, rtol=1e-4).model.kernels
    kinds = [name.split("_")[0] for name in kernels]
    assert kinds.count("attention") == 1
    assert kinds.count("row") == 1


def test_the_signature():
    def function(unused, x, same, weight):
        return (x + same).T * weight, x, x.shape[0] * 2, None

    def inputs(n):
        return randn(2), randn(3, n).T, randn(n, 3), randn(3, 1)

    graph = trace(function, inputs(5), [inputs(4)])
    program = lower(graph, [3], follow_strides=True)
    arguments = [(each.placeholder, each.permutation) for each in program.arguments]
    assert arguments == [(3, None), (1, (1, 0)), (2, None)]
    assert program.weight_count == 1
    assert program.outputs[1:] == [Output("input", 1), Output("number", 1), Output("constant")]

    compiled, given = Compiled(graph, follow_strides=True), inputs(7)
    torch.testing.assert_close(compiled(*given)[:3], list(function(*given)[:3]))
    with pytest.raises(disc.Error, match="is 6, but the other inputs make it 7"):
        compiled(*given[:2], randn(6, 3), given[3])


@pytest.mark.parametrize(
    ("function", "reason"),
    [
        (lambda x: x + torch.rand_like(x), "random generator"),
        (lambda x: x.bernoulli(), "random generator"),
        (lambda x: x[x > 0], "depends on data"),
        (lambda x: x.to(torch.complex64), "torch.complex64"),
        (lambda x: x.view(torch.int8), "differ in width"),
        (lambda x: x.to("meta"), "between devices"),
        (lambda x: x.cummax(0), "no lowering"),
    ],
)
def test_refusals_say_why(function, reason):
    graph = trace(function, [randn(4)], [[randn(5)]])
    assert reason in next(iter(refusals(graph).values()))
    with pytest.raises(UnsupportedError, match=reason):
        lower(graph)


def test_scalars_and_empty_tensors():
    def function(s, i, empty, none, x):
        return (
            [s.sum(0), s.max(0), s.argmax(), s.cumsum(0), s.sort(), s.topk(1), s.flip(0), s.var()],
            [s.gather(0, i), s.index_select(0, i), s.scatter(0, i, s * 2), s.repeat(2), x[i, i]],
            [
                empty.sum(0),
                empty.mean(0),
                empty.prod(),
                empty.any(),
                empty.softmax(1),
                empty.sort(),
            ],
            [empty.T @ empty, empty.cumsum(0), F.pad(empty, (0, 0, 1, 1)), empty.amax(1), x[none]],
            [x.index_add(0, none, empty), F.embedding(none, x), x[5:2], x[-9:9:4], x.diagonal(7)],
        )

    def inputs():
        index = torch.zeros(0, dtype=torch.int64)
        return randn(()), torch.tensor(0), randn(0, 3), index, randn(2, 3)

    with pytest.warns(UserWarning, match="degrees of freedom"):
        check(function, inputs, [()])


@pytest.mark.parametrize("dtype", [torch.bfloat16, torch.float64])
def test_other_floats(dtype):
    def function(x, w):
        return (
            [F.linear(x, w, w[0]), F.conv2d(x, w.view(4, 2, 2, 4))],
            [F.scaled_dot_product_attention(x, x, x), F.layer_norm(x, (8,), w[0]), x.sort().values],
            [
                F.max_pool2d(x, 2),
                x.softmax(-1),
                x.mean(2),
                x.cumsum(2),
                x.log2(),
                x // 0.3,
                x % w[0],
            ],
        )

    def inputs(n):
        return randn(2, 2, n, 8).to(dtype), randn(8, 8).to(dtype)

    tolerance = 4 * torch.finfo(dtype).eps
    check(function, inputs, [[3], [5]], atol=4 * tolerance, rtol=tolerance)


@pytest.mark.parametrize("is_given", [True, False])
def test_an_extent_that_is_an_expression(is_given):
    """A part of a graph gets a tensor of 2n + 1 elements, and needs n."""
    whole = trace(lambda x: torch.cat([x, x, x[:1]]), [randn(4)], [[randn(5)]]).graph
    first, joined = next(iter(whole.nodes)).meta["val"], whole.output_node().args[0][0].meta["val"]
    part = torch.fx.Graph()
    x = part.placeholder("x")
    x.meta["val"] = joined
    if is_given:
        part.placeholder("n").meta["val"] = first.shape[0]
    made = part.call_function(torch.ops.aten.empty.memory_format, ([-1],))
    made.meta["val"] = first
    part.output([made, part.call_function(torch.ops.aten.alias.default, (x,))])
    part.output_node().args[0][1].meta["val"] = joined
    compiled = Compiled(torch.fx.GraphModule({}, part))
    assert compiled(randn(13), 6)[0].shape == (6,)
    with pytest.raises(disc.Error, match="is 14, but the other inputs make it 13"):
        compiled(randn(14), 6)


def test_a_size_from_data():
    def function(x, count):
        n = count.item()
        torch._check(n >= 0)
        torch._check(n <= x.shape[0])
        return x[:n] * n, torch.ones(n, 2).sum(0), x.narrow(0, 0, n).softmax(0)

    check(function, lambda n, count: (randn(n), torch.tensor(count)), [(5, 3), (9, 0), (7, 7)])
