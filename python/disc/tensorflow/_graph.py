"""Copies a graph into the current one, as a function of its inputs and its variables' values."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import tensorflow as tf
from tensorflow.python.eager.polymorphic_function.atomic_function import to_func_graph

import disc
from disc.tensorflow import _hlo as hlo
from disc.tensorflow import _lists
from disc.tensorflow._hlo import Tensor
from disc.tensorflow._rules import RULES, Op

_MOST_AXES = 8


@dataclass
class Cell:
    """Stands for the handle of a variable."""

    value: Tensor


def copy_graph(graph: Any, inputs: Sequence[Any]) -> list[Any]:
    """Calls are inlined, and each op that has a rule and a dynamic shape is replaced."""
    values = {tensor.name: value for tensor, value in zip(graph.inputs, inputs, strict=True)}
    for op in graph.get_operations():
        if op.type not in _IGNORED:
            results = _copy(op, [values[tensor.name] for tensor in op.inputs])
            values.update(zip([tensor.name for tensor in op.outputs], results, strict=True))
    return [values[tensor.name] for tensor in graph.outputs]


def _copy(op: Op, inputs: list[Any]) -> Sequence[Any]:
    if structural := _STRUCTURAL.get(op.type):
        return structural(op, inputs)
    if op.op_def.is_stateful or not all(map(tf.is_tensor, inputs)):
        raise disc.Error(f"{op.type} ('{op.name}') has state, which a compiled model cannot keep")
    if any(x.dtype == tf.variant for x in (*op.inputs, *op.outputs)):
        raise disc.Error(f"{op.type} ('{op.name}') is not supported")
    return _create(op, inputs)


def _create(original: Op, inputs: list[Any]) -> list[Tensor]:
    kind, attributes = original.type, original.node_def.attr
    op = tf.compat.v1.get_default_graph().create_op(
        kind,
        inputs,
        [result.dtype for result in original.outputs],
        attrs={name: attributes[name] for name in attributes if not name.startswith("_")},
    )
    inferred = [result.shape for result in op.outputs]
    for result, known in zip(op.outputs, original.outputs, strict=True):
        result.set_shape(known.shape)
        if result.shape.rank is None and known.consumers():
            raise disc.Error(f"the rank of {original.type} ('{original.name}') is unknown")
    results = op.outputs
    if kind in RULES and not all(x.shape.is_fully_defined() for x in (*inputs, *results)):
        results = tf.nest.flatten(RULES[kind](op))
        inferred = [result.shape for result in results]
    # TensorFlow's lowering would forget what `set_shape` has said.
    return [
        result if shape.is_subtype_of(known.shape) else hlo.refine(result, known.shape)
        for result, shape, known in zip(results, inferred, op.outputs, strict=True)
    ]


def _call(op: Op, attribute: str, inputs: Sequence[Any]) -> list[Any]:
    function = op.graph._get_function(op.get_attr(attribute).name)
    return copy_graph(to_func_graph(function), inputs)


def _assign(op: Op, inputs: list[Any]) -> list[Any]:
    cell, value = inputs
    if value.graph is not cell.value.graph or value.graph is not tf.compat.v1.get_default_graph():
        raise disc.Error(f"{op.type} ('{op.name}') changes a variable in a branch or a loop")
    if op.type != "AssignVariableOp":
        value = cell.value + value if op.type == "AssignAddVariableOp" else cell.value - value
    cell.value = value
    return []


def _gather(op: Op, inputs: list[Any]) -> list[Any]:
    cell, indices = inputs
    batch_dims = op.get_attr("batch_dims")
    return [tf.gather(cell.value, indices, axis=batch_dims, batch_dims=batch_dims)]


def _may_be_shape(x: Tensor) -> bool:
    return bool(x.dtype.is_integer and x.shape.rank == 1 and 0 < (x.shape[0] or 0) <= _MOST_AXES)


# `tf.tensordot` uses these two on shapes, where the shape analysis follows only scalars.


def _gather_extents(op: Op, inputs: list[Any]) -> list[Any]:
    shape, indices = inputs[0], tf.get_static_value(inputs[1])
    if indices is None or not _may_be_shape(shape) or not _may_be_shape(inputs[1]):
        return _create(op, inputs)
    return [tf.stack([shape[index] for index in indices.tolist()])]


def _multiply_extents(op: Op, inputs: list[Any]) -> list[Any]:
    if not _may_be_shape(inputs[0]) or op.outputs[0].shape.rank != 0:
        return _create(op, inputs)
    return [math.prod(tf.unstack(inputs[0]))]


def _branch(op: Op, inputs: list[Any]) -> list[Any]:
    test, *operands = inputs
    results = tf.cond(
        tf.cast(test, tf.bool),
        lambda: tuple(_call(op, "then_branch", operands)),
        lambda: tuple(_call(op, "else_branch", operands)),
    )
    return list(tf.nest.flatten(results))


def _loop(op: Op, inputs: list[Any]) -> list[Any]:
    carried = [at for at, value in enumerate(inputs) if not isinstance(value, Cell)]

    if any(isinstance(value, _lists.Reserved) for value in inputs):
        # Only the body knows the shape of a list's elements. This copy of it gives no more.
        inputs = list(map(_lists.start_like, inputs, _call(op, "body", inputs)))

    def with_cells(state: Sequence[Tensor]) -> list[Any]:
        return list((dict(enumerate(inputs)) | dict(zip(carried, state, strict=True))).values())

    def step(*state: Tensor) -> list[Tensor]:
        results = _call(op, "body", with_cells(state))
        return [results[at] for at in carried]

    def invariant(at: int) -> Any:
        return (inputs[at] if op.outputs[at].dtype == tf.variant else op.outputs[at]).shape

    final = tf.while_loop(
        lambda *state: _call(op, "cond", with_cells(state))[0],
        step,
        [inputs[at] for at in carried],
        shape_invariants=[invariant(at) for at in carried],
    )
    return with_cells(final)


# Like XLA, DISC ignores assertions.
_IGNORED = {"Placeholder", "NoOp", "Assert"}

_STRUCTURAL: dict[str, Callable[[Op, list[Any]], Sequence[Any]]] = {
    **dict.fromkeys(["Identity", "IdentityN", "StopGradient"], lambda op, inputs: inputs),
    **dict.fromkeys(
        ["PartitionedCall", "StatefulPartitionedCall"], lambda op, inputs: _call(op, "f", inputs)
    ),
    **dict.fromkeys(["If", "StatelessIf"], _branch),
    **dict.fromkeys(["While", "StatelessWhile"], _loop),
    **dict.fromkeys(["AssignVariableOp", "AssignAddVariableOp", "AssignSubVariableOp"], _assign),
    "EnsureShape": lambda op, inputs: [hlo.refine(inputs[0], op.get_attr("shape"))],
    "ReadVariableOp": lambda op, inputs: [inputs[0].value],
    "ResourceGather": _gather,
    "GatherV2": _gather_extents,
    "Prod": _multiply_extents,
    **_lists.RULES,
}
