"""Typed values, and the text of the function that computes them."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
import torch

DType: TypeAlias = Any
Size: TypeAlias = Any
"""An int, or a SymPy expression over the graph's symbols."""
Shape: TypeAlias = tuple[Size, ...]
Operand: TypeAlias = Any
"""A `Value`, a Python number, or a SymPy expression."""

ELEMENT_TYPES = {
    torch.bool: "i1",
    torch.uint8: "ui8",
    torch.int8: "i8",
    torch.int16: "i16",
    torch.int32: "i32",
    torch.int64: "i64",
    torch.float16: "f16",
    torch.bfloat16: "bf16",
    torch.float32: "f32",
    torch.float64: "f64",
}

_MOVES = ("broadcast_in_dim", "reshape", "transpose")


class UnsupportedError(Exception):
    """Says why something has no lowering."""


def plain(sizes: Iterable[Size]) -> Shape:
    """Makes an int of each expression that has become a number."""
    return tuple(int(size) if getattr(size, "is_Integer", False) else size for size in sizes)


def is_static(sizes: Iterable[Size]) -> bool:
    return all(isinstance(size, int) for size in plain(sizes))


def array(values: Iterable[int]) -> str:
    """The text of an attribute that lists integers."""
    listed = ", ".join(map(str, values))
    return f"array<i64: {listed}>" if listed else "array<i64>"


def _literal(number: Any, dtype: DType) -> str:
    if dtype == torch.bool:
        return "true" if number else "false"
    if not dtype.is_floating_point:
        limits = torch.iinfo(dtype)
        return str((int(number) - limits.min) % 2**limits.bits + limits.min)
    # Only bits can spell an infinity or a NaN.
    with np.errstate(over="ignore"):
        if dtype != torch.bfloat16:
            bits = np.array(number, f"f{dtype.itemsize}").view(f"u{dtype.itemsize}")
            return f"0x{int(bits):X}"
        single = int(np.array(number, "f4").view("u4"))
    return f"0x{(single + 0x7FFF + (single >> 16 & 1)) >> 16:X}"


@dataclass(frozen=True)
class Type:
    dtype: DType
    shape: Shape = ()

    def __post_init__(self) -> None:
        object.__setattr__(self, "shape", plain(self.shape))

    def __str__(self) -> str:
        extents = "".join(f"{size}x" if isinstance(size, int) else "?x" for size in self.shape)
        return f"tensor<{extents}{ELEMENT_TYPES[self.dtype]}>"


