"""DISC for PyTorch.

>>> fast = torch.compile(model, backend="disc", dynamic=True)
>>> standalone = disc.compile(torch.export.export(model, arguments, dynamic_shapes=shapes))
"""

import torch

from disc.torch._backend import backend
from disc.torch._explain import Explanation, Graph, LeftOut, explain
from disc.torch._export import compile_exported

__all__ = ["Explanation", "Graph", "LeftOut", "backend", "compile_exported", "explain"]

# Dynamo registers the backend of an installed package itself, by its entry point, and fails if that
# import has done so already. A build tree has no entry point.
if "disc" not in torch.compiler.list_backends():
    torch._dynamo.register_backend(backend, name="disc")
