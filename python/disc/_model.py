"""Loaded models."""

import os
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from disc._bound_weights import KeptWeights, open_weights, remember_weights
from disc._native import Artifact, Context, Error
from disc._options import check_load_options, check_path

StrPath: TypeAlias = str | os.PathLike[str]

Weights: TypeAlias = Mapping[str, ArrayLike] | Sequence[ArrayLike] | StrPath
"""Arrays by name, arrays in the signature's order, or the path of a safetensors file."""


class Parameter(NamedTuple):
    """An input, weight or output of a model. A dynamic extent is None, as is an unranked shape."""

    name: str
    dtype: np.dtype[Any]
    shape: tuple[int | None, ...] | None


class Model(Context):
    """A compiled model on a device. Call it on arrays, from any number of threads.

    It pickles with its weights, and is loaded anew with the same `device` and `threads` options.
    """

    def __init__(
        self,
        artifact: Artifact,
        device: str,
        weights: Weights | None,
        threads: int | None,
        *,
        may_lack_device: bool = False,
        keep_weights: bool = False,
    ) -> None:
        self._artifact = artifact
        if isinstance(weights, str | os.PathLike):
            arrays, path = {}, weights
        else:
            arrays, path = self._by_name(weights), None
        self._placement = device, threads, may_lack_device
        self._bound = remember_weights(arrays, path, keep_weights)
        super().__init__(artifact, device, threads or 0, arrays, path, may_lack_device)

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_artifact": self._artifact.contents(), "_bound": self._bound.get()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)
        device, threads, may_lack_device = self._placement
        with tempfile.NamedTemporaryFile(prefix="disc-") as file:
            file.write(state["_artifact"])
            file.flush()
            artifact = Artifact(file.name)
        with open_weights(state["_bound"]) as weights:
            Model.__init__(
                self, artifact, device, weights, threads, may_lack_device=may_lack_device
            )
        self._bound = KeptWeights(state["_bound"])

    def _by_name(
        self, arrays: Mapping[str, ArrayLike] | Sequence[ArrayLike] | None
    ) -> dict[str, ArrayLike]:
        if arrays is None:
            return {}
        names = [weight.name for weight in self.weights]
        if isinstance(arrays, Mapping):
            return {name: arrays[name] for name in names if name in arrays}
        if len(arrays) != len(names):
            raise Error(f"the model takes {len(names)} weights, but was given {len(arrays)}")
        return dict(zip(names, arrays, strict=True))

    @property
    def inputs(self) -> list[Parameter]:
        """What a call takes."""
        return [_parameter(*fields) for fields in self._artifact.inputs()]

    @property
    def weights(self) -> list[Parameter]:
        """What was bound at load."""
        return [_parameter(*fields) for fields in self._artifact.weights()]

    @property
    def outputs(self) -> list[Parameter]:
        """What a call gives."""
        return [_parameter(*fields) for fields in self._artifact.outputs()]

    def save(self, path: StrPath) -> None:
        """Writes the artifact, which holds no weight that was bound at load.

        A file already at `path` stays whole until the new one is complete.
        """
        check_path("path", path)
        target = Path(path).resolve()
        try:
            if target.exists() and not target.is_file():
                raise Error(f"cannot write '{path}': it is not a regular file")
            # A file in a temporary folder gets the usual permissions, unlike a temporary file.
            with tempfile.TemporaryDirectory(dir=target.parent, prefix=".disc-") as folder:
                temporary = Path(folder, "model.disc")
                temporary.write_bytes(self._artifact.contents())
                temporary.replace(target)
        except OSError as error:
            raise Error(f"cannot write '{path}': {error.strerror}") from error


def _parameter(name: str, dtype: np.dtype[Any], extents: list[int] | None) -> Parameter:
    if extents is None:
        return Parameter(name, dtype, None)
    return Parameter(name, dtype, tuple(None if extent < 0 else extent for extent in extents))


def load(
    path: StrPath,
    device: str = "auto",
    *,
    weights: Weights | None = None,
    threads: int | None = None,
    keep_weights: bool = False,
) -> Model:
    """Loads a `.disc` file. It holds native code, so trust it as you would a library.

    `device` is such as "cpu" or "cuda:1", or "auto" for the best that can run the model. `weights`
    gives the values of the arguments that were declared as weights. They are not needed afterwards.
    `threads` defaults to one per usable core. With `keep_weights` the model keeps a copy of the
    arrays in `weights`, without which it cannot be pickled.
    """
    check_path("path", path)
    check_load_options(device, weights, threads)
    return Model(Artifact(path), device, weights, threads, keep_weights=keep_weights)