@dataclass(frozen=True)
class Value:
    """A tensor of the program. Its operators broadcast, and keep the left element type."""

    builder: Builder
    name: str
    type: Type

    @property
    def dtype(self) -> DType:
        return self.type.dtype

    @property
    def shape(self) -> Shape:
        return self.type.shape

    @property
    def rank(self) -> int:
        return len(self.shape)

    def to(self, dtype: DType) -> Value:
        if dtype == self.dtype:
            return self
        return self.builder.op("convert", [self], Type(dtype, self.shape))

    def apply(self, op: str, *others: Operand) -> Value:
        """An elementwise op whose operands and result have one element type."""
        operands = self.builder.align(self.dtype, self, *others)
        return self.builder.op(op, operands, operands[0].type)

    def compare(self, direction: str, other: Operand, *, total_order: bool = False) -> Value:
        operands = self.builder.align(self.dtype, self, other)
        order = {"compare_type": "#stablehlo<comparison_type TOTALORDER>"} if total_order else {}
        return self.builder.op(
            "compare",
            operands,
            Type(torch.bool, operands[0].shape),
            comparison_direction=f"#stablehlo<comparison_direction {direction}>",
            **order,
        )

    def select(self, chosen: Operand, other: Operand) -> Value:
        """Picks by this predicate. At least one choice is a `Value`."""
        dtype = (chosen if isinstance(chosen, Value) else other).dtype
        choices = self.builder.align(dtype, chosen, other, shape=self.shape)
        return self.builder.op("select", [self.expand(choices[0].shape), *choices], choices[0].type)

    def expand(self, shape: Sequence[Size], dims: Sequence[int] | None = None) -> Value:
        """Broadcasts to `shape`, of which this value has `dims`, by default the last."""
        result = Type(self.dtype, tuple(shape))
        if result == self.type:
            return self
        dims = range(len(shape) - self.rank, len(shape)) if dims is None else dims
        if is_static(result.shape + self.shape):
            return self.builder.op(
                "broadcast_in_dim", [self], result, broadcast_dimensions=array(dims)
            )
        return self.builder.op(
            "dynamic_broadcast_in_dim",
            [self, self.builder.sizes(result.shape)],
            result,
            broadcast_dimensions=array(dims),
        )

    def reshape(self, shape: Sequence[Size]) -> Value:
        result = Type(self.dtype, tuple(shape))
        if result == self.type:
            return self
        if is_static(result.shape):
            return self.builder.op("reshape", [self], result)
        return self.builder.op("dynamic_reshape", [self, self.builder.sizes(result.shape)], result)

    def permute(self, order: Sequence[int]) -> Value:
        if list(order) == sorted(order):
            return self
        result = Type(self.dtype, tuple(self.shape[dim] for dim in order))
        return self.builder.op("transpose", [self], result, permutation=array(order))

    def __add__(self, other: Operand) -> Value:
        return self.apply("add", other)

    def __sub__(self, other: Operand) -> Value:
        return self.apply("subtract", other)

    def __mul__(self, other: Operand) -> Value:
        return self.apply("multiply", other)

    def __truediv__(self, other: Operand) -> Value:
        return self.apply("divide", other)

    def __rsub__(self, other: Operand) -> Value:
        return self.builder.value(other, self.dtype) - self

    def __rtruediv__(self, other: Operand) -> Value:
        return self.builder.value(other, self.dtype) / self

    def __neg__(self) -> Value:
        return self.apply("negate")

    def __and__(self, other: Operand) -> Value:
        return self.apply("and", other)

    def __or__(self, other: Operand) -> Value:
        return self.apply("or", other)

    def __invert__(self) -> Value:
        return self.apply("not")

    def __lt__(self, other: Operand) -> Value:
        return self.compare("LT", other)

    def __le__(self, other: Operand) -> Value:
        return self.compare("LE", other)

    def __gt__(self, other: Operand) -> Value:
        return self.compare("GT", other)

    def __ge__(self, other: Operand) -> Value:
        return self.compare("GE", other)


def broadcast_shape(*shapes: Shape) -> Shape:
    rank = max(map(len, shapes))
    padded = [(1,) * (rank - len(shape)) + shape for shape in shapes]
    return tuple(next((s for s in sizes if s != 1), 1) for sizes in zip(*padded, strict=True))


@dataclass(frozen=True)
class DataCheck:
    condition: Callable[[], Value]
    message: str
    shown: Sequence[Operand]
    location: str


