"""DISC, which compiles a case once for all its shapes."""

from functools import partial

import jax

import disc
from benchmarks.cases.case import Case
from benchmarks.engines import Bind


def load(case: Case, threads: int) -> Bind:
    scope = jax.export.SymbolicScope(case.constraints)
    types = [
        jax.ShapeDtypeStruct(
            jax.export.symbolic_shape(", ".join(map(str, dims)), scope=scope), example.dtype
        )
        for dims, example in zip(case.signature, case.inputs(case.largest()), strict=True)
    ]
    # JAX passes a dict's values in the order of its keys.
    weights = dict(sorted(case.weights().items()))
    text = jax.export.export(jax.jit(case.in_jax))(weights, *types).mlir_module()
    model = disc.compile(text, weights=weights, threads=threads)
    return lambda inputs: partial(model, *inputs)
