"""The engines. To add one, write a function of the type `Engine` and list it here."""

from collections.abc import Callable

from numpy.typing import ArrayLike

from benchmarks.cases.case import Array, Case

# What is timed. It returns once the result is complete.
Call = Callable[[], ArrayLike]
# Converts one shape's inputs to the engine's own arrays, and compiles for that shape if it must.
Bind = Callable[[list[Array]], Call]
# Prepares a case for a number of threads. None says that the engine does not apply to the case.
Engine = Callable[[Case, int], Bind | None]

# These are names, so that a process imports only the engine that it runs.
ENGINES = {
    "disc": "benchmarks.engines.disc:load",
    "ort": "benchmarks.engines.ort:load",
    "ort-fused": "benchmarks.engines.ort:load_fused",
    "xla": "benchmarks.engines.xla:load",
    "inductor": "benchmarks.engines.pytorch:load_inductor",
    "inductor-static": "benchmarks.engines.pytorch:load_static_inductor",
    "eager": "benchmarks.engines.pytorch:load_eager",
}

# Inductor compiles a frozen model anew for each static shape, even when its cache is warm.
DEFAULT_ENGINES = [name for name in ENGINES if name != "inductor-static"]
