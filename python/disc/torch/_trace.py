"""Takes a graph from Dynamo through AOTAutograd, to the functional ATen graphs that DISC lowers."""

from collections.abc import Callable, Sequence
from typing import Any, Literal, TypeAlias

import torch
from torch import fx
from torch._dynamo.backends.common import aot_autograd
from torch._functorch.aot_autograd import make_boxed_func
from torch._functorch.partitioners import min_cut_rematerialization_partition

from disc.torch._lowering import decompositions

Kind: TypeAlias = Literal["inference", "forward", "backward"]
Function: TypeAlias = Callable[..., Any]


def trace(
    module: fx.GraphModule,
    examples: Sequence[Any],
    compile_graph: Callable[[fx.GraphModule, Kind], Function],
) -> Function:
    """Gives a function that does what `module` does, by those that `compile_graph` makes."""

    def compiler(kind: Kind) -> Function:
        return lambda graph, _: make_boxed_func(compile_graph(graph, kind))

    function: Function = aot_autograd(
        inference_compiler=compiler("inference"),
        fw_compiler=compiler("forward"),
        bw_compiler=compiler("backward"),
        partition_fn=min_cut_rematerialization_partition,
        decompositions=decompositions() | {torch.ops.aten.native_dropout.default: _dropout},
    )(module, examples)
    return function


def _dropout(x: torch.Tensor, probability: float, train: bool | None) -> Any:
    """Draws the mask that eager mode would, without reading `x`, so that the rest can fuse."""
    if train is False or not x.is_cpu or not 0 < probability < 1:
        return NotImplemented
    keep = 1 - probability
    mask = torch.ops.aten.bernoulli.p(torch.empty(x.shape, dtype=torch.bool, device="cpu"), keep)
    return x * mask * (1 / keep), mask