class Builder:
    """Writes ops in MLIR's generic syntax. An op that is asked for twice is written once."""

    def __init__(self, evaluate: Callable[[Builder, Size], Value]) -> None:
        self.lines: list[str] = []
        self.functions: dict[str, str] = {}
        self.location = "unknown"
        self.known: dict[Size, Value] = {}
        """The values of symbols, and of the expressions that have been computed from them."""
        self.spans: dict[str, tuple[Size, Size]] = {}
        """The least and greatest element of some integer values, by name."""
        self.checks: list[DataCheck] = []
        self._evaluate = evaluate
        self._written: dict[str, list[Value]] = {}
        self._count = 0

    def declare(self, type: Type) -> Value:
        self._count += 1
        return Value(self, f"%v{self._count}", type)

    def ops(
        self,
        name: str,
        operands: Sequence[Value],
        types: Sequence[Type],
        regions: Sequence[str] = (),
        **attributes: object,
    ) -> list[Value]:
        """Writes an op with any number of results. `name` is StableHLO's unless it has a dot."""
        text = f'"{name if "." in name else f"stablehlo.{name}"}"'
        text += f"({', '.join(operand.name for operand in operands)})"
        if regions:
            text += f" ({', '.join(regions)})"
        if attributes:
            text += f" {{{', '.join(f'{key} = {value}' for key, value in attributes.items())}}}"
        text += f" : ({', '.join(str(operand.type) for operand in operands)})"
        text += f" -> ({', '.join(map(str, types))})"
        if text not in self._written:
            results = self._written[text] = [self.declare(type) for type in types]
            names = f"{', '.join(result.name for result in results)} = " if results else ""
            self.lines.append(f"{names}{text} loc({self.location})")
        written = zip(self._written[text], types, strict=True)
        return [Value(self, result.name, type) for result, type in written]

    def op(self, name: str, operands: Sequence[Value], type: Type, **attributes: Any) -> Value:
        (result,) = self.ops(name, operands, [type], **attributes)
        if name.endswith(_MOVES) and operands[0].name in self.spans:
            self.spans[result.name] = self.spans[operands[0].name]
        return result

    def region(self, dtypes: Sequence[DType], body: Callable[..., Value | list[Value]]) -> str:
        """The text of a region that applies `body` to scalars."""
        outer = self.lines, self._written
        self.lines, self._written = [], {}
        arguments = [self.declare(Type(dtype)) for dtype in dtypes]
        results = body(*arguments)
        self.ops("return", [results] if isinstance(results, Value) else results, [])
        lines, (self.lines, self._written) = self.lines, outer
        return "\n    ".join([f"{{ ^bb0({declarations(arguments)}):", *lines]) + " }"

    def binary_function(self, op: str, dtype: DType) -> str:
        """The name of a function that applies `op` to two scalars."""
        name, scalar = f"@{op}_{ELEMENT_TYPES[dtype]}", Type(dtype)
        self.functions[name] = (
            f"func.func private {name}(%a: {scalar}, %b: {scalar}) -> {scalar} {{\n"
            f"  %c = stablehlo.{op} %a, %b : {scalar}\n  return %c : {scalar}\n}}"
        )
        return name

    def constant(self, elements: Any, type: Type) -> Value:
        """A tensor of one number, or of nested lists of them."""

        def spell(item: Any) -> str:
            if isinstance(item, list):
                return f"[{', '.join(map(spell, item))}]"
            return _literal(item, type.dtype)

        text = "" if 0 in type.shape else spell(elements)
        return self.op("constant", [], type, value=f"dense<{text}> : {type}")

    def value(self, operand: Operand, dtype: DType = torch.int64) -> Value:
        if isinstance(operand, Value):
            return operand.to(dtype)
        if isinstance(operand, int | float):
            return self.constant(operand, Type(dtype))
        if isinstance(operand, complex):
            raise UnsupportedError("it has a complex number")
        return self.symbolic(operand).to(dtype)

    def symbolic(self, expression: Size) -> Value:
        """The value of an expression, as a scalar of i64, f64 or i1."""
        if expression not in self.known:
            self.known[expression] = self._evaluate(self, expression)
        return self.known[expression]

    def align(self, dtype: DType, *operands: Operand, shape: Shape = ()) -> list[Value]:
        """Gives the operands one element type, and broadcasts them with each other and `shape`."""
        values = [self.value(operand, dtype) for operand in operands]
        shape = broadcast_shape(shape, *(value.shape for value in values))
        return [value.expand(shape) for value in values]

    def sizes(self, sizes: Sequence[Size]) -> Value:
        """A vector of sizes, such as a dynamic op takes."""
        sizes, type = plain(sizes), Type(torch.int64, (len(sizes),))
        if is_static(sizes):
            return self.constant(list(sizes), type)
        parts = [self.value(size).reshape([1]) for size in sizes]
        return self.op("concatenate", parts, type, dimension=0)

    def full(self, element: Operand, type: Type) -> Value:
        return self.value(element, type.dtype).expand(type.shape)

    def iota(self, shape: Sequence[Size], dim: int, dtype: DType = torch.int64) -> Value:
        type = Type(dtype, tuple(shape))
        if is_static(type.shape):
            return self.op("iota", [], type, iota_dimension=dim)
        return self.op("dynamic_iota", [self.sizes(type.shape)], type, iota_dimension=dim)

    def require(self, condition: Value, message: str, *shown: Operand) -> None:
        """Fails the call unless a scalar holds. The message has {0}, {1} for what is `shown`."""
        self.ops(
            "custom_call",
            [condition, *map(self.value, shown)],
            [],
            call_target_name='"shape_assertion"',
            error_message=quote(message),
            has_side_effect="true",
        )

    def require_all(self, condition: Callable[[], Value], message: str, *shown: Operand) -> None:
        """As `require`, for each element of a tensor. `write_checks` does it after all else."""
        self.checks.append(DataCheck(condition, message, shown, self.location))


def declarations(values: Iterable[Value]) -> str:
    return ", ".join(f"{value.name}: {value.type}" for value in values)


def quote(text: str) -> str:
    """The text of a string attribute."""
    return json.dumps("".join(c if c.isprintable() else " " for c in text), ensure_ascii=False)
