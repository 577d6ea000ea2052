"""What a model remembers of its weights, for pickling.

The runtime cannot give them back, since it keeps many only in a packed form.
"""

import copy
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

from numpy.typing import ArrayLike

from disc._compiler import stamp
from disc._native import Error, Tensor

Values: TypeAlias = dict[str, ArrayLike] | bytes
"""Arrays by name, or the contents of a safetensors file."""


@dataclass
class KeptWeights:
    values: Values

    def get(self) -> Values:
        return self.values


class _DroppedWeights:
    def get(self) -> Values:
        raise Error(
            "cannot pickle this model: it did not keep the arrays of its weights; "
            "compile or load it with keep_weights=True, or with weights from a file"
        )


class _WeightsFile:
    def __init__(self, path: Path) -> None:
        self._path, self._stamp = path, None
        # The runtime reports a file that cannot be read.
        with suppress(OSError):
            self._stamp = stamp(path)

    def get(self) -> Values:
        with suppress(OSError):
            contents = self._path.read_bytes()
            if stamp(self._path) == self._stamp:
                return contents
        raise Error(f"cannot pickle this model: '{self._path}' has changed since it was loaded")


def remember_weights(
    arrays: dict[str, ArrayLike], path: str | os.PathLike[str] | None, keep: bool
) -> KeptWeights | _DroppedWeights | _WeightsFile:
    if path is not None:
        return _WeightsFile(Path(path).absolute())
    if arrays and not keep:
        return _DroppedWeights()
    # The caller may change its arrays later.
    return KeptWeights({name: _copy(array) for name, array in arrays.items()})


def _copy(array: ArrayLike) -> ArrayLike:
    return array.numpy() if isinstance(array, Tensor) else copy.deepcopy(array)


@contextmanager
def open_weights(values: Values) -> Iterator[dict[str, ArrayLike] | str]:
    """Gives the values in a form that a model takes."""
    if isinstance(values, dict):
        yield values
        return
    with tempfile.NamedTemporaryFile(prefix="disc-") as file:
        file.write(values)
        file.flush()
        yield file.name
