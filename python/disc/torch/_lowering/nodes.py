"""Lowers one node of a graph, by its rule."""

import operator
import re
from collections.abc import Callable
from typing import Any

import torch
from torch.fx.node import map_arg
from torch.utils._pytree import tree_leaves

from disc.torch._lowering.builder import (
    ELEMENT_TYPES,
    Builder,
    Size,
    Type,
    UnsupportedError,
    Value,
    quote,
)
from disc.torch._lowering.rules import RULES
from disc.torch._lowering.sizes import evaluate, expression_of

NUMBERS = (torch.SymInt, torch.SymFloat, torch.SymBool, int, float)


def traced(node: Any) -> Any:
    """The fake tensor, number or sequence of them that tracing found for a node."""
    if node.op == "get_attr" and "val" not in node.meta:
        return operator.attrgetter(node.target)(node.graph.owning_module)
    return node.meta.get("val")


def describe(example: Any) -> Any:
    """Turns the tensors of a traced value into `Type`s, and its numbers into expressions."""
    if isinstance(example, list | tuple):
        return [describe(item) for item in example]
    if not isinstance(example, torch.Tensor):
        return expression_of(example)
    if example.dtype not in ELEMENT_TYPES:
        raise UnsupportedError(f"it has a tensor of {example.dtype}")
    if example.layout != torch.strided or example.is_nested:
        raise UnsupportedError("it has a sparse or nested tensor")
    return Type(example.dtype, tuple(map(expression_of, example.shape)))


def lower_node(b: Builder, node: Any, value_of: Callable[[Any], Any]) -> Any:
    """Gives the node's `Value`, expression, or list of them."""
    example = traced(node)
    rule = RULES.get(str(node.target))
    if rule is None:
        if node.target is operator.getitem:
            return value_of(node.args[0])[node.args[1]]
        if _is_size_arithmetic(node):
            return expression_of(example)
        raise UnsupportedError(_why_no_rule(node.target))
    if "val" not in node.meta and node.target._schema.returns:
        raise UnsupportedError("tracing did not record its result")
    _check_devices(node)
    b.location = _location(node)
    out = describe(example)
    return _conform(rule(b, out, *map_arg(_arguments(node), value_of)), out)


def _is_size_arithmetic(node: Any) -> bool:
    """Whether the node's number follows from the symbols that exist before it."""
    if not isinstance(traced(node), NUMBERS) or node.meta.get("unbacked_bindings"):
        return False
    reads_tensor = not all(isinstance(traced(each), NUMBERS) for each in node.all_input_nodes)
    if isinstance(node.target, torch._ops.OpOverload):
        return str(node.target).startswith(("aten.sym_size", "aten.sym_numel"))
    return not reads_tensor


def _why_no_rule(target: Any) -> str:
    if torch.Tag.nondeterministic_seeded in getattr(target, "tags", ()):
        return "it draws from PyTorch's random generator"
    if torch.Tag.dynamic_output_shape in getattr(target, "tags", ()):
        return "the shape of its result depends on data"
    return "it has no lowering"


def _check_devices(node: Any) -> None:
    operands = tree_leaves([traced(each) for each in node.all_input_nodes])
    # PyTorch lets a scalar on the CPU join tensors anywhere.
    tensors = [x for x in operands if isinstance(x, torch.Tensor) and (x.dim() or not x.is_cpu)]
    tensors += [x for x in tree_leaves(traced(node)) if isinstance(x, torch.Tensor)]
    if len({tensor.device for tensor in tensors}) > 1:
        raise UnsupportedError("it moves data between devices")


def _arguments(node: Any) -> list[Any]:
    omitted = node.target._schema.arguments[len(node.args) :]
    return [*node.args, *(node.kwargs.get(each.name, each.default_value) for each in omitted)]


def _conform(result: Any, out: Any) -> Any:
    if isinstance(out, list):
        return [_conform(*pair) for pair in zip(result, out, strict=True)]
    if not isinstance(out, Type):
        return out
    result = result.to(out.dtype)
    # A rule may spell an extent otherwise than PyTorch, or not know that it is fixed.
    if str(result.type) != str(out):
        return result.reshape(out.shape)
    return Value(result.builder, result.name, out)


def source_of(node: Any) -> tuple[str, str] | None:
    """The file and the line that a node comes from, if tracing recorded them."""
    frames = re.findall(r'File "(.*)", line (\d+)', node.meta.get("stack_trace") or "")
    ours = [frame for frame in frames if "/torch/nn/" not in frame[0]] or frames
    return ours[-1] if ours else None


def _location(node: Any) -> str:
    name, source = quote(node.name), source_of(node)
    return f"{name}({quote(source[0])}:{source[1]}:0)" if source else name


def _evaluate_with_any_symbols(b: Builder, expression: Size) -> Value:
    if expression.is_Symbol:
        return b.declare(Type(torch.int64 if expression.is_integer else torch.float64))
    return evaluate(b, expression)


def why_unsupported(node: Any) -> str | None:
    """Says why `lower` would refuse a node, by trying its rule. None means that it would not."""
    if node.op in ("placeholder", "get_attr", "output"):
        return None
    if node.op != "call_function":
        return "it is not a call of an ATen op"
    if node.target is operator.getitem:
        source = node.args[0]
        return why_unsupported(source) if source.op == "call_function" else "it indexes an input"
    b = Builder(_evaluate_with_any_symbols)

    def stand_in(described: Any) -> Any:
        if isinstance(described, list):
            return [stand_in(item) for item in described]
        if isinstance(described, Type):
            b.sizes(described.shape)
            return b.declare(described)
        if hasattr(described, "free_symbols"):
            b.symbolic(described)
        return described

    try:
        lower_node(b, node, lambda operand: stand_in(describe(traced(operand))))
        stand_in(describe(traced(node)))
    except UnsupportedError as error:
        return str(error)
    return None
