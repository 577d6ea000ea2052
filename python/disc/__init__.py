"""Compile a tensor program once, and run it at any shape.

>>> model = disc.compile("model.mlir")
>>> y = model(a, b)
"""

from typing import TYPE_CHECKING

from disc import _frameworks
from disc._compile import compile
from disc._devices import Device, devices, upload
from disc._model import Model, Parameter, Weights, load
from disc._native import Error, Tensor
from disc._profile import Profile, ProfileRow, profile

__all__ = [
    "Device",
    "Error",
    "Model",
    "Parameter",
    "Profile",
    "ProfileRow",
    "Tensor",
    "Weights",
    "compile",
    "devices",
    "load",
    "profile",
    "upload",
]

if TYPE_CHECKING:
    from disc import jax as jax
    from disc import tensorflow as tensorflow
    from disc import torch as torch
    from disc.torch import explain as explain
else:

    def __getattr__(name: str) -> object:
        if name in _frameworks.ADAPTERS:
            return _frameworks.import_adapter(name)
        if name == "explain":
            return _frameworks.import_adapter("torch").explain
        raise AttributeError(f"module 'disc' has no attribute '{name}'")
