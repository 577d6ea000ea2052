"""The compile cache: a folder with one artifact for each key.

It needs no lock. An entry appears by a rename, an artifact has a checksum, and one that is loaded
outlives its file.
"""

import hashlib
import os
import re
import shutil
import stat
import tempfile
import time
import warnings
from collections.abc import Sequence
from contextlib import suppress
from decimal import Decimal
from pathlib import Path

from disc import _compiler
from disc._native import Artifact, Error

_DEFAULT_MEGABYTES = 4096


class Entry:
    """The place in the cache for what the compiler makes of a program and flags."""

    def __init__(self, program: Path | bytes, flags: Sequence[str], limit: int) -> None:
        self._program, self._limit = program, limit
        self._stamps = self._take_stamps()
        key = hashlib.sha256(repr((self._stamps[0], flags)).encode())
        if isinstance(program, bytes):
            key.update(b"text " + hashlib.sha256(program).digest())
        else:
            # An artifact names the file that it came from.
            with program.open("rb") as file:
                key.update(bytes(program) + hashlib.file_digest(file, "sha256").digest())
        self._path = _open_folder() / f"{key.hexdigest()}.disc"

    def _take_stamps(self) -> tuple[object, object]:
        file = self._program
        return _compiler.identify(), isinstance(file, Path) and _compiler.stamp(file)

    def load(self) -> Artifact | None:
        with suppress(OSError, Error), self._path.open("rb") as file:
            # What is loaded is the very file that was checked, whatever becomes of its path.
            if _is_private(os.fstat(file.fileno())):
                artifact = Artifact(f"/proc/self/fd/{file.fileno()}")
                with suppress(OSError):
                    _mark_used(file.fileno())
                return artifact
        return None

    def store(self, artifact: Path) -> None:
        with suppress(OSError):
            # The key is wrong if the compiler or the program has changed since it was made.
            if artifact.stat().st_size > self._limit or self._take_stamps() != self._stamps:
                return
            descriptor, part = tempfile.mkstemp(".part", dir=self._path.parent)
            try:
                shutil.copyfile(artifact, part)
                _mark_used(descriptor)
                os.replace(part, self._path)
            finally:
                os.close(descriptor)
                Path(part).unlink(missing_ok=True)
            _shrink(self._path.parent, self._limit)


def find_entry(program: Path | bytes, flags: Sequence[str]) -> Entry | None:
    """Gives nothing if the cache is off, or cannot serve."""
    limit = _read_limit()
    # A pipe can be read only once, and the compiler says what is wrong with any other path.
    if limit == 0 or (isinstance(program, Path) and not os.path.isfile(program)):
        return None
    try:
        return Entry(program, flags, limit)
    except (OSError, RuntimeError) as error:  # The latter says that there is no home folder.
        warnings.warn(f"DISC compiles without its cache: {error}", stacklevel=1)
        return None


def _read_limit() -> int:
    text = os.environ.get("DISC_CACHE_MB") or str(_DEFAULT_MEGABYTES)
    if not re.fullmatch(r"[0-9]+(\.[0-9]+)?", text):
        raise Error(f"DISC_CACHE_MB must be a number of megabytes, or 0, not '{text}'")
    return int(Decimal(text) * 1_000_000)


def _open_folder() -> Path:
    caches = os.environ.get("XDG_CACHE_HOME") or "~/.cache"
    root = Path(os.environ.get("DISC_CACHE_DIR") or f"{caches}/disc").expanduser()
    # Users may share the root, and nothing else in it is ever touched.
    folder = root.absolute() / f"artifacts-{os.geteuid()}"
    folder.mkdir(0o700, parents=True, exist_ok=True)
    if not _is_private(folder.stat()):
        raise PermissionError(f"other users can write to '{folder}'")
    return folder


def _is_private(status: os.stat_result) -> bool:
    """Artifacts are native code, so whoever can write one can run what they like."""
    return status.st_uid == os.geteuid() and not status.st_mode & (stat.S_IWGRP | stat.S_IWOTH)


def _mark_used(descriptor: int) -> None:
    # The file system's own clock is too coarse to order entries.
    now = time.time_ns()
    os.utime(descriptor, ns=(now, now))


def _shrink(folder: Path, limit: int) -> None:
    """Removes what was used least recently. That includes parts whose writer was killed."""
    files = []
    for file in os.scandir(folder):
        if file.name.endswith((".disc", ".part")):
            with suppress(FileNotFoundError):
                files.append((file.stat().st_mtime_ns, file.stat().st_size, file.path))
    for _, size, path in sorted(files, reverse=True):
        limit -= size
        if limit < 0:
            Path(path).unlink(missing_ok=True)
