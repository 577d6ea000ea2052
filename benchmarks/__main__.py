"""Times DISC against its peers, and prints the figures as Markdown."""

import argparse
import os

from benchmarks import report
from benchmarks.cases import CASES
from benchmarks.engines import DEFAULT_ENGINES, ENGINES
from benchmarks.limits import measure_limits
from benchmarks.measure import measure
from benchmarks.worker import start_workers


def parse_arguments(cores: int) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="benchmarks/run", description=__doc__)
    parser.add_argument("--cases", nargs="+", choices=CASES, default=list(CASES))
    parser.add_argument("--engines", nargs="+", choices=ENGINES, default=DEFAULT_ENGINES)
    parser.add_argument("--seed", type=int, default=0, help="draws the shapes")
    parser.add_argument("--shapes", type=int, default=8, help="for each case, with both ends")
    parser.add_argument("--threads", type=int, default=cores, help="by default, one for each core")
    parser.add_argument("--rounds", type=int, default=7, help="turns of each engine at each shape")
    options = parser.parse_args()
    for flag, least in {"seed": 0, "shapes": 2, "threads": 1, "rounds": 1}.items():
        if getattr(options, flag) < least:
            parser.error(f"--{flag} must be at least {least}")
    if options.threads > cores:
        parser.error(f"--threads is {options.threads}, but only {cores} cores are usable")
    return options


def main() -> None:
    usable = sorted(os.sched_getaffinity(0))
    options = parse_arguments(len(usable))
    cores = usable[: options.threads]
    measurements = []
    with start_workers(options.engines, cores) as workers:
        limits = measure_limits(cores)
        print(f"Seed {options.seed}, {options.threads} threads, {options.rounds} rounds.\n")
        for case in (CASES[name] for name in options.cases):
            shapes = case.shapes(options.seed, options.shapes)
            measurements.append(measure(case, shapes, workers, options.threads, options.rounds))
            limits = limits.best(measure_limits(cores))
            if measurements[-1].load:
                print(report.format_case(measurements[-1], limits), flush=True)
    if comparisons := list(filter(report.is_comparison, measurements)):
        print(report.format_summary(comparisons))


if __name__ == "__main__":
    main()
