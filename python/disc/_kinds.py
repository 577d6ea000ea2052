"""How each framework's arrays cross into a model, and how results come back as its own.

A framework is looked for only among the modules that are already imported.
"""

import functools
import sys
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from disc._native import Tensor


class Kind(NamedTuple):
    """What the native module needs to know of a type of array."""

    export: Callable[[Any], Any]
    """Gives a DLPack capsule, or a value for NumPy to convert."""
    adopt: Callable[[Tensor, Any], Any]
    """Makes an array of a result, given the input whose kind it takes."""
    has_buffer: bool = False
    """Whether the buffer protocol, which is quicker, gives an array's own memory or fails."""
    exchange: object = None
    """DLPack's table of C functions. It serves in place of `adopt`, and of `export` for an array
    that is dense and passes none of the tests below."""
    lazy_tests: tuple[Callable[[Any], bool], ...] = ()
    """Each finds arrays whose values are not what their memory holds."""
    lazy_complex_tests: tuple[Callable[[Any], bool], ...] = ()


def kind_of(cls: type) -> Kind | None:
    """Is asked once for each type. Gives None for one that is left to NumPy."""
    if (torch := sys.modules.get("torch")) and issubclass(cls, torch.Tensor):
        return _torch_kind(torch, cls)
    if (jax := sys.modules.get("jax")) and issubclass(cls, (jax.Array, jax.core.Tracer)):
        return _jax_kind(jax, cls)
    if (tf := sys.modules.get("tensorflow")) and issubclass(cls, (tf.Tensor, tf.Variable)):
        return _tensorflow_kind(tf)
    if hasattr(cls, "__dlpack__") and not issubclass(cls, np.generic):
        return _standard_kind(cls)
    return None


def _find_exchange(cls: type) -> object:
    return getattr(cls, "__dlpack_c_exchange_api__", None)


def _refusal(reason: str) -> Kind:
    def refuse(*_: object) -> None:
        raise BufferError(reason)

    return Kind(refuse, refuse)


def _torch_kind(torch: Any, cls: Any) -> Kind:
    if cls.__torch_dispatch__ is not torch.Tensor.__torch_dispatch__:
        return _refusal(f"a {cls.__name__} has no memory of its own")

    def export(tensor: Any) -> Any:
        # PyTorch copies on its own threads or its current stream, and only where it must.
        return torch.to_dlpack(tensor.detach().resolve_conj().resolve_neg().contiguous())

    return Kind(
        export,
        lambda result, _: torch.from_dlpack(result),
        exchange=_find_exchange(cls),
        lazy_tests=(torch.Tensor.is_neg,),
        lazy_complex_tests=(torch.Tensor.is_conj,),
    )


def _jax_kind(jax: Any, cls: type) -> Kind:
    if issubclass(cls, jax.core.Tracer):
        return _refusal("it is being traced by JAX, and has no value yet")
    # `jax.dlpack.from_dlpack` spends twenty times as long on its way to this function.
    from_capsule = sys.modules["jaxlib._jax"].dlpack_managed_tensor_to_buffer

    @functools.cache
    def fits_dlpack(dtype: np.dtype[Any]) -> bool:
        return dtype.name not in ("int4", "uint4")

    @functools.cache
    def may_narrow(dtype: np.dtype[Any]) -> bool:
        return dtype.name in ("int64", "uint64", "float64", "complex128")

    @functools.cache
    def only_device(sharding: Any) -> Any:
        return next(iter(sharding.device_set)) if len(sharding.device_set) == 1 else None

    def export(array: Any) -> Any:
        is_whole = only_device(array.sharding) is not None
        return array.__dlpack__() if is_whole and fits_dlpack(array.dtype) else array

    def adopt(result: Tensor, like: Any) -> Any:
        dtype, device = result.dtype, only_device(like.sharding)
        narrows = may_narrow(dtype) and not jax.config.jax_enable_x64
        if device is None or narrows or not fits_dlpack(dtype):
            return jax.device_put(result.numpy(), device)
        return from_capsule(result.__dlpack__(), device, None)

    return Kind(export, adopt, has_buffer=True)


def _tensorflow_kind(tf: Any) -> Kind:
    dlpack = tf.experimental.dlpack

    def export(value: Any) -> Any:
        tensor = value if isinstance(value, tf.Tensor) else value.value()
        if tf.is_symbolic_tensor(tensor):
            raise BufferError("it is being traced by TensorFlow, and has no value yet")
        return dlpack.to_dlpack(tensor)

    return Kind(export, lambda result, _: dlpack.from_dlpack(result.__dlpack__()))


def _standard_kind(cls: Any) -> Kind:
    def export(array: Any) -> Any:
        try:
            return array.__dlpack__(max_version=(1, 3))
        except TypeError:
            # This is how the standard says to find that a producer is older than version 1.
            return array.__dlpack__()

    def adopt(result: Tensor, like: Any) -> Any:
        if hasattr(like, "__array_namespace__"):
            return like.__array_namespace__().from_dlpack(result)
        if hasattr(package, "from_dlpack"):
            return package.from_dlpack(result)
        return result.numpy() if result.device.startswith("cpu") else result

    package: Any = sys.modules.get(cls.__module__.partition(".")[0])
    return Kind(export, adopt, exchange=_find_exchange(cls))
