"""The backend of `torch.compile`."""

from collections.abc import Mapping, Sequence
from typing import Any

import torch
from torch import fx

from disc._native import Error
from disc.torch._explain import refuse_left_out
from disc.torch._partition import Partition
from disc.torch._stitch import stitch
from disc.torch._trace import Function, Kind, trace

_DEFAULTS = {"freeze": False, "fallback": True}


def backend(
    module: fx.GraphModule,
    examples: Sequence[Any],
    *,
    options: Mapping[str, bool] | None = None,
    mode: str | None = None,
    name: str | None = None,
) -> Function:
    """What `torch.compile(model, backend="disc", options=...)` calls for each graph.

    With the option "freeze", inference packs parameters and buffers once, and misses a later change
    that PyTorch does not record. Without "fallback", an op that DISC lacks is an error.
    """
    if mode is not None:
        raise Error(f"DISC has no mode '{mode}'; modes belong to Inductor")
    chosen = _with_defaults(options or {})

    def compile_graph(graph: fx.GraphModule, kind: Kind) -> Function:
        partition = Partition(graph.graph)
        if not chosen["fallback"]:
            refuse_left_out(partition)
        freeze = chosen["freeze"] and kind == "inference"
        return stitch(graph, partition, _find_weights(graph) if freeze else set())

    return trace(module, examples, compile_graph)


def _with_defaults(options: Mapping[str, bool]) -> dict[str, bool]:
    for name, value in options.items():
        if name not in _DEFAULTS:
            raise Error(f"unknown option '{name}'; DISC has {' and '.join(_DEFAULTS)}")
        if not isinstance(value, bool):
            raise Error(f"the option '{name}' must be True or False, not {value!r}")
    return {**_DEFAULTS, **options}


def _find_weights(graph: fx.GraphModule) -> set[fx.Node]:
    """The parameters and buffers that have a fixed shape, and that the graph does not change."""
    metadata = torch._guards.TracingContext.get().fw_metadata
    inputs = graph.graph.find_nodes(op="placeholder")[len(metadata.tokens) :]
    return {
        inputs[index]
        for index in metadata.static_input_indices
        if not metadata.input_info[index].mutates_data
        and all(isinstance(size, int) for size in inputs[index].meta["val"].shape)
    }
