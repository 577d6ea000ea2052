"""Lowers a graph, and says how its inputs and outputs meet those of the program."""

import operator
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import torch
from torch._subclasses.fake_tensor import unset_fake_temporarily
from torch.fx.experimental.symbolic_shapes import optimization_hint
from torch.utils._pytree import tree_leaves

from disc.torch._lowering import sizes
from disc.torch._lowering.builder import (
    Builder,
    DType,
    Type,
    UnsupportedError,
    Value,
    declarations,
)
from disc.torch._lowering.nodes import describe, lower_node, traced
from disc.torch._lowering.reductions import write_checks

_MOST_ELEMENTS_AS_TEXT = 64


@dataclass(frozen=True)
class Argument:
    """Where an argument of the program comes from."""

    placeholder: int | None
    """The position of the graph's input, or None for `constant`."""
    constant: Any = None
    """A tensor that the graph holds."""
    number_type: DType = None
    """Set if the input is a Python number, which is passed as a scalar tensor of this type."""
    permutation: tuple[int, ...] | None = None
    """If set, the argument is `input.permute(permutation)`, which was traced as contiguous."""


@dataclass(frozen=True)
class Output:
    """Where an output of the graph comes from."""

    kind: Literal["tensor", "number", "input", "constant"]
    """A result of the program, the `item()` of one, an input of the graph, or `constant`."""
    index: int = 0
    """The position of that result or input."""
    constant: Any = None
    """None or a Python number."""
    permutation: tuple[int, ...] | None = None
    """If set, the output is `result.permute(permutation)`, which has the traced strides."""


@dataclass(frozen=True)
class Program:
    text: str
    arguments: list[Argument]
    weight_count: int
    """How many of the arguments lead as weights: the chosen placeholders, then the constants."""
    outputs: list[Output]
    """One for each output of the graph, flattened."""
    result_count: int


def lower(
    module: Any,
    weights: Sequence[int] = (),
    *,
    follow_strides: bool = False,
    keep_signature: bool = False,
    embedded: Mapping[int, Any] | None = None,
    guards: Mapping[str, Any] | None = None,
) -> Program:
    """Lowers a `GraphModule`, or raises `UnsupportedError`.

    `weights` are positions of placeholders that become the leading arguments. An input is passed
    only if the program needs it, so a SymInt is not if the extent of a tensor gives it. With
    `follow_strides`, tensors that were traced as transposed or channels-last cross in the order of
    their memory. With `keep_signature`, every tensor input but an unused weight is an argument,
    and each output that is not None has a result of its own.

    `embedded` has tensors that the text holds in place of the placeholders at those positions.
    `guards` has SymBools that every call checks, by their messages.
    """
    return _Lowering(module, follow_strides, keep_signature).run(
        weights, embedded or {}, guards or {}
    )


def _memory_order(tensor: Any) -> tuple[int, ...] | None:
    """The dimensions from the outermost in memory, or None if that is their own order."""
    hints = [optimization_hint(stride, fallback=2) for stride in tensor.stride()]
    moved = [dim for dim, size in enumerate(describe(tensor).shape) if size != 1]
    if not all(hints[dim] for dim in moved):
        return None
    ordered = iter(sorted(moved, key=lambda dim: -hints[dim]))
    order = tuple(next(ordered) if dim in moved else dim for dim in range(tensor.dim()))
    return None if list(order) == sorted(order) else order


def _inverse(order: Sequence[int]) -> tuple[int, ...]:
    return tuple(map(order.index, range(len(order))))


def _number_type(number: Any) -> DType:
    if isinstance(number, torch.SymBool | bool):
        return torch.bool
    return torch.float64 if isinstance(number, torch.SymFloat | float) else torch.int64


