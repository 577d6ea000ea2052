"""What an engine needs to know about a workload."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any

import jax
import numpy as np
import onnx
import torch
from numpy.typing import NDArray

Array = NDArray[Any]
Shape = tuple[int, ...]
JaxWeights = Mapping[str, jax.Array]
TorchWeights = Mapping[str, torch.Tensor]


class Case(ABC):
    """One function, written in both JAX and PyTorch, and the shapes at which it is timed."""

    name: str
    # The smallest and the largest value of each extent that varies. A Shape has one value for each.
    extents: Mapping[str, tuple[int, int]]
    # Each input's shape, with an extent's name where it varies.
    signature: tuple[tuple[str | int, ...], ...]
    constraints: tuple[str, ...] = ()

    @abstractmethod
    def in_jax(self, weights: JaxWeights, *inputs: jax.Array) -> jax.Array: ...

    def in_torch(self, weights: TorchWeights, *inputs: torch.Tensor) -> torch.Tensor:
        raise NotImplementedError(f"{self.name} is not written in PyTorch")

    def reference(self, shape: Shape) -> Array | None:
        """Computes the case in double precision, so that no engine is the judge of the others.

        None makes the first engine the judge.
        """

        def widen(array: Array) -> torch.Tensor:
            return torch.from_numpy(array.astype(np.float64) if array.dtype.kind == "f" else array)

        weights = {name: widen(array) for name, array in self.weights().items()}
        return np.asarray(self.in_torch(weights, *map(widen, self.inputs(shape))), np.float32)

    def in_fused_onnx(self) -> onnx.ModelProto | None:
        """Returns the function in ONNX Runtime's own fused operators, if it has some for it."""
        return None

    def weights(self) -> dict[str, Array]:
        return {}

    def inputs(self, shape: Shape) -> list[Array]:
        """Returns the same arrays in every process."""
        sizes = dict(zip(self.extents, shape, strict=True))
        return normal_arrays(
            *([sizes[d] if isinstance(d, str) else d for d in dims] for dims in self.signature)
        )

    def varying_axes(self) -> list[list[int]]:
        return [[i for i, d in enumerate(dims) if isinstance(d, str)] for dims in self.signature]

    def flops(self, shape: Shape) -> int:
        """Counts the operations of the contractions, which are what the FMA rate bounds."""
        return 0

    def traffic(self, shape: Shape, result: Array) -> int:
        """Counts the bytes that must be read or written at least once."""
        return sum(a.nbytes for a in (*self.weights().values(), *self.inputs(shape), result))

    def largest(self) -> Shape:
        return tuple(high for _, high in self.extents.values())

    def shapes(self, seed: int, count: int) -> list[Shape]:
        """Returns the smallest shape, the largest, and between them ones drawn from `seed`.

        Each extent's range is cut into equal steps of its logarithm, and each shape is drawn around
        the next cut, so that no seed can bunch them at one end.
        """
        low, high = np.array(list(self.extents.values())).T
        offsets = np.random.default_rng(seed).uniform(-0.5, 0.5, (count - 2, len(low)))
        drawn = low * (high / low) ** ((np.arange(1, count - 1)[:, None] + offsets) / (count - 1))
        return sorted({tuple(round(x) for x in shape) for shape in (low, *drawn, high)})


def normal_arrays(*shapes: list[int]) -> list[Array]:
    random = np.random.default_rng(0)
    return [random.standard_normal(shape, np.float32) for shape in shapes]
