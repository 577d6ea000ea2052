"""Checks and times one case on all engines."""

import statistics
from dataclasses import dataclass, field

import numpy as np

from benchmarks.cases.case import Array, Case, Shape
from benchmarks.worker import Runner, Worker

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


def get_error(result: Array, expected: Array) -> float:
    """Relative to the largest element. Integers must be equal."""
    if expected.dtype.kind not in "fc":
        return float((result != expected).any())
    return float(np.abs(result - expected).max() / np.abs(expected).max())


def check_results(case: Case, shape: Shape, workers: list[Worker]) -> Timings:
    firsts = {worker.name: worker.run(Runner.prepare, case, shape) for worker in workers}
    expected = case.reference(shape)
    if expected is None:
        expected = firsts[workers[0].name][0]
    timings = Timings(shape, case.flops(shape), case.traffic(shape, expected))
    for name, (result, seconds) in firsts.items():
        timings.first_call[name] = seconds
        subject = f"error: the result of {name} for {case.name} at {shape}"
        if result.shape != expected.shape or result.dtype != expected.dtype:
            raise SystemExit(f"{subject} is {result.dtype}{list(result.shape)}")
        if not (error := get_error(result, expected)) <= TOLERANCE:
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
