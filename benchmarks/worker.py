"""Runs one engine in a process of its own."""

import multiprocessing
import os
import pkgutil
import signal
import statistics
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from multiprocessing.connection import Connection
from typing import Concatenate, ParamSpec, TypeVar

import numpy as np

from benchmarks.cases.case import Array, Case, Shape
from benchmarks.engines import ENGINES, Bind, Call, Engine

TURN_SECONDS = 0.06

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


class Runner:
    """The state of an engine's process: one case, bound to its inputs at each shape."""

    def __init__(self, engine: Engine) -> None:
        self.engine = engine
        self.bind: Bind | None = None
        self.calls: dict[Shape, Call] = {}

    def load(self, case: Case, threads: int) -> float | None:
        """Returns the seconds that it took, or None if the engine does not apply to the case."""
        self.calls.clear()
        start = time.perf_counter()
        self.bind = self.engine(case, threads)
        return time.perf_counter() - start if self.bind else None

    def prepare(self, case: Case, shape: Shape) -> tuple[Array, float]:
        """Makes the first call at a shape. Returns its result, and the seconds until then."""
        assert self.bind
        inputs = case.inputs(shape)
        start = time.perf_counter()
        self.calls[shape] = self.bind(inputs)
        return np.asarray(self.calls[shape]()), time.perf_counter() - start

    def take_turn(self, shape: Shape) -> float:
        """Calls repeatedly for a moment, and returns the median seconds of a call."""
        call = self.calls[shape]
        marks = [time.perf_counter()]
        while marks[-1] - marks[0] < TURN_SECONDS:
            call()
            marks.append(time.perf_counter())
        # The first calls find the caches filled by another engine, and the threads asleep.
        return float(statistics.median(np.diff(marks[(len(marks) - 1) // 3 :])))


def serve(engine: str, connection: Connection) -> None:
    runner = Runner(pkgutil.resolve_name(ENGINES[engine]))
    while True:
        try:
            method, arguments, keywords = connection.recv()
        except EOFError:
            return
        connection.send(method(runner, *arguments, **keywords))


class Worker:
    """A `Runner` in a child process, which is stopped between requests so that it cannot spin."""

    def __init__(self, engine: str) -> None:
        self.name = engine
        context = multiprocessing.get_context("spawn")
        self.connection, far_end = context.Pipe()
        self.process = context.Process(target=serve, args=(engine, far_end))
        self.process.start()
        far_end.close()

    def run(
        self,
        method: Callable[Concatenate[Runner, Arguments], Result],
        *arguments: Arguments.args,
        **keywords: Arguments.kwargs,
    ) -> Result:
        self.send_signal(signal.SIGCONT)
        try:
            self.connection.send((method, arguments, keywords))
            result: Result = self.connection.recv()
        except (EOFError, ConnectionError):
            raise SystemExit(f"error: the process of engine '{self.name}' failed") from None
        self.send_signal(signal.SIGSTOP)
        return result

    def wait_until_ready(self) -> None:
        """Waits for the imports, which would otherwise slow another engine's compilation."""
        self.run(id)

    def close(self) -> None:
        self.connection.close()
        self.send_signal(signal.SIGCONT)
        self.process.join()

    def send_signal(self, number: signal.Signals) -> None:
        if self.process.pid and self.process.is_alive():
            os.kill(self.process.pid, number)


@contextmanager
def start_workers(engines: list[str], cores: list[int]) -> Iterator[list[Worker]]:
    """Gives a worker for each engine. They and this process are confined to `cores`."""
    os.sched_setaffinity(0, cores)
    # Without these, glibc returns each large temporary to the kernel, and page faults dominate.
    os.environ.update(MALLOC_MMAP_MAX_="0", MALLOC_TRIM_THRESHOLD_=str(1 << 36))
    os.environ.update(DISC_CACHE_MB="0")
    os.environ.update(JAX_PLATFORMS="cpu", OMP_NUM_THREADS=str(len(cores)))
    for name in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"):
        os.environ.pop(name, None)
    with ExitStack() as stack:
        workers = [stack.enter_context(closing(Worker(name))) for name in engines]
        for worker in workers:
            worker.wait_until_ready()
        yield workers
