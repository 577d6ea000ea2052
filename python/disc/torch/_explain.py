"""Tells what DISC would compile of a model, and what it would leave to PyTorch."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import torch
from torch import fx

from disc._native import Error
from disc.torch._lowering import decompositions, source_of
from disc.torch._partition import Partition, Segment
from disc.torch._trace import Function, Kind, trace


@dataclass(frozen=True)
class LeftOut:
    """An op that PyTorch runs. Its source is "file:line", if tracing recorded one."""

    op: str
    reason: str
    source: str | None

    def __str__(self) -> str:
        return f"{self.op}{f' at {self.source}' if self.source else ''}: {self.reason}"


@dataclass(frozen=True)
class Graph:
    """One graph from PyTorch, whose compiled ops make up `models` programs."""

    kind: Kind
    compiled_ops: int
    models: int
    left_out: list[LeftOut]

    def __str__(self) -> str:
        head = (
            f"{self.kind} graph: {_count(self.compiled_ops, 'op')} in "
            f"{_count(self.models, 'model')}, {len(self.left_out)} left to PyTorch"
        )
        return "\n".join([head, *_list(self.left_out)])


@dataclass(frozen=True)
class Explanation:
    """The graphs of one call, and Dynamo's reason for each break between them. Print it."""

    graphs: list[Graph]
    breaks: list[str]

    @property
    def left_out(self) -> list[LeftOut]:
        return [each for graph in self.graphs for each in graph.left_out]

    def __str__(self) -> str:
        lines = [*map(str, self.graphs), *(f"graph break: {each}" for each in self.breaks)]
        return "\n".join(lines) or "Dynamo found no graph"


def explain(model: Any, /, *args: Any, **kwargs: Any) -> Explanation:
    """Lists the ops that would run in PyTorch, and why. It compiles nothing.

    `model` is an `ExportedProgram`, or else is called once on the arguments, with dynamic shapes.
    """
    if isinstance(model, torch.export.ExportedProgram):
        graph = model.run_decompositions(decompositions()).graph
        return Explanation([_describe(Partition(graph), "inference")], [])
    explanation = Explanation([], [])

    def record_graph(graph: fx.GraphModule, kind: Kind) -> Function:
        explanation.graphs.append(_describe(Partition(graph.graph), kind))
        function: Function = graph.forward
        return function

    def record_frame(module: fx.GraphModule, examples: Sequence[Any]) -> Function:
        cause = module.compile_subgraph_reason
        if cause.graph_break:
            place = "".join(f" at {each.filename}:{each.lineno}" for each in cause.user_stack[-1:])
            explanation.breaks.append(cause.reason.splitlines()[0] + place)
        with torch._functorch.config.patch(force_non_lazy_backward_lowering=True):
            return trace(module, examples, record_graph)

    # Isolated, so that it uses up none of the traces that Dynamo allows for the real compilation.
    torch.compile(model, backend=record_frame, dynamic=True, isolate_recompiles=True)(
        *args, **kwargs
    )
    return explanation


def refuse_left_out(partition: Partition) -> None:
    if left_out := _find_left_out(partition):
        raise Error("\n".join(["these ops cannot be compiled:", *_list(left_out)]))


def _describe(partition: Partition, kind: Kind) -> Graph:
    sizes = [len(step.nodes) for step in partition.steps if isinstance(step, Segment)]
    return Graph(kind, sum(sizes), len(sizes), _find_left_out(partition))


def _find_left_out(partition: Partition) -> list[LeftOut]:
    return [
        LeftOut(str(node.target), reason, (source := source_of(node)) and ":".join(source))
        for node, reason in partition.left_out.items()
    ]


def _list(left_out: Sequence[LeftOut]) -> list[str]:
    counts = Counter(left_out).items()
    return [f"  {each}{f' ({count} times)' if count > 1 else ''}" for each, count in counts]


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"
