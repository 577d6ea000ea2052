"""Turns a partition into one function, which calls DISC's models and PyTorch's ops in turn."""

import operator
from collections.abc import Callable, Collection, Sequence
from typing import Any

import torch
from torch import fx

from disc.torch._lowering import Argument, Output, lower
from disc.torch._models import load_model
from disc.torch._partition import Partition, Segment


def stitch(
    module: fx.GraphModule, partition: Partition, frozen: Collection[fx.Node]
) -> Callable[..., Any]:
    """Compiles the segments. The inputs in `frozen` become their weights."""
    return _Stitcher(module, partition, frozen).run()


class _Stitcher:
    def __init__(
        self, module: fx.GraphModule, partition: Partition, frozen: Collection[fx.Node]
    ) -> None:
        self.module = module
        self.partition = partition
        self.frozen = frozen
        self.graph = fx.Graph()
        self.inputs = module.graph.find_nodes(op="placeholder")
        self.values = {node: self.graph.node_copy(node) for node in self.inputs}

    def run(self) -> Callable[..., Any]:
        for step in self.partition.steps:
            if isinstance(step, Segment):
                self.call_segment(step)
            else:
                self.value(step)
        self.graph.node_copy(self.module.graph.output_node(), self.value)
        function: Callable[..., Any] = fx.GraphModule(self.module, self.graph).forward
        return function

    def value(self, node: fx.Node) -> fx.Node:
        if node not in self.values:
            self.values[node] = self.graph.node_copy(node, self.value)
        return self.values[node]

    def call_segment(self, segment: Segment) -> None:
        results = self.partition.results(segment)
        module, inputs = self.extract(segment, results)
        weights = [index for index, node in enumerate(inputs) if node in self.frozen]
        program = lower(module, weights, follow_strides=True)
        arguments = [
            self.argument(each, inputs[each.placeholder])
            for each in program.arguments
            if each.placeholder is not None
        ]
        call = self.graph.call_function(load_model(program), tuple(arguments))
        for node, output in zip(results, program.outputs, strict=True):
            self.values[node] = self.result(output, call)

    def extract(
        self, segment: Segment, results: Sequence[fx.Node]
    ) -> tuple[fx.GraphModule, list[fx.Node]]:
        """Gives a segment as a graph of its own, and the nodes that its inputs stand for."""
        graph = fx.Graph()
        copies: dict[fx.Node, fx.Node] = {}
        inputs: list[fx.Node] = []

        def copy(node: fx.Node) -> fx.Node:
            if node in copies:
                return copies[node]
            if node in self.partition.free:
                copies[node] = graph.node_copy(node, copy)
            else:
                copies[node] = graph.placeholder(node.name)
                copies[node].meta = node.meta
                inputs.append(node)
            return copies[node]

        # An extent such as `a*b` does not tell `a`. The program takes only the sizes it lacks.
        for node in self.inputs:
            if isinstance(node.meta.get("val"), torch.SymInt):
                copy(node)
        for node in segment.nodes:
            copies[node] = graph.node_copy(node, copy)
        graph.output([copies[node] for node in results])
        return fx.GraphModule(self.module, graph), inputs

    def argument(self, argument: Argument, node: fx.Node) -> fx.Node:
        value = self.value(node)
        if argument.number_type is not None:
            return self.graph.call_function(
                torch.full, ((), value), {"dtype": argument.number_type, "device": "cpu"}
            )
        # A weight is known by its identity, so it is permuted only when it is bound.
        if argument.permutation and node not in self.frozen:
            return self.graph.call_method("permute", (value, argument.permutation))
        return value

    def result(self, output: Output, call: fx.Node) -> Any:
        if output.kind == "constant":
            return output.constant
        value = self.graph.call_function(operator.getitem, (call, output.index))
        if output.kind == "number":
            return self.graph.call_method("item", (value,))
        if output.permutation:
            return self.graph.call_function(_permute_in_place, (value, output.permutation))
        return value


def _permute_in_place(tensor: torch.Tensor, order: Sequence[int]) -> torch.Tensor:
    """`permute` would make a view, which autograd forbids the caller to change."""
    shape, strides = tensor.shape, tensor.stride()
    return tensor.as_strided_([shape[dim] for dim in order], [strides[dim] for dim in order])
