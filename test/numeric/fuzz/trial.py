"""Compiles and runs a program, compares its results with NumPy's, and shrinks one that fails."""

import ctypes
import mmap
import re
import signal
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass, replace
from multiprocessing import get_context

import numpy as np

import disc

from ..arithmetic import widen
from ..hlo import Input, walk, write_program
from ..program import identical
from .exact import parts

SECONDS_TO_HANG = 120


def _fenced(values, at_end):
    """A copy that lies against a page which cannot be read, so that a stray read crashes."""
    page = mmap.PAGESIZE
    size = -(-values.nbytes // page) * page
    memory = np.frombuffer(mmap.mmap(-1, size + 2 * page), np.uint8)
    for offset in (0, page + size):
        ctypes.CDLL(None).mprotect(ctypes.c_void_p(memory.ctypes.data + offset), page, 0)
    start = page + (size - values.nbytes) * at_end
    copy = memory[start : start + values.nbytes].view(values.dtype).reshape(values.shape)
    copy[...] = values
    return copy


def _compile_and_run(source, target, weights, calls):
    signal.alarm(SECONDS_TO_HANG)
    try:
        model = disc.compile(source, target, weights=weights)
        answers = []
        for index, inputs in enumerate(calls):
            copies = [_fenced(each, at_end=(index + i) % 3 != 1) for i, each in enumerate(inputs)]
            outputs = model(*copies)
            if any(x.tobytes() != y.tobytes() for x, y in zip(inputs, copies, strict=True)):
                raise disc.Error("the call changed an input")
            answers.append(outputs if isinstance(outputs, tuple) else [outputs])
        return answers, model.kernels
    except disc.Error as error:
        return str(error), []
    finally:
        signal.alarm(0)


class Runner:
    """A process of its own, which a crash or a hang can take with it."""

    def __init__(self, target):
        self.target, self.process = target, None
        self.kernels = set()  # Their kinds, in the last program.

    def __call__(self, source, weights, calls):
        """Gives the outputs of each call, or else the text of an error."""
        self.process = self.process or ProcessPoolExecutor(1, get_context("spawn"))
        try:
            job = self.process.submit(_compile_and_run, source, self.target, weights, calls)
            answers, kernels = job.result()
        except BrokenProcessPool:
            self.process, answers, kernels = None, "the process crashed or hung", []
        self.kernels = {re.sub(r"_\d+", "", name) for name in kernels}
        return answers


@dataclass
class Fault:
    kind: str
    text: str


def compare(actual, expected):
    if (actual.shape, actual.dtype) != (expected.shape, expected.dtype):
        return f"{actual.dtype}{actual.shape}, expected {expected.dtype}{expected.shape}"
    with np.errstate(invalid="ignore"):
        is_right = identical(parts(widen(actual)), parts(widen(expected)))
    wrong = np.argwhere(~(is_right.all(0) if actual.dtype.kind == "c" else is_right))
    if not len(wrong):
        return None
    at = tuple(wrong[0].tolist())
    return f"{len(wrong)} of {actual.size} wrong: {actual[at]} at {at}, expected {expected[at]}"


@dataclass(frozen=True)
class Trial:
    """`cases` have the values of all tensors. Those in `cuts` are passed in, and not computed."""

    results: list
    cases: list
    cuts: frozenset = frozenset()

    @property
    def tensors(self):
        return walk(self.results, self.cuts.__contains__)

    @property
    def weights(self):
        return [x for x in self.tensors if isinstance(x, Input) and x.weight]

    @property
    def inputs(self):
        return [
            x for x in self.tensors if x in self.cuts or (isinstance(x, Input) and not x.weight)
        ]

    @property
    def source(self):
        return write_program([*self.weights, *self.inputs], self.results)

    def find_fault(self, runner):
        weights, inputs = [self.cases[0][x] for x in self.weights], self.inputs
        answers = runner(self.source, weights, [[case[x] for x in inputs] for case in self.cases])
        if isinstance(answers, str):
            return Fault(re.sub(r"\S*\d\S*", "", answers.splitlines()[0])[:40], answers)
        for case, outputs in zip(self.cases, answers, strict=True):
            for index, (x, actual) in enumerate(zip(self.results, outputs, strict=True)):
                if text := compare(actual, case[x]):
                    return Fault("wrong", f"result {index}: {text}")
        return None

    def shrink(self, fault, steps, runner):
        """Gives a smaller trial, and its fault of the same kind. `steps` are exact tensors."""
        trial = self

        def attempt(**changes):
            nonlocal trial, fault
            smaller = replace(trial, **changes)
            if (found := smaller.find_fault(runner)) and found.kind == fault.kind:
                trial, fault = smaller, found
                return True
            return False

        by_size = sorted(self.cases, key=lambda case: sum(case[x].size for x in self.inputs))
        any(attempt(cases=[case]) for case in by_size)
        if not any(attempt(results=[x]) for x in steps if x in self.tensors):
            for x in self.results:
                if others := [each for each in trial.results if each is not x]:
                    attempt(results=others)
        for x in reversed(trial.tensors):
            is_data = x.operands and x.rank and (x.element != "i32" or x in steps)
            if is_data and x in trial.tensors and x not in trial.results:
                attempt(cuts=trial.cuts | {x})
        return trial, fault

    def describe(self):
        values = [self.cases[0][x] for x in (*self.weights, *self.inputs)]
        lines = [
            f"%varg{i} {each.shape}: {np.array2string(each.ravel(), 200, threshold=24)}"
            for i, each in enumerate(values)
        ]
        return "\n".join([f"{self.source}{len(self.weights)} arguments are weights", *lines])
