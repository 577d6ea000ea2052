"""Compiles a lowered program into a function of tensors, and binds its frozen weights."""

import weakref
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import torch
from torch._subclasses.fake_tensor import unset_fake_temporarily

import disc
from disc.torch._lowering import Program

Function: TypeAlias = Callable[..., Sequence[torch.Tensor]]


def load_model(program: Program) -> Function:
    """The function takes the program's arguments, but for its constants, and gives its results."""
    frozen = sum(each.placeholder is not None for each in program.arguments[: program.weight_count])
    return _bind_on_demand(program, frozen) if frozen else _bind(program, [])


def _bind(program: Program, frozen: Sequence[torch.Tensor]) -> Function:
    with unset_fake_temporarily():
        weights = [
            weight.detach().permute(argument.permutation or tuple(range(weight.dim())))
            for weight, argument in zip(frozen, program.arguments, strict=False)
        ]
        weights += [each.constant for each in program.arguments if each.placeholder is None]
        # Dynamo traces again when the number of threads changes.
        model = disc.compile(program.text, weights=weights, threads=torch.get_num_threads())
    is_bare = program.result_count == 1

    def run_model(*inputs: torch.Tensor) -> Sequence[torch.Tensor]:
        results: Sequence[torch.Tensor] = (model(*inputs),) if is_bare else model(*inputs)
        return results

    def run_model_without_inputs() -> Sequence[torch.Tensor]:
        # A call would give NumPy arrays, since it takes their kind from its inputs.
        results = model.call_on_device()
        return [torch.from_dlpack(each) for each in ([results] if is_bare else results)]

    return run_model if model.inputs else run_model_without_inputs


def _bind_on_demand(program: Program, count: int) -> Function:
    """Keeps a model for each set of weights, as Dynamo gives one graph to all modules of a kind."""
    bound: dict[tuple[int, ...], tuple[Function, Any, Any]] = {}

    def run_frozen_model(*arguments: torch.Tensor) -> Sequence[torch.Tensor]:
        weights = arguments[:count]
        key, state = tuple(map(id, weights)), _state(weights)
        entry = bound.get(key)
        if entry is None or entry[1] != state:
            watchers = [weakref.ref(each, lambda _: bound.pop(key, None)) for each in weights]
            entry = bound[key] = _bind(program, weights), state, watchers
        return entry[0](*arguments[count:])

    return run_frozen_model


def _state(weights: Sequence[torch.Tensor]) -> list[tuple[int, int]]:
    """What PyTorch records of changes to tensors."""
    return [(each.data_ptr(), 0 if each.is_inference() else each._version) for each in weights]
