"""PyTorch: eager, and compiled by Inductor."""

from collections.abc import Callable
from functools import partial

import torch
from torch._inductor import cpu_vec_isa

from benchmarks.cases.case import Array, Case
from benchmarks.engines import Bind, Call

INDUCTOR_OPTIONS = {
    "freezing": True,
    "cpp_wrapper": True,
    # A pool of compiler processes would outlive the compilation, and disturb the timing.
    "compile_threads": 1,
}

torch.set_grad_enabled(False)


class Module(torch.nn.Module):
    """A case with its weights as parameters, which freezing and ONNX export treat as constants."""

    def __init__(self, case: Case) -> None:
        super().__init__()
        self.function = case.in_torch
        self.weights = {
            name: torch.nn.Parameter(torch.from_numpy(array), requires_grad=False)
            for name, array in case.weights().items()
        }
        self.registered = torch.nn.ParameterList(self.weights.values())
        self.eval()

    def forward(self, *inputs: torch.Tensor) -> torch.Tensor:
        return self.function(self.weights, *inputs)


def load_eager(case: Case, threads: int) -> Bind:
    torch.set_num_threads(threads)
    weights = Module(case).weights
    return lambda inputs: partial(case.in_torch, weights, *map(torch.from_numpy, inputs))


def load_inductor(case: Case, threads: int) -> Bind:
    compiled = compile_with_inductor(case, threads)

    def bind(inputs: list[Array]) -> Call:
        tensors = [torch.from_numpy(array) for array in inputs]
        for tensor, axes in zip(tensors, case.varying_axes(), strict=True):
            torch._dynamo.maybe_mark_dynamic(tensor, axes)
        return partial(compiled, *tensors)

    return bind


def load_static_inductor(case: Case, threads: int) -> Bind:
    compiled = compile_with_inductor(case, threads)
    return lambda inputs: partial(compiled, *map(torch.from_numpy, inputs))


def compile_with_inductor(case: Case, threads: int) -> Callable[..., torch.Tensor]:
    if not cpu_vec_isa.pick_vec_isa():
        raise RuntimeError("Inductor's probe found no vector ISA, so it would emit scalar code")
    torch.set_num_threads(threads)
    torch.compiler.reset()
    torch._dynamo.config.recompile_limit = torch._dynamo.config.accumulated_recompile_limit
    compiled: Callable[..., torch.Tensor] = torch.compile(
        Module(case), dynamic=False, fullgraph=True, options=INDUCTOR_OPTIONS
    )
    return compiled
