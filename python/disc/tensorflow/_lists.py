"""The lists that recurrent layers and `tf.scan` use, each as one tensor of its elements."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import tensorflow as tf

import disc
from disc.tensorflow import _hlo as hlo
from disc.tensorflow._hlo import Tensor, extents_of
from disc.tensorflow._rules import Op, drop_axes, insert_axis, slice_along


@dataclass
class Reserved:
    """A list that has no element yet, and so no known shape."""

    length: Tensor


def _zeros(extents: list[Any], dtype: Any) -> Tensor:
    return hlo.broadcast(tf.zeros([], dtype), extents, [])


def start_like(initial: Any, after_one_step: Any) -> Any:
    """Gives the state that a loop starts with."""
    if not isinstance(initial, Reserved):
        return initial
    filled = _filled(after_one_step)
    return _zeros(extents_of(filled), filled.dtype)


def _filled(elements: Any) -> Tensor:
    if isinstance(elements, Reserved):
        raise disc.Error("a TensorArray is used before anything is written to it")
    return elements


def _read(op: Op, inputs: list[Any]) -> list[Tensor]:
    return [drop_axes(slice_along(_filled(inputs[0]), 0, inputs[1], 1), [0])]


def _write(op: Op, inputs: list[Any]) -> list[Tensor]:
    elements, index, item = inputs
    if op.get_attr("resize_if_index_out_of_bounds"):
        raise disc.Error(f"the TensorArray that '{op.name}' writes has dynamic_size=True")
    if isinstance(elements, Reserved):
        elements = _zeros([elements.length, *extents_of(item)], item.dtype)
    return [hlo.update_slice(elements, insert_axis(item, 0), [index] + [0] * item.shape.rank)]


RULES: dict[str, Callable[[Op, list[Any]], list[Any]]] = {
    "TensorListReserve": lambda op, inputs: [Reserved(inputs[1])],
    "TensorListFromTensor": lambda op, inputs: [inputs[0]],
    "TensorListStack": lambda op, inputs: [_filled(inputs[0])],
    "TensorListGetItem": _read,
    "TensorListSetItem": _write,
}
