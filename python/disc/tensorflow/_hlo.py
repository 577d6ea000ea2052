"""Ops of HLO in a TensorFlow graph.

A `PyFuncStateless` stands in for each, since it takes any operands and TensorFlow's lowering leaves
it alone. Its token holds the name, shape and attributes of the op, which then takes its place.
"""

import re
from collections.abc import Sequence
from typing import Any, TypeAlias

import tensorflow as tf

import disc

Tensor: TypeAlias = Any

Extent: TypeAlias = Any
"""An `int`, or a scalar tensor of int32."""

_STAND_IN = re.compile(
    r'"tf\.PyFuncStateless"(\(.*?\)) .*token = "([\w.]+) <.*?> (.*?)".* : (?=\()'
)
_UNRANKED_USE = re.compile(
    r'("tf\.PyFuncStateless".*token = "[\w.]+ <([?\dx]*)>.* -> tensor<)\*x'
    r'|("tf\.EnsureShape".*#tf_type\.shape<([?\dx]*)>.* : \(tensor<)\*x'
)
_REDUCER = re.compile(r"@disc\.(add|multiply|maximum)\.(\w+)")


def rank_stand_ins(module: str) -> str:
    """TensorFlow cannot infer their shapes. Each has one user, an `EnsureShape` that then folds."""

    def rank(found: re.Match[str]) -> str:
        head, extents = found.group(1, 2) if found[1] else found.group(3, 4)
        return f"{head}{extents}x" if extents else head

    return _UNRANKED_USE.sub(rank, module)


def replace_stand_ins(module: str) -> str:
    module = _STAND_IN.sub(lambda op: f'"{op[2]}"{op[1]} {{{op[3]}}} : '.replace("'", '"'), module)
    reducers = [_define_reducer(*each) for each in sorted(set(_REDUCER.findall(module)))]
    return module[: module.rindex("}")] + "".join(reducers) + "}\n"


def _define_reducer(op: str, element: str) -> str:
    scalar = f"tensor<{element}>"
    return f"""
  func.func private @disc.{op}.{element}(%a: {scalar}, %b: {scalar}) -> {scalar} {{
    %c = mhlo.{op} %a, %b : {scalar}
    return %c : {scalar}
  }}
"""


def _op(name: str, operands: list[Tensor], dtype: Any, shape: Any, attributes: str = "") -> Tensor:
    shape = tf.TensorShape(shape)
    extents = "x".join("?" if extent is None else str(extent) for extent in shape)
    token = f"{name} <{extents}> {attributes}"
    (result,) = tf.raw_ops.PyFuncStateless(input=operands, token=token, Tout=[dtype])
    return tf.ensure_shape(result, shape)


def _static(extents: Sequence[Extent]) -> list[int | None]:
    return [extent if isinstance(extent, int) else None for extent in extents]


def _vector(extents: Sequence[Any]) -> Tensor:
    return tf.convert_to_tensor(list(extents), tf.int32)


def _list(values: Sequence[int]) -> str:
    return f"dense<{list(values) or ''}> : tensor<{len(values)}xi64>"


def extents_of(x: Tensor) -> list[Extent]:
    return [
        _op("mhlo.get_dimension_size", [x], tf.int32, [], f"dimension = {axis} : i64")
        if extent is None
        else extent
        for axis, extent in enumerate(x.shape)
    ]


def refine(x: Tensor, shape: Any) -> Tensor:
    """Gives `x` the static extents of `shape`, which are checked."""
    return _op("tensor.cast", [x], x.dtype, x.shape.merge_with(shape))


def reshape(x: Tensor, extents: Sequence[Extent]) -> Tensor:
    return _op("mhlo.dynamic_reshape", [x, _vector(extents)], x.dtype, _static(extents))


def broadcast(x: Tensor, extents: Sequence[Extent], axes: Sequence[int]) -> Tensor:
    attributes = f"broadcast_dimensions = {_list(axes)}"
    operands = [x, _vector(extents)]
    return _op("mhlo.dynamic_broadcast_in_dim", operands, x.dtype, _static(extents), attributes)


def iota(extents: Sequence[Extent], axis: int, dtype: Any) -> Tensor:
    attributes = f"iota_dimension = {axis} : i64"
    return _op("mhlo.dynamic_iota", [_vector(extents)], dtype, _static(extents), attributes)


def slice_of(x: Tensor, ranges: Sequence[tuple[Extent, Extent, int]]) -> Tensor:
    """Takes a start, a limit that is no less, and a positive stride for each axis."""
    shape = [len(range(*each)) if None not in _static(each) else None for each in ranges]
    operands = [x, *map(_vector, zip(*ranges, strict=True))]
    return _op("mhlo.real_dynamic_slice", operands, x.dtype, shape)


def update_slice(x: Tensor, update: Tensor, starts: Sequence[Extent]) -> Tensor:
    operands = [x, update, *(tf.convert_to_tensor(start, tf.int32) for start in starts)]
    return _op("mhlo.dynamic_update_slice", operands, x.dtype, x.shape)


def reduce_window(
    x: Tensor,
    reducer: str,
    initial: Any,
    window: Sequence[Extent],
    strides: Sequence[int],
    padding: Sequence[tuple[Extent, Extent]],
    shape: Any,
) -> Tensor:
    if x.dtype.is_complex:
        raise disc.Error("a cumulative sum or product of complex numbers needs static shapes")
    element = {"float": "f", "bfloat": "bf", "int": "i", "uint": "ui"}[
        x.dtype.name.rstrip("0123456789")
    ] + str(8 * x.dtype.size)
    attributes = (
        "call_target_name = 'stablehlo.dynamic_reduce_window', "
        f"called_computations = [@disc.{reducer}.{element}]"
    )
    ones = [1] * len(window)
    lists = map(_vector, [window, strides, ones, ones, padding])
    operands = [x, tf.constant(initial, x.dtype), *lists]
    return _op("mhlo.custom_call", operands, x.dtype, shape, attributes)
