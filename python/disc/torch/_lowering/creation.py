"""Ops that make, copy or convert a tensor, and those that check something."""

from typing import Any

import torch

from disc.torch._lowering.builder import Builder, Operand, Size, Type, UnsupportedError, Value
from disc.torch._lowering.rules import RULES, rule


@rule("full full_like fill.Scalar fill.Tensor")
def full(b: Builder, out: Type, _: object, element: Operand, *options: object) -> Value:
    return b.full(element, out)


@rule("scalar_tensor")
def scalar(b: Builder, out: Type, element: Operand, *options: object) -> Value:
    return b.full(element, out)


@rule("empty.memory_format empty_strided empty_permuted empty_like new_empty_strided")
def empty(b: Builder, out: Type, *options: object) -> Value:
    return b.full(0, out)


@rule("arange.start_step")
def arange(b: Builder, out: Type, start: Operand, end: Operand, step: Operand, *_: object) -> Value:
    whole = all(isinstance(n, int) or getattr(n, "is_integer", None) is True for n in (start, step))
    if not whole and not out.dtype.is_floating_point:
        raise UnsupportedError("it counts integers by a fraction")
    ramp = b.iota(out.shape, 0, torch.int64 if whole else torch.float64)
    ramp = ramp if step == 1 else ramp * step
    ramp = ramp if start == 0 else ramp + start
    if whole and step == 1 and out.dtype == torch.int64:
        b.spans[ramp.name] = (start, start + out.shape[0] - 1)
    return ramp


@rule("_to_copy clone alias detach lift_fresh_copy lift_fresh")
def convert(b: Builder, out: Type, x: Value, *options: object) -> Value:
    # A float that a narrow integer cannot hold wraps in PyTorch, and would saturate here.
    if x.dtype.is_floating_point and out.dtype in (torch.uint8, torch.int8, torch.int16):
        x = x.to(torch.int32)
    return x.to(out.dtype)


@rule("copy")
def copy(b: Builder, out: Type, _: Value, source: Value, non_blocking: bool) -> Value:
    kept = source.shape[max(source.rank - len(out.shape), 0) :]
    return convert(b, out, source.reshape(kept)).expand(out.shape)


@rule("view.dtype")
def reinterpret(b: Builder, out: Type, x: Value, dtype: object) -> Value:
    if x.dtype.itemsize != out.dtype.itemsize or torch.bool in (x.dtype, out.dtype):
        raise UnsupportedError("its types differ in width, or one is boolean")
    return b.op("bitcast_convert", [x], out)


@rule("_local_scalar_dense")
def item(b: Builder, number: Size, x: Value) -> None:
    if isinstance(number, int | float):
        return
    if not number.is_Symbol:
        raise UnsupportedError("its result is not a new symbol")
    b.known.setdefault(
        number, x.reshape(()).to(torch.int64 if number.is_integer else torch.float64)
    )


@rule("_assert_scalar")
def assert_scalar(b: Builder, out: None, condition: Operand, message: str) -> None:
    b.require(b.value(condition, torch.bool), _without_fields(message))


@rule("_assert_async.msg")
def assert_tensor(b: Builder, out: None, condition: Value, message: str) -> None:
    b.require_all(lambda: condition.to(torch.bool), _without_fields(message))


def _without_fields(message: str) -> str:
    return message.replace("{", "(").replace("}", ")")


@rule("_assert_tensor_metadata sym_constrain_range sym_constrain_range_for_size")
def hint(b: Builder, out: None, *arguments: Any) -> None:
    """Tracing has checked these, or has put an `_assert_scalar` beside them."""


RULES["prims.convert_element_type.default"] = convert
