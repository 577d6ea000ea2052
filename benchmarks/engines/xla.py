"""XLA through JAX, compiled for each static shape, which is its best case."""

from functools import partial

import jax

from benchmarks.cases.case import Array, Case
from benchmarks.engines import Bind, Call

# Handing a call to another thread only adds latency when the caller waits for it.
jax.config.update("jax_cpu_enable_async_dispatch", False)


def load(case: Case, threads: int) -> Bind:
    # XLA sizes its thread pool by the process's affinity, which is `threads` cores.
    # The weights are constants, which compiles more slowly than arguments but runs faster.
    function = jax.jit(partial(case.in_jax, jax.device_put(case.weights())))

    def bind(inputs: list[Array]) -> Call:
        arguments = jax.device_put(inputs)
        compiled = function.lower(*arguments).compile()
        return lambda: compiled(*arguments).block_until_ready()

    return bind
