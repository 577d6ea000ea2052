"""Decides which ops of a functional ATen graph are compiled together, and which PyTorch runs."""

import operator
from collections.abc import Iterator
from dataclasses import dataclass, field

import torch
from torch import fx
from torch._prims_common import is_non_overlapping_and_dense_or_false
from torch.fx.experimental.symbolic_shapes import statically_known_true
from torch.utils._pytree import tree_leaves

from disc.torch._lowering import why_unsupported

aten = torch.ops.aten

_UPDATES = (aten.copy.default, aten.slice_scatter.default, aten.select_scatter.default)


@dataclass(eq=False)
class Segment:
    """Ops that become one model."""

    nodes: list[fx.Node] = field(default_factory=list)


class Partition:
    """A graph as steps, each of them a segment or one node for PyTorch.

    A free node, such as a view or arithmetic on sizes, is in no step. It is repeated wherever it is
    used: in a segment it fuses, and outside it aliases its base exactly as it would in eager mode.
    """

    def __init__(self, graph: fx.Graph) -> None:
        self.steps: list[Segment | fx.Node] = []
        self.left_out: dict[fx.Node, str] = {}
        self.free: set[fx.Node] = set()
        self._owners: dict[fx.Node, Segment] = {}
        self._open = Segment()
        self._needs_open: set[fx.Node] = set()
        for node in graph.nodes:
            if node.op not in ("placeholder", "output"):
                self._place(node)
        self._close()

    def results(self, segment: Segment) -> list[fx.Node]:
        """The values of `segment` that are needed outside it."""
        return [
            node
            for node in segment.nodes
            if any(self._owners.get(user) is not segment for user in self._users(node))
        ]

    def _users(self, node: fx.Node) -> Iterator[fx.Node]:
        pending, seen = [node], set()
        while pending:
            for user in pending.pop().users:
                if user not in self.free:
                    yield user
                elif user not in seen:
                    seen.add(user)
                    pending.append(user)

    def _place(self, node: fx.Node) -> None:
        needs_open = not self._needs_open.isdisjoint(node.all_input_nodes)
        if node.target is operator.getitem and node.args[0] not in self.free:
            self._add(node, self._owners.get(node.args[0]))
        elif _is_free(node):
            self.free.add(node)
            if needs_open:
                self._needs_open.add(node)
        elif not _touches_tensors(node) and (not needs_open or why_unsupported(node)):
            self._run_in_pytorch(node, needs_open)
        elif reason := _why_left_out(node):
            self.left_out[node] = reason
            self._run_in_pytorch(node, needs_open)
        else:
            self._add(node, self._open)

    def _add(self, node: fx.Node, segment: Segment | None) -> None:
        if segment is None:
            self.steps.append(node)
            return
        segment.nodes.append(node)
        self._owners[node] = segment
        if segment is self._open:
            self._needs_open.add(node)

    def _run_in_pytorch(self, node: fx.Node, needs_open: bool) -> None:
        # An op that needs nothing of the open segment goes before it, and so does not split it.
        # PyTorch's ops keep their order among themselves, which random ones rely on.
        if needs_open or _mutates(node):
            self._close()
        self.steps.append(node)

    def _close(self) -> None:
        if self._open.nodes:
            self.steps.append(self._open)
        self._open = Segment()
        self._needs_open.clear()


def _tensors(node: fx.Node) -> list[torch.Tensor]:
    return [each for each in tree_leaves(node.meta.get("val")) if isinstance(each, torch.Tensor)]


def _touches_tensors(node: fx.Node) -> bool:
    return any(_tensors(each) for each in [node, *node.all_input_nodes])


def _mutates(node: fx.Node) -> bool:
    """AOTAutograd leaves a few such ops, as where a backward function changes a buffer."""
    return isinstance(node.target, torch._ops.OpOverload) and node.target._schema.is_mutable


def _is_free(node: fx.Node) -> bool:
    if node.op == "get_attr" or node.target is operator.getitem:
        return True
    costs_nothing = (
        getattr(node.target, "is_view", False)
        or node.target in (aten.sym_size.int, aten.empty.memory_format)
        or not (_touches_tensors(node) or node.is_impure())
    )
    return costs_nothing and not _why_left_out(node)


def _why_left_out(node: fx.Node) -> str | None:
    for each in [node, *node.all_input_nodes]:
        for tensor in _tensors(each):
            if not tensor.is_cpu:
                return f"it has a tensor on {tensor.device}, and only those on the CPU are compiled"
    if node.target in _UPDATES and _reads_memory(node.graph) and not _is_dense(node.meta["val"]):
        return "its result has gaps in memory, which as_strided may see"
    return why_unsupported(node)


def _reads_memory(graph: fx.Graph) -> bool:
    ops = (aten.as_strided.default, aten.as_strided_scatter.default)
    return any(graph.find_nodes(op="call_function", target=op, sort=False) for op in ops)


def _is_dense(tensor: torch.Tensor) -> bool:
    starts_at_zero = statically_known_true(tensor.storage_offset() == 0)
    return bool(starts_at_zero and is_non_overlapping_and_dense_or_false(tensor))
