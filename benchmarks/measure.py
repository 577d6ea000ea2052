"""Checks and times one case on all engines."""

import statistics
from dataclasses import dataclass, field

import numpy as np
import torch

from benchmarks.cases.case import Array, Case, Shape
from benchmarks.worker import Runner, Worker

# Relative to the largest element of the result.
TOLERANCE = 1e-4


@dataclass
class Timings:
    """One case at one shape."""

    shape: Shape
    flops: int
    traffic: int
    # For each engine: the seconds until its first result, and a call's seconds in each round.
    first_call: dict[str, float] = field(default_factory=dict)
    rounds: dict[str, list[float]] = field(default_factory=dict)

    def median(self, engine: str) -> float:
        return statistics.median(self.rounds[engine])


@dataclass
class Measurement:
    case: Case
    # The seconds that each engine took to load the case. It lacks those that do not apply.
    load: dict[str, float]
    timings: list[Timings]


def reference_result(case: Case, shape: Shape) -> Array:
    """Computes the case in double precision, so that no engine is the judge of the others."""

    def widen(array: Array) -> torch.Tensor:
        return torch.from_numpy(array.astype(np.float64) if array.dtype.kind == "f" else array)

    weights = {name: widen(array) for name, array in case.weights().items()}
    return np.asarray(case.in_torch(weights, *map(widen, case.inputs(shape))))


def check_results(case: Case, shape: Shape, workers: list[Worker]) -> Timings:
    expected = reference_result(case, shape)
    timings = Timings(shape, case.flops(shape), case.traffic(shape, expected.astype(np.float32)))
    for worker in workers:
        result, timings.first_call[worker.name] = worker.run(Runner.prepare, case, shape)
        subject = f"error: the result of {worker.name} for {case.name} at {shape}"
        if result.shape != expected.shape or result.dtype != np.float32:
            raise SystemExit(f"{subject} is {result.dtype}{list(result.shape)}")
        error = np.abs(result - expected).max() / np.abs(expected).max()
        if not error <= TOLERANCE:
            raise SystemExit(f"{subject} is off by {error:.1e}")
    return timings


def measure(
    case: Case, shapes: list[Shape], workers: list[Worker], threads: int, rounds: int
) -> Measurement:
    attempts = {worker.name: worker.run(Runner.load, case, threads) for worker in workers}
    load = {name: seconds for name, seconds in attempts.items() if seconds is not None}
    workers = [worker for worker in workers if worker.name in load]
    # Largest first: Inductor decides from the first shape it sees whether to use threads.
    timings = [check_results(case, shape, workers) for shape in reversed(shapes)][::-1]
    for _ in range(rounds):
        for timing in timings:
            for worker in workers:
                seconds = worker.run(Runner.take_turn, timing.shape)
                timing.rounds.setdefault(worker.name, []).append(seconds)
        workers = workers[1:] + workers[:1]
    return Measurement(case, load, timings)
