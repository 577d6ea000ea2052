"""Compiles a PyTorch function once with the ATen lowering, and compares it with eager PyTorch."""

import ml_dtypes
import numpy as np
import torch
from torch._dynamo.source import ConstantSource
from torch._subclasses.fake_tensor import FakeTensorMode
from torch.fx.experimental.proxy_tensor import make_fx
from torch.fx.experimental.symbolic_shapes import DimDynamic, ShapeEnv, StatelessSymbolicContext
from torch.utils._pytree import tree_leaves

import disc
from disc.torch._lowering import decompositions, lower, why_unsupported


def trace(function, inputs, others):
    """The ATen graph of `function`, in which an extent is symbolic if it differs in `others`."""
    mode = FakeTensorMode(shape_env=ShapeEnv(), allow_non_fake_inputs=True)

    def fake(position, x):
        varies = [any(o[position].shape[d] != n for o in others) for d, n in enumerate(x.shape)]
        sizes = [DimDynamic.DUCK if each else DimDynamic.STATIC for each in varies]
        context = StatelessSymbolicContext(dynamic_sizes=sizes)
        return mode.from_tensor(x, source=ConstantSource(f"x{position}"), symbolic_context=context)

    fakes = [fake(position, x) for position, x in enumerate(inputs)]
    with mode:
        module = make_fx(
            lambda *xs: tree_leaves(function(*xs)), decompositions(), tracing_mode="symbolic"
        )(*fakes)
    module.graph.eliminate_dead_code()
    return module


def refusals(module):
    reasons = {str(node.target): why_unsupported(node) for node in module.graph.nodes}
    return {target: reason for target, reason in reasons.items() if reason}


def to_array(x):
    x = x.detach().contiguous()
    if x.dtype == torch.bfloat16:
        return x.view(torch.int16).numpy().view(ml_dtypes.bfloat16)
    return x.numpy()


def to_tensor(array):
    if array.dtype == ml_dtypes.bfloat16:
        return torch.from_numpy(array.view(np.int16)).view(torch.bfloat16)
    return torch.from_numpy(array)


class Compiled:
    def __init__(self, module, **options):
        refused = refusals(module)
        assert not refused, refused
        self.program = lower(module, **options)
        self.model = disc.compile(self.program.text)

    def __call__(self, *inputs):
        results = self.model(*(to_array(self.argument(a, inputs)) for a in self.program.arguments))
        results = [to_tensor(result) for result in tree_leaves(results)]
        return [self.output(output, inputs, results) for output in self.program.outputs]

    def argument(self, argument, inputs):
        if argument.placeholder is None:
            return argument.constant
        x = inputs[argument.placeholder]
        if argument.number_type:
            return torch.tensor(x, dtype=argument.number_type)
        return x.permute(argument.permutation) if argument.permutation else x

    def output(self, output, inputs, results):
        if output.kind in ("constant", "input"):
            return inputs[output.index] if output.kind == "input" else output.constant
        result = results[output.index]
        if output.kind == "number":
            return result.item()
        return result.permute(output.permutation) if output.permutation else result


def check(function, make_inputs, sizes, **tolerances):
    """Traces at the first of `sizes`, and compares at each. Gives what it compiled."""
    torch.manual_seed(0)
    cases = [make_inputs(*size) for size in sizes]
    compiled = Compiled(trace(function, cases[0], cases[1:]))
    for size, inputs in zip(sizes, cases, strict=True):
        pairs = zip(compiled(*inputs), tree_leaves(function(*inputs)), strict=True)
        for position, (actual, expected) in enumerate(pairs):
            torch.testing.assert_close(
                actual,
                expected,
                equal_nan=True,
                msg=lambda text: f"output {position} at {size}: {text}",  # noqa: B023
                **tolerances,
            )
    return compiled
