"""`cmake --build build --target op-page` writes docs/ops.md, and ctest checks it."""

import argparse
import json
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from os import cpu_count
from pathlib import Path

from .samples import INTERNAL, SAMPLES, Sample

ROOT = Path(__file__).parents[2]
PAGE = ROOT / "docs/ops.md"
DEVICES = {"cpu": "cpu", "nvvm": "cuda", "rocdl": "rocm", "spirv": "vulkan"}
# Each further architecture of a GPU would take as long again.
TARGETS = {"cuda": "cuda:sm_90", "rocm": "rocm:gfx942"}
GROUPS = {
    "i1": ["i1"],
    "signed": ["i4", "i8", "i16", "i32", "i64"],
    "unsigned": ["ui4", "ui8", "ui16", "ui32", "ui64"],
    "float": ["f8E4M3FN", "f8E5M2", "f16", "bf16", "f32", "f64"],
    "complex": ["complex<f32>", "complex<f64>"],
}
ELEMENTS = [element for group in GROUPS.values() for element in group]
# The check compiles one op in this many.
CHECK_STRIDE = 40

INTRODUCTION = """\
# Ops and element types

This page is generated: `cmake --build build --target op-page`. It lists each op of the dialects'
records, with the element types at which a use of it passes import. A backend has "yes" if it
compiles that use at all those types, and "library" if it does so by calling a library, which runs
on the CPU. Whether the results are right is for `test/numeric` to say.
[shapes.md](shapes.md#what-import-accepts) has what is refused.

An op of `mhlo` may also be spelled `stablehlo`. The groups of types are:

"""


@dataclass
class Op:
    name: str
    summary: str
    sample: Sample
    elements: list[str] = field(default_factory=list)

    def write_program(self, elements: list[str]) -> str:
        """One function that uses the op at each of `elements`, on one line."""
        uses = [self.sample.write(self.name, e, f"t{i}") for i, e in enumerate(elements)]
        arguments = ", ".join(argument for use in uses for argument in use[0])
        results = {name: each for use in uses for name, each in use[2].items()}
        types = ", ".join(results.values())
        return (
            "func.func private @same(%x: tensor<i1>) -> tensor<i1> { return %x : tensor<i1> }"
            f" func.func @main({arguments}) -> ({types}) {{ {' '.join(use[1] for use in uses)}"
            f' "func.return"({", ".join(results)}) : ({types}) -> () }}'
        )


def run(*command: str | Path, text: str = "") -> subprocess.CompletedProcess[str]:
    """A tool may refuse its input, but not crash."""
    done = subprocess.run(command, input=text, capture_output=True, text=True)
    if done.returncode not in (0, 1):
        sys.exit(f"error: {command[0]} crashed:\n{done.stderr[-3000:]}")
    return done


def read_ops(args: argparse.Namespace, definitions: str) -> list[Op]:
    include = ROOT / "mlir-hlo/include"
    flags = [f"-I{folder}" for folder in (include, *args.include)]
    path = include / "mlir-hlo/Dialect" / definitions
    records = json.loads(run(args.tblgen, "--dump-json", *flags, path).stdout)
    ops = []
    for record in map(records.get, records["!instanceof"]["Op"]):
        dialect, name = records[record["opDialect"]["def"]]["name"], record["opName"]
        if dialect != path.parent.name or name in INTERNAL:
            continue
        kinds = [records[kind["def"]]["!superclasses"] for kind, _ in record["arguments"]["args"]]
        plain = Sample("?xT " * sum("TypeConstraint" in kind for kind in kinds), "?xT")
        key = name.removeprefix("broadcast_") if dialect == "chlo" else name
        ops.append(Op(f"{dialect}.{name}", record["summary"], SAMPLES.get(key, plain)))
    return sorted(ops, key=lambda op: op.name)


