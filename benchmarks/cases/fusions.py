"""Small functions that each exercise one kind of fusion."""

import math

import jax
import jax.numpy as jnp
import torch
from torch.nn import functional

from benchmarks.cases.case import Array, Case, JaxWeights, Shape, TorchWeights, normal_arrays


class Softmax(Case):
    name = "softmax"
    extents = {"rows": (1, 9001), "columns": (13, 1021)}
    signature = (("rows", "columns"),)

    def in_jax(self, weights: JaxWeights, *inputs: jax.Array) -> jax.Array:
        return jax.nn.softmax(inputs[0])

    def in_torch(self, weights: TorchWeights, *inputs: torch.Tensor) -> torch.Tensor:
        return functional.softmax(inputs[0], dim=-1)


class ResidualLayerNorm(Case):
    name = "layer-norm"
    width = 768
    extents = {"rows": (1, 12007)}
    signature = (("rows", width), ("rows", width))

    def in_jax(self, weights: JaxWeights, *inputs: jax.Array) -> jax.Array:
        normal = jax.nn.standardize(inputs[0] + inputs[1], epsilon=1e-5)
        return normal * weights["scale"] + weights["bias"]

    def in_torch(self, weights: TorchWeights, *inputs: torch.Tensor) -> torch.Tensor:
        x = inputs[0] + inputs[1]
        return functional.layer_norm(x, [self.width], weights["scale"], weights["bias"], 1e-5)

    def weights(self) -> dict[str, Array]:
        scale, bias = normal_arrays([self.width], [self.width])
        return {"scale": scale, "bias": bias}


class DenseGelu(Case):
    name = "dense-gelu"
    depth, width = 512, 2048
    extents = {"rows": (1, 3001)}
    signature = (("rows", depth),)

    def in_jax(self, weights: JaxWeights, *inputs: jax.Array) -> jax.Array:
        return jax.nn.gelu(inputs[0] @ weights["matrix"].T + weights["bias"], approximate=False)

    def in_torch(self, weights: TorchWeights, *inputs: torch.Tensor) -> torch.Tensor:
        return functional.gelu(functional.linear(inputs[0], weights["matrix"], weights["bias"]))

    def weights(self) -> dict[str, Array]:
        matrix, bias = normal_arrays([self.width, self.depth], [self.width])
        return {"matrix": matrix / math.sqrt(self.depth), "bias": bias}

    def flops(self, shape: Shape) -> int:
        return 2 * shape[0] * self.depth * self.width


class ColumnMoments(Case):
    name = "column-moments"
    extents = {"rows": (3, 20011), "columns": (13, 1021)}
    signature = (("rows", "columns"),)

    def in_jax(self, weights: JaxWeights, *inputs: jax.Array) -> jax.Array:
        return jnp.stack([inputs[0].mean(axis=0), jnp.square(inputs[0]).mean(axis=0)])

    def in_torch(self, weights: TorchWeights, *inputs: torch.Tensor) -> torch.Tensor:
        return torch.stack([inputs[0].mean(dim=0), inputs[0].square().mean(dim=0)])


class BatchedMatmul(Case):
    name = "batched-matmul"
    extents = {"batch": (1, 13), "m": (5, 601), "k": (11, 307), "n": (7, 499)}
    signature = (("batch", "m", "k"), ("batch", "k", "n"))

    def in_jax(self, weights: JaxWeights, *inputs: jax.Array) -> jax.Array:
        return inputs[0] @ inputs[1]

    def in_torch(self, weights: TorchWeights, *inputs: torch.Tensor) -> torch.Tensor:
        return torch.bmm(inputs[0], inputs[1])

    def flops(self, shape: Shape) -> int:
        return 2 * math.prod(shape)
