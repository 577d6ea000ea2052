"""JAX's values as a model's arrays, and back.

All use of JAX's private interface is here. It spares each call the 70 µs and more that the public
`device_put` and `from_dlpack` take for one array.
"""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeAlias

import jax
import numpy as np
from jax._src.array import ArrayImpl
from jax._src.config import trace_context
from jax._src.core import trace_state_clean
from jaxlib.xla_client import batched_device_put

__all__ = ["ArrayImpl", "trace_context", "trace_state_clean"]

Type: TypeAlias = Any
"""A `jax.core.ShapedArray`: a shape, a dtype, and whether that is weak."""

Converter: TypeAlias = Callable[[Any], Any]


def types_of(values: list[Any]) -> tuple[Type, ...]:
    return tuple(
        [value.aval if type(value) is ArrayImpl else jax.typeof(value) for value in values]
    )


def is_key(dtype: Any) -> bool:
    return bool(jax.dtypes.issubdtype(dtype, jax.dtypes.prng_key))


def input_converter(dtype: Any, *, on_host: bool) -> Converter:
    """Gives what views a value of that dtype as the array that an exported module takes.

    NumPy's view is the quickest to make and to answer, but would download an array from a GPU.
    """
    if is_key(dtype):
        view = input_converter(np.uint32, on_host=on_host)
        return lambda key: view(key._base_array)
    if dtype == jax.dtypes.float0:
        return lambda value: np.zeros(value.shape, bool)
    # As in JAX, this narrows Python's scalars and NumPy's 64-bit types.
    to_numpy = partial(np.asarray, dtype=dtype)
    if on_host:
        return to_numpy
    return lambda value: value if type(value) is ArrayImpl else to_numpy(value)


def output_converter(declared: Type, shape: tuple[int, ...]) -> Converter:
    """Gives what adopts a module's result of that shape as a value of the declared type."""
    if declared.dtype == jax.dtypes.float0:
        return lambda _: np.zeros(shape, declared.dtype)
    if is_key(declared.dtype):
        adopt = _adopter(jax.core.ShapedArray(shape, np.uint32))
        return lambda data: jax.random.wrap_key_data(adopt(data), impl=declared.dtype._impl)
    return _adopter(jax.core.ShapedArray(shape, declared.dtype, weak_type=declared.weak_type))


def _adopter(concrete: Type) -> Converter:
    devices = jax.local_devices()[:1]
    sharding = jax.sharding.SingleDeviceSharding(*devices)
    return lambda array: batched_device_put(
        concrete, sharding, [array], devices, committed=False, enable_x64=True
    )
