"""The time that each kernel takes."""

import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from disc import _native
from disc._model import StrPath
from disc._options import check_path


class ProfileRow(NamedTuple):
    """The totals of one kernel at one source line. Models count from 0, by their first call."""

    model: int
    name: str
    source: str
    runs: int
    seconds: float
    flops: float
    bytes: float


class Profile:
    """What `profile` records. Printing it gives a table. Reading it ends the recording."""

    def __init__(self, recording: _native.Profile) -> None:
        self._recording = recording

    def __str__(self) -> str:
        return self._recording.table().rstrip("\n")

    @property
    def rows(self) -> list[ProfileRow]:
        """The rows of the table, with the slowest first."""
        return [ProfileRow(*fields) for fields in self._recording.rows()]

    def save_trace(self, path: StrPath) -> None:
        """Writes a JSON file that Perfetto opens."""
        check_path("path", path)
        try:
            Path(path).write_text(self._recording.trace())
        except OSError as error:
            raise _native.Error(f"cannot write '{path}': {error.strerror}") from error


@contextlib.contextmanager
def profile() -> Iterator[Profile]:
    """Times the kernels of every model that any thread calls during a `with` block."""
    recording = _native.Profile()
    try:
        yield Profile(recording)
    finally:
        recording.stop()
