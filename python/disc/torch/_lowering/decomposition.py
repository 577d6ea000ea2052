"""The decompositions of PyTorch that leave only ops with a rule."""

import functools
from collections.abc import Callable
from typing import Any

import torch
from torch._decomp import core_aten_decompositions, get_decompositions

from disc.torch._lowering.rules import RULES

# Ops that the core set keeps, or does not reach.
_FURTHER = """
    _native_batch_norm_legit _native_batch_norm_legit_functional
    _native_batch_norm_legit_no_training _batch_norm_with_update_functional _batch_norm_no_update
    native_batch_norm batch_norm_backward native_group_norm elu hardtanh leaky_relu
    grid_sampler_2d upsample_nearest1d upsample_nearest2d upsample_nearest3d upsample_bicubic2d
    _upsample_nearest_exact1d _upsample_nearest_exact2d _upsample_nearest_exact3d
    bucketize dist narrow_copy permute_copy view_copy unbind_copy
"""


def _is_random(op: Any) -> bool:
    """Whether decomposing the op would change what it draws from PyTorch's generator."""
    return torch.Tag.nondeterministic_seeded in op.tags and not op._can_decompose()


@functools.cache
def _table() -> dict[Any, Callable[..., Any]]:
    further = get_decompositions([getattr(torch.ops.aten, name) for name in _FURTHER.split()])
    table = {**core_aten_decompositions(), **further}
    return {op: how for op, how in table.items() if str(op) not in RULES and not _is_random(op)}


def decompositions() -> dict[Any, Callable[..., Any]]:
    """The table for AOTAutograd, or for `ExportedProgram.run_decompositions`."""
    return dict(_table())
