"""Measures what the machine can do at best."""

import ctypes
import os
import subprocess
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import astuple, dataclass
from pathlib import Path

import numpy as np

ATTEMPTS = 10
FMA_STEPS = 20_000_000
COPY_BYTES = 256 << 20


@dataclass(frozen=True)
class Limits:
    flops_per_second: float
    # Counts both the bytes read and those written.
    bytes_per_second: float

    def best(self, other: "Limits") -> "Limits":
        """Noise only ever lowers a measured limit, so the higher figure is the truer one."""
        return Limits(*map(max, astuple(self), astuple(other)))

    def least_seconds(self, flops: int, traffic: int) -> float:
        return max(flops / self.flops_per_second, traffic / self.bytes_per_second)


def best_rate(work: Callable[[int], float], cores: list[int]) -> float:
    """Runs `work` on all cores at once. It takes its position, and returns how much it did."""

    def work_on_core(position: int) -> float:
        os.sched_setaffinity(0, [cores[position]])
        return work(position)

    rates = []
    with ThreadPoolExecutor(len(cores)) as pool:
        for _ in range(ATTEMPTS):
            start = time.perf_counter()
            amount = sum(pool.map(work_on_core, range(len(cores))))
            rates.append(amount / (time.perf_counter() - start))
    return max(rates)


def fma_rate(cores: list[int]) -> float:
    with tempfile.TemporaryDirectory() as folder:
        source, library = Path(__file__).with_name("fma.c"), f"{folder}/fma.so"
        flags = ["-O2", "-march=native", "-shared"]
        subprocess.run(["clang-22", *flags, source, "-o", library], check=True)
        run_fmas = ctypes.CDLL(library).runFmas
    run_fmas.restype = ctypes.c_double
    return best_rate(lambda _: run_fmas(ctypes.c_long(FMA_STEPS)), cores)


def copy_rate(cores: list[int]) -> float:
    sources, targets = np.ones((2, len(cores), COPY_BYTES // len(cores)), np.uint8)

    def copy(position: int) -> float:
        np.copyto(targets[position], sources[position])
        return 2.0 * len(sources[position])

    return best_rate(copy, cores)


def measure_limits(cores: list[int]) -> Limits:
    return Limits(fma_rate(cores), copy_rate(cores))