class _Lowering:
    def __init__(self, module: Any, follow_strides: bool, keep_signature: bool) -> None:
        self.module = module
        self.follow_strides = follow_strides
        self.keep_signature = keep_signature
        self.placeholders = [node for node in module.graph.nodes if node.op == "placeholder"]
        self.b = Builder(sizes.evaluate)
        self.values: dict[Any, Any] = {}
        self.arguments: list[tuple[Argument, Value]] = []
        self.results: list[Value] = []

    def run(
        self, weights: Sequence[int], embedded: Mapping[int, Any], guards: Mapping[str, Any]
    ) -> Program:
        self.receive_inputs(set(weights), embedded)
        for message, holds in guards.items():
            self.b.require(self.b.value(describe(holds), torch.bool), message)
        for node in self.module.graph.nodes:
            if node.op == "get_attr":
                self.values[node] = self.constant(operator.attrgetter(node.target)(self.module))
            elif node.op not in ("placeholder", "output"):
                self.values[node] = self.call(node)
        outputs = [self.send(each) for each in tree_leaves(self.module.graph.output_node().args)]
        write_checks(self.b)
        self.b.ops("func.return", self.results, [])

        leading = {source: rank for rank, source in enumerate([*weights, None])}
        self.arguments.sort(
            key=lambda pair: leading.get(
                pair[0].placeholder, len(leading) + (pair[0].placeholder or 0)
            )
        )
        arguments = [argument for argument, _ in self.arguments]
        weight_count = sum(argument.placeholder in leading for argument in arguments)
        return Program(self.text(), arguments, weight_count, outputs, len(self.results))

    def text(self) -> str:
        arguments = declarations(value for _, value in self.arguments)
        results = ", ".join(str(result.type) for result in self.results)
        main = "\n  ".join([f"func.func @main({arguments}) -> ({results}) {{", *self.b.lines])
        return "\n".join([main, "}", *self.b.functions.values(), ""])

    def call(self, node: Any) -> Any:
        try:
            return lower_node(self.b, node, self.values.__getitem__)
        except UnsupportedError as error:
            raise UnsupportedError(f"cannot lower {node.target}: {error}") from None

    def argument(self, argument: Argument, type: Type) -> Value:
        value = self.b.declare(type)
        self.arguments.append((argument, value))
        return value

    def constant(self, tensor: Any) -> Value:
        type = describe(tensor)
        if not isinstance(type, Type):
            raise UnsupportedError(f"the graph holds a {tensor.__class__.__name__}")
        if tensor.numel() > _MOST_ELEMENTS_AS_TEXT:
            return self.argument(Argument(None, tensor), type)
        return self.embed(tensor)

    def embed(self, tensor: Any) -> Value:
        type = describe(tensor)
        with unset_fake_temporarily():
            if tensor.numel() <= _MOST_ELEMENTS_AS_TEXT or tensor.dtype == torch.bool:
                return self.b.constant(tensor.tolist(), type)
            data = tensor.detach().contiguous().view(-1).view(torch.uint8).numpy().data
        return self.b.op("constant", [], type, value=f'dense<"0x{data.hex()}"> : {type}')

    def receive_inputs(self, weights: set[int], embedded: Mapping[int, Any]) -> None:
        """Declares the arguments, and gives each symbol its value."""
        extents = []
        for position, node in enumerate(self.placeholders):
            example = traced(node)
            if not isinstance(example, torch.Tensor):
                self.values[node] = describe(example)
            elif position in embedded:
                self.values[node] = self.embed(embedded[position]) if node.users else None
            elif self.is_read(node) or (self.keep_signature and position not in weights):
                extents += self.receive_tensor(position, node)
        for extent in extents:
            sizes.require_range(self.b, *extent)
        equations = [(size.node.expr, value, what) for size, value, what in extents]
        given = {expression for expression, _, _ in equations}
        for position, node in enumerate(self.placeholders):
            expression = self.values.get(node)
            if hasattr(expression, "free_symbols") and self.is_needed(expression, given):
                given.add(expression)
                equations.append((expression, self.receive_number(position, node), node.name))
        sizes.bind(self.b, equations)

    def is_read(self, node: Any) -> bool:
        return any(user.op != "output" or self.keep_signature for user in node.users)

    def is_needed(self, number: Any, given: set[Any]) -> bool:
        """Whether a number tells something about the graph's symbols that `given` do not."""
        read = (n for n in self.module.graph.nodes if n.op == "call_function" or self.is_read(n))
        unknown = number.free_symbols - given
        if number in given or not unknown:
            return False
        leaves = (leaf for node in read for leaf in tree_leaves(describe(traced(node))))
        numbers = (n for leaf in leaves for n in (leaf.shape if isinstance(leaf, Type) else [leaf]))
        return any(unknown & getattr(each, "free_symbols", set()) for each in numbers)

    def receive_tensor(self, position: int, node: Any) -> list[tuple[Any, Value, str]]:
        """Gives each dynamic extent of the tensor as (SymInt, value, description)."""
        example = traced(node)
        type = describe(example)
        permutation = _memory_order(example) if self.follow_strides else None
        order = permutation or range(example.dim())
        stored = self.argument(
            Argument(position, permutation=permutation),
            Type(type.dtype, tuple(type.shape[dim] for dim in order)),
        )
        self.values[node] = stored.permute(_inverse(order))
        return [
            (
                example.shape[dim],
                self.b.op("get_dimension_size", [stored], Type(torch.int32), dimension=place).to(
                    torch.int64
                ),
                f"dimension {dim} of {node.name}",
            )
            for place, dim in enumerate(order)
            if not isinstance(type.shape[dim], int)
        ]

    def receive_number(self, position: int, node: Any) -> Value:
        number = traced(node)
        dtype = _number_type(number)
        value = self.argument(Argument(position, number_type=dtype), Type(dtype))
        if dtype == torch.int64:
            sizes.require_range(self.b, number, value, node.name)
        return value

    def send(self, output: Any) -> Output:
        is_node = isinstance(output, torch.fx.Node)
        if is_node and output.op == "placeholder" and not self.keep_signature:
            return Output("input", self.placeholders.index(output))
        value = self.values[output] if is_node else output
        if isinstance(value, Value):
            order = _memory_order(traced(output)) if self.follow_strides else None
            index = self.result(value.permute(order or ()))
            return Output("tensor", index, permutation=order and _inverse(order))
        if value is None or (isinstance(value, int | float) and not self.keep_signature):
            return Output("constant", constant=value)
        dtype = _number_type(traced(output) if is_node else output)
        return Output("number", self.result(self.b.value(value, dtype)))

    def result(self, value: Value) -> int:
        self.results.append(value)
        return len(self.results) - 1
