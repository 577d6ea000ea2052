"""Formats measurements as Markdown."""

import statistics

from tabulate import tabulate

from benchmarks.limits import Limits
from benchmarks.measure import Measurement, Timings

OURS = "disc"


def table(header: list[str], rows: list[list[str]]) -> str:
    return str(tabulate(rows, header, "pipe", stralign="right", disable_numparse=True))


def is_comparison(measurement: Measurement) -> bool:
    return OURS in measurement.load and len(measurement.load) > 1


def speedup(timings: Timings) -> float:
    fastest_peer = min(timings.median(engine) for engine in timings.rounds if engine != OURS)
    return fastest_peer / timings.median(OURS)


def spread(timings: Timings) -> float:
    """The median distance of a round from its engine's median, for the least steady engine."""
    return max(
        statistics.median(abs(seconds / timings.median(engine) - 1) for seconds in rounds)
        for engine, rounds in timings.rounds.items()
    )


def compile_seconds(measurement: Measurement, engine: str) -> float:
    """What the engine spent, beyond its steady time, until it had run at every shape."""
    extra = sum(t.first_call[engine] - t.median(engine) for t in measurement.timings)
    return measurement.load[engine] + max(extra, 0)


def format_row(measurement: Measurement, timings: Timings, limits: Limits) -> list[str]:
    least = limits.least_seconds(timings.flops, timings.traffic)
    medians = [timings.median(engine) for engine in measurement.load]
    return [
        " x ".join(map(str, timings.shape)),
        *(f"{seconds * 1e6:,.1f} ({least / seconds:.0%})" for seconds in medians),
        f"{spread(timings):.0%}",
        *([f"{speedup(timings):.2f}"] if is_comparison(measurement) else []),
    ]


def format_case(measurement: Measurement, limits: Limits) -> str:
    header = [" x ".join(measurement.case.extents), *measurement.load, "spread"]
    header += ["speedup"] if is_comparison(measurement) else []
    rows = [format_row(measurement, timings, limits) for timings in measurement.timings]
    compiles = [f"{name} {compile_seconds(measurement, name):.1f} s" for name in measurement.load]
    return (
        f"## {measurement.case.name}\n\n"
        "Microseconds a call, and the share of the machine's limit "
        f"({limits.flops_per_second / 1e9:.0f} GFLOP/s, {limits.bytes_per_second / 1e9:.0f} GB/s):"
        "\n\n"
        f"{table(header, rows)}\n\n"
        f"Compiling for all these shapes: {', '.join(compiles)}.\n"
    )


def format_summary(measurements: list[Measurement]) -> str:
    speedups = {m.case.name: [speedup(timings) for timings in m.timings] for m in measurements}
    speedups["all"] = [ratio for ratios in speedups.values() for ratio in ratios]
    rows = [
        [name, f"{statistics.geometric_mean(ratios):.2f}", f"{min(ratios):.2f}"]
        for name, ratios in speedups.items()
    ]
    return f"## Speedup over the fastest peer\n\n{table(['case', 'geomean', 'worst'], rows)}"