def find_elements(args: argparse.Namespace, ops: list[Op]) -> None:
    uses = [(op, element) for op in ops for element in ELEMENTS]
    text = "\n// -----\n".join(op.write_program([element]) for op, element in uses)
    done = run(args.bin / "disc-opt", "--split-input-file", "--mhlo-import", text=text)
    for (op, element), output in zip(uses, done.stdout.split("// -----"), strict=True):
        if output.strip():
            op.elements.append(element)
    if missing := [op.name for op in ops if not op.elements]:
        sys.exit(f"error: utils/op_page/samples.py has no valid use of {', '.join(missing)}")


def name_elements(elements: list[str]) -> str:
    if elements == ELEMENTS:
        return "all"
    names = []
    for name, group in GROUPS.items():
        present = [f"`{element}`" for element in group if element in elements]
        names += [name] if len(present) == len(group) else present
    return ", ".join(names)


def try_backend(args: argparse.Namespace, op: Op, device: str) -> str:
    with tempfile.TemporaryDirectory() as folder:
        source, artifact = Path(folder, "op.mlir"), Path(folder, "op.disc")

        def compiles(elements: list[str]) -> bool:
            source.write_text(op.write_program(elements))
            target = TARGETS.get(device, device)
            command = [args.bin / "disc-compile", source, f"--target={target}", "-o", artifact]
            return run(*command).returncode == 0

        if not compiles(op.elements):
            refused = [element for element in op.elements if not compiles([element])]
            if refused:
                return "no" if refused == op.elements else f"not {name_elements(refused)}"
        # Only such an artifact has this key in its manifest.
        return "library" if b'"library":' in artifact.read_bytes() else "yes"


def write_row(cells: list[str]) -> str:
    return "| " + " | ".join(cells) + " |"


def describe(op: Op) -> list[str]:
    has_elements = op.write_program(["i1"]) != op.write_program(["i4"])
    return [f"`{op.name}`", op.summary, name_elements(op.elements) if has_elements else ""]


def write_page(args: argparse.Namespace, ops: list[Op], devices: list[str]) -> None:
    with ThreadPoolExecutor(cpu_count()) as pool:
        verdicts = pool.map(lambda op: [try_backend(args, op, each) for each in devices], ops)
        rows = [describe(op) + verdict for op, verdict in zip(ops, verdicts, strict=True)]
    groups = [f"- {name}: `{'`, `'.join(group)}`" for name, group in GROUPS.items() if group[1:]]
    header = ["Op", "Meaning", "Element types", *devices]
    table = map(write_row, [header, ["---"] * len(header), *rows])
    PAGE.write_text(INTRODUCTION + "\n".join([*groups, "", *table]) + "\n")


def check_page(args: argparse.Namespace, ops: list[Op], devices: list[str]) -> list[str]:
    """Checks all that import says, and of the backends some ops and each that is not a yes."""
    header, _, *rows = (
        line[2:-2].split(" | ") for line in PAGE.read_text().splitlines() if line.startswith("|")
    )
    expected = {write_row(describe(op)) for op in ops}
    if faults := expected ^ {write_row(row[:3]) for row in rows}:
        return sorted(faults)
    return [
        f"{op.name} on {device}"
        for number, (op, row) in enumerate(zip(ops, rows, strict=True))
        for device, verdict in zip(header, row, strict=True)
        if device in devices
        and (number % CHECK_STRIDE == 0 or verdict != "yes")
        and try_backend(args, op, device) != verdict
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bin", type=Path, required=True, help="the folder of the tools")
    parser.add_argument("--tblgen", required=True)
    parser.add_argument("--include", nargs="+", required=True, help="MLIR's include folders")
    parser.add_argument("--backends", nargs="+", choices=DEVICES, required=True)
    parser.add_argument("--check", action="store_true", help="fail if the page is stale")
    args = parser.parse_args()
    ops = read_ops(args, "mhlo/HloOps.td") + read_ops(args, "chlo/ChloOps.td")
    find_elements(args, ops)
    devices = [device for backend, device in DEVICES.items() if backend in args.backends]
    if not args.check:
        write_page(args, ops, devices)
    elif faults := check_page(args, ops, devices):
        sys.exit("\n".join(["error: docs/ops.md is stale; build the target op-page", *faults]))


if __name__ == "__main__":
    main()
