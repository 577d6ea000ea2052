"""The backend of `torch.compile`."""

import copy
import gc
import weakref

import pytest
import torch
from torch import nn
from torch.testing import assert_close

import disc
import disc.torch


@pytest.fixture(autouse=True)
def _start_afresh():
    torch.compiler.reset()
    torch.manual_seed(0)


@pytest.fixture
def models(monkeypatch):
    """Each model that DISC compiles."""
    made = []
    compile_model = disc.compile

    def record(*args, **kwargs):
        made.append(compile_model(*args, **kwargs))
        return made[-1]

    monkeypatch.setattr(disc, "compile", record)
    return made


def compile(function, **options):
    options = {"fallback": False} | options
    return torch.compile(function, backend="disc", dynamic=True, options=options)


@torch.library.custom_op("disc_test::halve", mutates_args=())
def halve(x: torch.Tensor) -> torch.Tensor:
    return x / 2


halve.register_fake(torch.empty_like)
halve.register_autograd(lambda _, gradient: halve(gradient))


class Transformer(nn.Module):
    def __init__(self, words=11, width=16):
        super().__init__()
        self.embed = nn.Embedding(words, width)
        self.block = nn.TransformerEncoderLayer(
            width, 2, 24, dropout=0.0, activation="gelu", batch_first=True, norm_first=True
        )
        self.head = nn.Linear(width, words)

    def forward(self, tokens, labels):
        logits = self.head(self.block(self.embed(tokens)))
        return nn.functional.cross_entropy(logits.flatten(0, 1), labels.flatten())


def test_training_follows_the_eager_loss_curve(models):
    batches = [torch.randint(11, (3 + step % 3, 7 + step % 7)) for step in range(20)]

    def train(model):
        optimizer = torch.optim.SGD(model.parameters(), lr=0.1, momentum=0.9)
        losses = []
        for tokens in batches:
            optimizer.zero_grad()
            loss = model(tokens, (tokens + 1) % 11)
            loss.backward()
            optimizer.step()
            losses.append(loss.item())
        return losses

    model = Transformer()
    expected = train(copy.deepcopy(model))
    assert train(compile(model)) == pytest.approx(expected, rel=1e-4)
    assert expected[-1] < expected[0] / 4
    assert len(models) == 2


def test_sizes_and_numbers_are_arguments_and_results(models):
    def function(x, count, scale):
        return x * scale + count + torch.arange(count).sum(), x.shape[0] * count

    compiled = compile(function)
    for arguments in [(torch.randn(3), 4, 0.5), (torch.randn(8), 2, -1.25)]:
        assert_close(compiled(*arguments), function(*arguments))
    assert len(models) == 1


@pytest.mark.parametrize(
    "arrange",
    [
        lambda x: x.permute(3, 1, 0, 2),
        lambda x: x.contiguous(memory_format=torch.channels_last),
        lambda x: x[1:, :, ::2],
        lambda x: x[:1].expand(6, -1, -1, -1),
    ],
    ids=["permuted", "channels last", "sliced", "expanded"],
)
def test_strides_are_those_of_eager(arrange):
    x = arrange(torch.randn(3, 4, 5, 7))
    assert_close(compile(lambda x: x * 2 + 1)(x), x * 2 + 1, check_stride=True)


def test_a_graph_without_inputs():
    def function():
        return torch.arange(5).to(torch.bfloat16) * 2

    assert_close(compile(function)(), function())


def test_autocast_to_bf16():
    model, x = nn.Linear(5, 3), torch.randn(4, 5)
    with torch.autocast("cpu", torch.bfloat16), torch.no_grad():
        assert_close(compile(model, freeze=True)(x), model(x))


def test_outputs_alias_as_in_eager():
    def function(x):
        y = x + 1
        return y, y[1:].t(), x[:, 1], y.clone()

    x = torch.zeros(3, 4)
    y, view, column, clone = compile(function)(x)
    y.add_(1)
    column.add_(5)
    assert_close(view, torch.full((4, 2), 2.0))
    assert_close(clone, torch.ones(3, 4))
    assert x.sum() == 15


def test_inputs_and_buffers_are_mutated():
    def function(norm, x):
        x[:, 0] += 1
        return norm(x)

    eager, traced = nn.BatchNorm1d(4), nn.BatchNorm1d(4)
    a = torch.randn(6, 4)
    b = a.clone()
    assert_close(compile(function)(traced, b), function(eager, a))
    assert_close(b, a)
    assert_close(traced.state_dict(), eager.state_dict())


def test_gradients_may_be_none_and_a_permuted_result_may_be_mutated():
    def gradients(wrap):
        x = torch.arange(6.0).view(2, 3).t().requires_grad_()
        constant, unused = torch.ones(3, 2), torch.ones(2, requires_grad=True)
        y = wrap(lambda x, c, u: x * x * c + u.detach())(x, constant, unused)
        y.mul_(3).sum().backward()
        return x.grad, constant.grad, unused.grad

    assert_close(gradients(compile), gradients(lambda function: function))


def with_an_unsupported_op(x):
    return halve(x.exp().t()).sin() + x.sum()


