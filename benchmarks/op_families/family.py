"""A case that is written in JAX alone, and has one extent that varies."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import jax
import numpy as np

from benchmarks.cases.case import Array, Case, JaxWeights, Shape

GROWTH = 10

Fill = Callable[[np.random.Generator, list[int]], Array]


def normal(random: np.random.Generator, shape: list[int]) -> Array:
    return random.standard_normal(shape, np.float32)


def below(limit: int) -> Fill:
    return lambda random, shape: random.integers(0, limit, shape, np.int32)


def complex_normal(random: np.random.Generator, shape: list[int]) -> Array:
    return normal(random, shape) + 1j * normal(random, shape)


def positive_definite(random: np.random.Generator, shape: list[int]) -> Array:
    noise = normal(random, shape) / shape[-1]
    return noise + noise.swapaxes(-1, -2) + np.diag(np.arange(1, shape[-1] + 1, dtype=np.float32))


@dataclass(frozen=True)
class Operand:
    """`shape` is such as "n 512", where `n` is the extent that varies."""

    shape: str
    fill: Fill = normal

    @property
    def dims(self) -> tuple[str | int, ...]:
        return tuple(int(word) if word.isdigit() else word for word in self.shape.split())

    def sample(self, random: np.random.Generator, n: int) -> Array:
        return np.asarray(self.fill(random, [n if isinstance(d, str) else d for d in self.dims]))


class Family(Case):
    """`function` takes the operands, and then the weight if there is one."""

    def __init__(
        self,
        name: str,
        usual: int,
        function: Callable[..., jax.Array],
        *operands: str | Operand,
        weight: str | None = None,
    ) -> None:
        self.name, self.function, self.weight = name, function, weight
        self.operands = [Operand(each) if isinstance(each, str) else each for each in operands]
        self.extents = {"n": (usual, GROWTH * usual)}
        self.signature = tuple(each.dims for each in self.operands)
        self.constraints = (f"n >= {usual}",)

    def __reduce__(self) -> tuple[Any, ...]:
        # A lambda cannot be pickled, so an engine's process looks the family up.
        from benchmarks.op_families.table import find

        return find, (self.name,)

    def in_jax(self, weights: JaxWeights, *inputs: jax.Array) -> jax.Array:
        return self.function(*inputs, *weights.values())

    def weights(self) -> dict[str, Array]:
        random = np.random.default_rng(1)
        return {"weight": Operand(self.weight).sample(random, 0)} if self.weight else {}

    def inputs(self, shape: Shape) -> list[Array]:
        random = np.random.default_rng(0)
        return [each.sample(random, *shape) for each in self.operands]

    def reference(self, shape: Shape) -> None:
        return None
