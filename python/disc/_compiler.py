"""disc-compile, run in a subprocess so that DISC's LLVM never meets a framework's."""

import functools
import os
import platform
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from disc._native import Error

PATH = Path(__file__).parent / "bin" / "disc-compile"


def check_installed() -> None:
    if not PATH.exists():
        raise Error(
            f"there is no compiler at {PATH}; "
            "a runtime-only install of DISC loads artifacts, but cannot make them"
        )


def run(arguments: Sequence[str], folder: Path) -> None:
    """Runs the compiler in `folder`, which also gets all that it leaves if it is stopped."""
    try:
        with _open_terminal() as terminal:
            done = subprocess.run(
                [PATH, *arguments, *(f"--status-fd={each}" for each in terminal)],
                cwd=folder,
                env=os.environ | {"TMPDIR": str(folder)},
                pass_fds=terminal,
                capture_output=True,
                errors="replace",
                check=False,
            )
    except OSError as error:
        raise Error(f"cannot run {PATH}: {error.strerror}") from error
    if done.returncode != 0:
        raise Error(done.stderr.strip() or f"disc-compile ended with status {done.returncode}")


@contextmanager
def _open_terminal() -> Iterator[list[int]]:
    """Gives a descriptor of its own for standard error, if that is a terminal."""
    try:
        terminal = [os.dup(sys.stderr.fileno())] if sys.stderr.isatty() else []
    except (AttributeError, OSError, ValueError):
        # Notebooks and loggers put all kinds of objects there.
        terminal = []
    try:
        yield terminal
    finally:
        for descriptor in terminal:
            os.close(descriptor)


def identify() -> object:
    """Describes all that decides the compiler's output, apart from its arguments."""
    prefix = PATH.resolve().parents[1]
    files = [
        PATH,
        *sorted((prefix / "lib").rglob("*")),
        *_list_libraries(os.environ.get("LD_LIBRARY_PATH"), os.environ.get("LD_PRELOAD")),
        Path(os.environ.get("CUDA_HOME", "/"), "bin", "ptxas"),
        Path(shutil.which("ptxas") or "/"),
    ]
    return _describe_cpu(), [(str(file), stamp(file)) for file in files if os.path.isfile(file)]


def stamp(file: Path) -> tuple[int, ...]:
    """Changes whenever the file does."""
    status = file.stat()
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


@functools.cache
def _list_libraries(*search_settings: str | None) -> list[Path]:
    """Asks the dynamic loader what the compiler loads, since LLVM may lie anywhere."""
    listing = subprocess.run(
        [PATH],
        env=os.environ | {"LD_TRACE_LOADED_OBJECTS": "1"},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        check=False,
    ).stdout
    return [Path(os.fsdecode(path)) for path in re.findall(rb"(/.*) \(0x", listing)]


@functools.cache
def _describe_cpu() -> str:
    """A target with no architecture stands for the best that this CPU has."""
    with open("/proc/cpuinfo") as lines:
        features = next((line for line in lines if line.startswith(("flags", "Features"))), "")
    return platform.machine() + features
