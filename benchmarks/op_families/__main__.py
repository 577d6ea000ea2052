"""Times each family of ops beside XLA, at a usual size and at ten times that."""

import argparse
import os
import re
import statistics

from benchmarks import report
from benchmarks.measure import Measurement, measure
from benchmarks.op_families.family import GROWTH
from benchmarks.op_families.table import FAMILIES
from benchmarks.worker import start_workers

# The first is the judge of the other's results.
ENGINES = ["xla", report.OURS]
HEADER = [
    *("family", "n", "µs", "speedup"),
    *(f"µs at {GROWTH}n", "speedup", "growth", "XLA's growth"),
]


def format_row(measurement: Measurement) -> list[str]:
    usual, large = measurement.timings
    row = [measurement.case.name, f"{usual.shape[0]:,}"]
    for timings in (usual, large):
        row += [f"{timings.median(report.OURS) * 1e6:,.0f}", f"{report.speedup(timings):.2f}"]
    return row + [f"{large.median(name) / usual.median(name):.1f}" for name in ENGINES[::-1]]


def main() -> None:
    parser = argparse.ArgumentParser(prog="benchmarks/families", description=__doc__)
    parser.add_argument("pattern", nargs="?", default="", type=re.compile, help="selects by name")
    parser.add_argument("--rounds", type=int, default=5, help="turns of each engine at each size")
    options = parser.parse_args()
    families = [family for family in FAMILIES if options.pattern.search(family.name)]
    if not families:
        parser.error(f"no family's name matches '{options.pattern.pattern}'")
    if options.rounds < 1:
        parser.error("--rounds must be at least 1")

    cores = sorted(os.sched_getaffinity(0))
    with start_workers(ENGINES, cores) as workers:
        measurements = [
            measure(family, family.shapes(0, 2), workers, len(cores), options.rounds)
            for family in families
        ]
    print(report.table(HEADER, list(map(format_row, measurements))))
    speedups = [report.speedup(timings) for each in measurements for timings in each.timings]
    print(
        f"\nSpeedup: geomean {statistics.geometric_mean(speedups):.2f}, worst {min(speedups):.2f}."
    )


if __name__ == "__main__":
    main()
