"""`compile`: a function's signature, its variables, and its calls."""

import inspect
from collections.abc import Callable, Sequence
from typing import Any

import tensorflow as tf
from tensorflow.python.eager import context, execute

import disc
from disc.tensorflow._export import export
from disc.tensorflow._graph import Cell, copy_graph


class Compiled:
    """A compiled function. Call it as the original, on tensors or on what converts to them."""

    def __init__(self, concrete: Any, freeze: bool, options: dict[str, Any]) -> None:
        self._parameters: inspect.Signature = concrete.function_type
        self._signature = concrete.structured_input_signature
        self._leaves = tf.nest.flatten(self._signature)
        self._defaults = _python_values(concrete)
        traced = _on_flat_tensors(concrete)
        self._structure = traced.structured_outputs
        self._absent = [at for at, x in enumerate(tf.nest.flatten(self._structure)) if x is None]
        variables = list(traced.variables)
        pure, self._assigned = _without_state(traced, variables, freeze)
        if freeze and self._assigned:
            name = self._assigned[0].name
            raise disc.Error(f"the function assigns to {name}, so its variables cannot be frozen")
        # A variable is destroyed with its last reference, and the function holds only weak ones.
        self.variables = variables
        self._read_variables = _reader([] if freeze else variables)
        weights = [variable.numpy() for variable in variables] if freeze else None
        self.model: disc.Model = disc.compile(export(pure).encode(), weights=weights, **options)
        """Its inputs are the tensors of the signature, and then the variables unless frozen."""

    def save(self, path: Any) -> None:
        """Writes the model's artifact, which runs without TensorFlow."""
        self.model.save(path)

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        if not tf.executing_eagerly():
            raise disc.Error("a compiled function cannot be called inside a tf.function")
        inputs = self._inputs(args, kwargs) + self._read_variables()
        results = self.model(*inputs)
        results = list(results) if type(results) is tuple else [results]
        if not inputs:
            # A model gives the kind of array that it was given.
            results = list(map(tf.constant, results))
        for variable in reversed(self._assigned):
            variable.assign(results.pop())
        for at in self._absent:
            results.insert(at, None)
        return tf.nest.pack_sequence_as(self._structure, results)

    def _inputs(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> list[Any]:
        try:
            if kwargs or len(args) != len(self._signature[0]) or self._signature[1]:
                bound = self._parameters.bind_partial(*args, **kwargs)
                bound.arguments = self._defaults | bound.arguments
                args, kwargs = bound.args, bound.kwargs
            tf.nest.assert_same_structure(self._signature, (args, kwargs))
        except (TypeError, ValueError) as error:
            raise disc.Error(f"the arguments do not fit {self._signature}: {error}") from None
        inputs = []
        for declared, leaf in zip(self._leaves, tf.nest.flatten((args, kwargs)), strict=True):
            if isinstance(declared, tf.TensorSpec):
                is_ready = isinstance(leaf, tf.Tensor)
                inputs.append(
                    leaf if is_ready else tf.convert_to_tensor(leaf, dtype_hint=declared.dtype)
                )
            elif leaf is not declared and (tf.is_tensor(leaf) or leaf != declared):
                raise disc.Error(f"the function was traced with {declared!r}, but got {leaf!r}")
        return inputs


def compile(
    function: Callable[..., Any],
    input_signature: Sequence[Any] | None = None,
    *,
    freeze: bool = False,
    **options: Any,
) -> Compiled:
    """Compiles a function for all the extents that its signature leaves as `None`.

    `function` is a `tf.function`, a concrete function, a Keras model or any callable. Unless it has
    a signature of its own, `input_signature` gives a `tf.TensorSpec`, or a nested structure of
    them, for each argument.

    Each call reads the variables that the function captures. With `freeze` they are read only now,
    and packed as weights. The other options are those of `disc.compile`.
    """
    return Compiled(_concrete(function, input_signature), freeze, options)


def _concrete(function: Any, signature: Sequence[Any] | None) -> Any:
    if not callable(function):
        raise disc.Error(f"expected a function or a Keras model, not {type(function).__name__}")
    if signature is None:
        if isinstance(function, tf.types.experimental.ConcreteFunction):
            return function
        if isinstance(function, tf.keras.Model) and hasattr(function, "inputs"):
            inputs = getattr(function, "input", function.inputs[0])
            inputs = inputs[0] if isinstance(inputs, list) and len(inputs) == 1 else inputs
            signature = [tf.nest.map_structure(lambda x: tf.TensorSpec(x.shape, x.dtype), inputs)]
        elif getattr(function, "input_signature", None) is None:
            raise disc.Error("the function has no input_signature, so compile needs one")
    if not isinstance(function, tf.types.experimental.PolymorphicFunction):
        function = tf.function(function)
    return function.get_concrete_function(*signature or ())


def _reader(variables: list[Any]) -> Callable[[], list[Any]]:
    """Reads them all with one op, since TensorFlow takes 20 µs to run one."""
    if not variables:
        return list
    count, handles = len(variables), [variable.handle for variable in variables]
    attributes = "N", count, "dtypes", [variable.dtype.as_datatype_enum for variable in variables]
    return lambda: execute.execute(
        b"_ReadVariablesOp", count, handles, attributes, context.context()
    )


def _python_values(concrete: Any) -> dict[str, Any]:
    """Gives the arguments that were compiled in, which a call may leave out."""
    args, kwargs = concrete.structured_input_signature
    return {
        name: value
        for name, value in concrete.function_type.bind(*args, **kwargs).arguments.items()
        if not any(isinstance(leaf, tf.TensorSpec) for leaf in tf.nest.flatten(value))
    }


def _on_flat_tensors(concrete: Any) -> Any:
    """Traces a call whose inputs are the signature's tensors, in the order of `tf.nest`."""
    signature = concrete.structured_input_signature
    leaves = tf.nest.flatten(signature)
    for leaf in leaves + tf.nest.flatten(concrete.structured_outputs):
        _check_supported(leaf)

    def call(*tensors: Any) -> Any:
        given = iter(tensors)
        filled = [next(given) if isinstance(leaf, tf.TensorSpec) else leaf for leaf in leaves]
        args, kwargs = tf.nest.pack_sequence_as(signature, filled)
        return concrete(*args, **kwargs)

    specs = [tf.TensorSpec(x.shape, x.dtype) for x in leaves if isinstance(x, tf.TensorSpec)]
    return tf.function(call, autograph=False).get_concrete_function(*specs)


def _check_supported(leaf: Any) -> None:
    if isinstance(leaf, tf.TensorSpec | tf.Tensor):
        if leaf.shape.rank is not None and (leaf.dtype.is_numeric or leaf.dtype.is_bool):
            return
    elif not isinstance(leaf, tf.TypeSpec | tf.__internal__.CompositeTensor):
        return
    raise disc.Error(f"only dense tensors of numbers, of a known rank, can cross; not {leaf}")


def _without_state(traced: Any, variables: list[Any], lead: bool) -> tuple[Any, list[Any]]:
    """Gives a function that also takes the variables' values, and the variables that it assigns.

    The values `lead`, as weights must, or else follow. New values are the last results.
    """
    assigned = []
    arguments = [
        [tf.TensorSpec(variable.shape, variable.dtype) for variable in variables],
        list(traced.structured_input_signature[0]),
    ]
    order = slice(None, None, 1 if lead else -1)

    def pure(*tensors: Any) -> list[Any]:
        values, inputs = tensors[order]
        cells = {
            id(each.handle): Cell(value) for each, value in zip(variables, values, strict=True)
        }
        captured = [cells.get(id(x)) or _constant(x) for x in traced.captured_inputs]
        results = copy_graph(traced.graph, [*inputs, *captured])
        for variable, cell, value in zip(variables, cells.values(), values, strict=True):
            if cell.value is not value:
                assigned.append(variable)
                results.append(cell.value)
        return results

    return tf.function(pure, autograph=False).get_concrete_function(*arguments[order]), assigned


def _constant(captured: Any) -> Any:
    if captured.dtype == tf.resource:
        raise disc.Error("the function captures a resource that is no variable, such as a table")
    return tf.constant(captured.numpy())
