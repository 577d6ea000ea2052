"""Checks random programs against NumPy, and counts those with each op, type and kind of kernel."""

import argparse
import os
import re
import sys
import textwrap
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from ..hlo import walk
from .families import FAMILIES
from .graph import Graph
from .trial import Runner, Trial

MOST_STEPS = 4


def generate(seed, families=FAMILIES, most_steps=MOST_STEPS):
    """Gives the trial, and the result of each step."""
    graph = Graph(seed, {f: weight for name in families for f, weight in FAMILIES[name].items()})
    graph.grow(graph.number(2, most_steps))
    # Some inner values are results too, since a value with several users fuses differently.
    operands = [y for x in graph.pool for y in (*x.operands, *x.captured)]
    used = set(walk(operands, lambda x: "get_dimension_size" in (x.text or "")))
    results = [x for x in graph.pool if x not in used or graph.chance(0.1)]
    return Trial(results, graph.cases), graph.pool


def find_features(source):
    """Leaves out the small tensors of i32, which are nearly all arithmetic on shapes."""
    ops = re.findall(r'= "(?:stablehlo\.)?([\w.]+)"(?!.*-> \(tensor<(?:\dx)?i32>\)$)', source, re.M)
    ops += re.findall(r'call_target_name = "(?:stablehlo\.)?([\w.]+)"', source)
    elements = re.findall(r"tensor<(?!\dxi32)(?:[\d?]+x)+(\w+(?:<\w+>)?)>", source)
    return set(ops), set(elements)


def check(seeds, target, generate=generate, shrinks=True):
    """Prints each fault as it is found. Gives the seeds of those, and counts of features."""
    local = threading.local()

    def check_one(seed):
        local.runner = getattr(local, "runner", None) or Runner(target)
        trial, steps = generate(seed)
        features = find_features(trial.source)
        fault, kernels = trial.find_fault(local.runner), local.runner.kernels
        if fault:
            if shrinks:
                trial, fault = trial.shrink(fault, steps, local.runner)
            print(f"seed {seed} on {target}: {fault.text}\n{trial.describe()}\n", flush=True)
        return fault, *features, kernels

    with ThreadPoolExecutor(os.cpu_count()) as threads:
        faults, *features = zip(*threads.map(check_one, seeds), strict=True)
    failed = [seed for seed, fault in zip(seeds, faults, strict=True) if fault]
    return failed, *(Counter(x for each in found for x in each) for found in features)


def main():
    parser = argparse.ArgumentParser(prog="utils/fuzz", description=__doc__)
    parser.add_argument("--target", default="cpu")
    parser.add_argument("--seed", type=int, default=0, help="that of the first program")
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--families", nargs="+", choices=FAMILIES, default=list(FAMILIES))
    parser.add_argument("--steps", type=int, default=MOST_STEPS, help="the most that a program has")
    parser.add_argument("--no-shrink", action="store_true", help="print faulty programs whole")
    flags = parser.parse_args()
    seeds = range(flags.seed, flags.seed + flags.count)
    draw = partial(generate, families=flags.families, most_steps=flags.steps)
    failed, *counts = check(seeds, flags.target, draw, not flags.no_shrink)
    for counter in counts:
        print(
            textwrap.fill(" ".join(f"{name}={n}" for name, n in sorted(counter.items())), 100), "\n"
        )
    print(f"{flags.count - len(failed)} of {flags.count} agree on {flags.target}; failed: {failed}")
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main())