def test_an_unsupported_op_runs_in_pytorch_between_compiled_ones(models):
    compiled = compile(with_an_unsupported_op, fallback=True)
    for shape in [(2, 3), (5, 4)]:
        x = torch.randn(shape)
        assert_close(compiled(x), with_an_unsupported_op(x), check_stride=True)
    assert len(models) == 2


def test_fallback_can_be_forbidden():
    with pytest.raises(Exception, match=r"disc_test\.halve"):
        compile(with_an_unsupported_op)(torch.randn(2, 3))


def test_a_size_that_depends_on_data():
    def function(x):
        return torch.nonzero(x > 0).flatten().repeat(2) * 3

    compiled = torch.compile(function, backend="disc", dynamic=True, fullgraph=True)
    for x in [torch.randn(9), -torch.ones(4)]:
        assert_close(compiled(x), function(x))


def test_dropout_draws_the_eager_mask_and_does_not_split_the_graph(models):
    def function(x):
        return nn.functional.dropout(x.tanh(), 0.25).sin()

    def results(function):
        torch.manual_seed(1)
        x = torch.randn(7, 300, requires_grad=True)
        y = function(x) + function(x) * 2
        return y, torch.autograd.grad(y.sum(), x)

    assert_close(results(compile(function, fallback=True)), results(function))
    assert len(models) == 2


def test_a_branch_on_data_runs_in_pytorch():
    def function(x):
        return torch.cond(x.sum() > 0, torch.sin, torch.cos, (x * 2,)) + 1

    compiled = compile(function, fallback=True)
    for x in [torch.ones(3), -torch.ones(5)]:
        assert_close(compiled(x), function(x))


def test_a_backward_function_changes_a_buffer_after_it_is_read():
    class Counted(torch.autograd.Function):
        @staticmethod
        def forward(context, x, count):
            context.save_for_backward(count)
            return x * 2

        @staticmethod
        def backward(context, gradient):
            (count,) = context.saved_tensors
            scaled = gradient * count
            count.copy_(gradient)
            return scaled, None

    x, count = torch.ones(3, requires_grad=True), torch.full((3,), 5.0)
    compile(lambda x, count: Counted.apply(x, count), fallback=True)(x, count).sum().backward()
    assert x.grad.tolist() == [5] * 3
    assert count.tolist() == [1] * 3


def test_explain_names_the_op_its_line_and_its_pass(models):
    explanation = disc.explain(with_an_unsupported_op, torch.randn(2, 3, requires_grad=True))
    assert [graph.kind for graph in explanation.graphs] == ["forward", "backward"]
    assert [each.op for each in explanation.left_out] == ["disc_test.halve.default"] * 2
    line = with_an_unsupported_op.__code__.co_firstlineno + 1
    assert explanation.left_out[0].source == f"{__file__}:{line}"
    assert explanation.left_out[0].reason in str(explanation)
    assert not models


def test_explain_shows_a_graph_break():
    def function(x):
        y = x + 1
        torch._dynamo.graph_break()
        return y * 2

    explanation = disc.explain(function, torch.ones(3))
    assert len(explanation.graphs) == 2
    assert not explanation.left_out
    assert "graph_break" in str(explanation)


@torch.no_grad()
def test_a_changed_weight_changes_the_result(models):
    model, x = nn.Linear(5, 3), torch.randn(4, 5)
    compiled = compile(model)
    compiled(x)
    model.weight.data.mul_(2)
    assert_close(compiled(x), model(x))
    model.bias = nn.Parameter(torch.randn(3))
    assert_close(compiled(x), model(x))
    assert len(models) == 1


@torch.no_grad()
def test_frozen_weights_are_bound_once_for_each_module(models):
    first, second, x = nn.Linear(5, 3), nn.Linear(5, 3), torch.randn(4, 5)
    compiled = compile(lambda model, x: model(x), freeze=True)
    for model in [first, second, first]:
        assert_close(compiled(model, x), model(x))
    assert [len(model.weights) for model in models] == [2, 2]

    first.load_state_dict(second.state_dict())
    assert_close(compiled(first, x), second(x))
    # PyTorch does not record this change, so it shows that the weights are not read again.
    first.weight.data.zero_()
    assert_close(compiled(first, x), second(x))

    weight = weakref.ref(second.weight)
    del second
    gc.collect()
    assert weight() is None


@torch.no_grad()
def test_a_buffer_that_the_graph_updates_is_not_frozen():
    eager, traced = nn.BatchNorm1d(4), nn.BatchNorm1d(4)
    compiled = compile(traced, freeze=True)
    for x in torch.randn(3, 6, 4):
        assert_close(compiled(x), eager(x))
    assert_close(traced.state_dict(), eager.state_dict())


def test_the_thread_count_is_that_of_pytorch(models):
    threads = torch.get_num_threads()
    try:
        torch.set_num_threads(1)
        compile(lambda x: x * 2 + 1)(torch.ones(3))
    finally:
        torch.set_num_threads(threads)
    assert [model.threads for model in models] == [1]


def test_an_unknown_option_is_named():
    with pytest.raises(Exception, match="unknown option 'freezing'"):
        compile(lambda x: x + 1, freezing=True)(torch.ones(3))
