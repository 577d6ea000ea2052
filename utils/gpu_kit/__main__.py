"""Builds an archive that checks DISC on another machine: unpack it there, and start `run`."""

import argparse
import functools
import json
import os
import platform
import random
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from gpu_kit.case import Case, find_cases, read_case, write_case
from gpu_kit.programs import OWN_CASES

MOST_BYTES = 48 << 20

# A bare `cpu` would mean this machine's, which the other machine may lack.
TARGETS = {
    "cpu": "cpu:avx2" if platform.machine() == "x86_64" else "cpu",
    "nvvm": "cuda",
    "rocdl": "rocm",
    "spirv": "vulkan",
}


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="gpu-kit", description=__doc__)
    add = parser.add_argument
    add("folders", nargs="*", type=Path, help="more cases, each a NAME.mlir with a NAME.npz")
    add("--sample", type=int, metavar="N", help="take at most N cases from each folder")
    add("--filter", default="", metavar="REGEX", help="take only the cases whose names match")
    add("--target", action="append", help="by default, one for each backend that is built")
    add("--build", type=Path, default=Path(__file__).parents[2] / "build", metavar="FOLDER")
    add("-o", "--output", type=Path, help="by default, gpu-kit.tar.xz in the build folder")
    return parser.parse_args()


def choose_cases(options: argparse.Namespace) -> dict[str, Callable[[], Case]]:
    def is_wanted(name: str) -> bool:
        return re.search(options.filter, name) is not None

    cases = {name: make for name, make in OWN_CASES.items() if is_wanted(name)}
    for folder in options.folders:
        found = list(find_cases(folder))
        if not found:
            sys.exit(f"error: {folder} holds no NAME.mlir with a NAME.npz")
        found = [each for each in found if is_wanted(each[0])]
        if options.sample is not None and options.sample < len(found):
            found = sorted(random.Random(0).sample(found, options.sample))
        cases |= {name: functools.partial(read_case, program) for name, program in found}
    if not cases:
        sys.exit(f"error: no case matches '{options.filter}'")
    return cases


def compile_case(case: Case, target: str, build: Path, folder: Path) -> list[str] | None:
    """Gives nothing, or else the outcome to show in place of running the case, and its cause."""
    command = [str(build.resolve() / "bin/disc-compile"), "program.mlir", f"--target={target}"]
    command += [f"--weight={index}" for index in range(len(case.weights))]
    command += ["-o", f"{target}.disc"]
    done = subprocess.run(command, cwd=folder, capture_output=True, errors="replace", check=False)
    if done.returncode == 0:
        return None
    if done.returncode == 1 and (error := re.search("error: (.*)", done.stderr)):
        return ["not compiled", error[1]]
    return ["crashed", f"disc-compile ended with status {done.returncode}"]


def add_case(name: str, case: Case, targets: list[str], build: Path, kit: Path) -> dict[str, Any]:
    folder = kit / "cases" / name
    folder.mkdir(parents=True)
    (folder / "program.mlir").write_text(case.program)
    faults = {target: compile_case(case, target, build, folder) for target in targets}
    (folder / "program.mlir").unlink()
    for target, fault in faults.items():
        if fault and name in OWN_CASES:
            sys.exit(f"error: cannot compile {name} for {target}: {fault[1]}")
    if not all(faults.values()):
        write_case(case, folder)
    return faults


def add_runtime(build: Path, drivers: dict[str, str], kit: Path) -> None:
    """`drivers` names the test kernels of each, or has "" if those are not built."""
    files = {
        "bin/disc-run": build / "bin/disc-run",
        "bin/disc-driver-tests": build / "runtime/test/disc-driver-tests",
        "lib/libdisc_runtime.so": build / "lib/libdisc_runtime.so",
        "lib/worker.py": Path(__file__).parent / "payload/worker.py",
        "run": Path(__file__).parent / "payload/run",
    }
    for driver, kernels in drivers.items():
        if not kernels:
            sys.exit(f"error: the test kernels of the {driver} driver are not built")
        files[f"lib/disc/drivers/{driver}.so"] = build / f"lib/disc/drivers/{driver}.so"
        files[f"lib/test-kernels/{driver}"] = Path(kernels)
    for name, source in files.items():
        (kit / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(source, kit / name)


def add_libraries(build: Path, kit: Path) -> None:
    """They are large and slow to pack, so they come only if a case calls one."""
    if any(b'"library":' in artifact.read_bytes() for artifact in kit.glob("cases/**/*.disc")):
        shutil.copytree(build / "lib/disc/libraries", kit / "lib/disc/libraries")


def pack(kit: Path, output: Path) -> None:
    packed = kit.with_suffix(".tar.xz")
    with tarfile.open(packed, "w:xz") as archive:
        archive.add(kit, kit.name)
    size = packed.stat().st_size
    if size >= MOST_BYTES:
        sys.exit(
            f"error: the kit takes {size >> 20} MiB, and must be under {MOST_BYTES >> 20}; "
            "use --sample, --filter or --target"
        )
    shutil.move(packed, output)
    print(f"Wrote {output}, of {size / 2**20:.1f} MiB.")


def main() -> None:
    options = parse_options()
    build = options.build
    contents = json.loads((build / "utils/gpu-kit.json").read_text())
    targets = options.target or [TARGETS[each] for each in contents["backends"].split()]
    cases = choose_cases(options)
    print(f"Compiling {len(cases)} cases for {', '.join(targets)}.", flush=True)
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(os.cpu_count()) as pool:
        kit = Path(folder, "gpu-kit")
        add_runtime(build, contents["drivers"], kit)
        faults = pool.map(lambda name: add_case(name, cases[name](), targets, build, kit), cases)
        index = {"targets": targets, "cases": dict(zip(cases, faults, strict=True))}
        (kit / "cases/index.json").write_text(json.dumps(index))
        add_libraries(build, kit)
        pack(kit, options.output or build / "gpu-kit.tar.xz")


main()
