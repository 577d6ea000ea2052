"""Turns a functional ATen graph with symbolic shapes into StableHLO that serves every shape.

Trace with `decompositions()`, leave to PyTorch the nodes for which `why_unsupported` has a reason,
and `lower` the rest. Every node needs its `meta["val"]`.
"""

# Each of these adds its rules to the table.
from disc.torch._lowering import (  # noqa: F401
    contractions,
    convolution,
    creation,
    elementwise,
    indexing,
    movement,
    pooling,
    reductions,
    sorting,
)
from disc.torch._lowering.builder import UnsupportedError
from disc.torch._lowering.decomposition import decompositions
from disc.torch._lowering.nodes import source_of, why_unsupported
from disc.torch._lowering.program import Argument, Output, Program, lower

__all__ = [
    "Argument",
    "Output",
    "Program",
    "UnsupportedError",
    "decompositions",
    "lower",
    "source_of",
    "why_unsupported",
]
