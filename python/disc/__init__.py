"""Compile a tensor program once, and run it at any shape.

>>> model = disc.compile("model.mlir")
>>> y = model(a, b)
"""

from disc._compile import compile
from disc._model import Model, Parameter, Weights, load
from disc._native import Error

__all__ = ["Error", "Model", "Parameter", "Weights", "compile", "load"]
