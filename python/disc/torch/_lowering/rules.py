"""The table from an ATen op to the rule that lowers it.

A rule takes the builder, the `Type` of the op's result (a list, if it has several) and all the
arguments of the op's schema in order. Tensors are `Value`s, and symbolic numbers are expressions.
Its results are converted to the types that PyTorch gives them. It raises `UnsupportedError` to
leave a use of the op to PyTorch.
"""

from collections.abc import Callable
from typing import Any, TypeAlias, TypeVar

import torch

from disc.torch._lowering.builder import DType, UnsupportedError, Value

Rule: TypeAlias = Callable[..., Any]
_Rule = TypeVar("_Rule", bound=Rule)

RULES: dict[str, Rule] = {}
"""By the name of an overload, such as "aten.add.Tensor"."""


def rule(overloads: str) -> Callable[[_Rule], _Rule]:
    """Registers a rule for ATen overloads, written as in "add.Tensor add.Scalar abs"."""

    def register(function: _Rule) -> _Rule:
        for name in overloads.split():
            RULES[f"aten.{name}" if "." in name else f"aten.{name}.default"] = function
        return function

    return register


def math_type(dtype: DType) -> DType:
    """The type in which PyTorch computes a result of `dtype`, before it rounds once."""
    return torch.float32 if dtype in (torch.float16, torch.bfloat16) else dtype


def widen(x: Value) -> Value:
    return x.to(math_type(x.dtype))


def axis(dim: int, rank: int) -> int:
    """A dimension that may count from the end. A scalar counts as having one."""
    require_constant("dimension", dim)
    return dim % max(rank, 1)


def require_constant(what: str, *values: object) -> None:
    if not all(isinstance(value, int | float) for value in values):
        raise UnsupportedError(f"its {what} is symbolic")


def replaced(items: tuple[Any, ...], position: int, item: Any) -> tuple[Any, ...]:
    return (*items[:position], item, *items[position + 1 :])
