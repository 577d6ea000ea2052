"""Checks that a program gives one artifact, wherever its compilation stops and goes on."""

import argparse
import subprocess
import sys
from pathlib import Path

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("program")
parser.add_argument("folder", type=Path, help="for the dumps")
parser.add_argument("--plugin", required=True)
parser.add_argument("--target", required=True)
args, flags = parser.parse_known_args()
target = f"--target={args.target}"
flags.append(target)


def run(tool, *arguments, given=b"", locations=True):
    # An artifact has source lines for its profile, so text must keep its locations.
    printing = f"--mlir-print-debuginfo={int(locations)}"
    command = [tool, f"--load-pass-plugin={args.plugin}", printing, *arguments]
    return subprocess.run(command, input=given, stdout=subprocess.PIPE, check=True).stdout


def expect(condition, problem):
    if not condition:
        sys.exit(f"error: {problem}")


program = Path(args.program).read_bytes()
artifact = run("disc-compile", *flags, f"--dump-dir={args.folder}", "-o", "-", given=program)
dumps = sorted(args.folder.glob("0?-*.mlir"))
expect(len(dumps) == 9, f"the dumps are {dumps}")

# One relay goes a stage at a time, and through both tools' text and bytecode after each.
relay = program
for dump in dumps:
    stop = f"--compile-to={dump.stem[3:]}"
    relay = run("disc-compile", *flags, stop, "--emit-bytecode", given=relay)
    text = run("disc-opt", given=relay)
    ours, dumped = (
        run("disc-opt", given=each, locations=False) for each in (text, dump.read_bytes())
    )
    expect(ours == dumped, f"{stop} does not give {dump}")
    relay = run("disc-opt", "--emit-bytecode", given=text)
    # From `fused` on, the IR names its target.
    resumed = run("disc-compile", dump, "-o", "-", *([target] if dump in dumps[:2] else []))
    expect(resumed == artifact, f"{dump} gives another artifact")
expect(run("disc-compile", "-o", "-", given=relay) == artifact, "the relay gives another artifact")
