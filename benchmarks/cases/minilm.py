"""The sentence encoder of examples/minilm, from tokens to embeddings."""

import math

import jax
import numpy as np
import onnx
import torch
from huggingface_hub import hf_hub_download
from onnxruntime.transformers.optimizer import optimize_model
from torch.nn import functional

from benchmarks.cases.case import Array, Case, JaxWeights, Shape, TorchWeights
from examples.minilm import minilm

WIDTH = 384
HIDDEN = 1536
VOCABULARY = 30522

# The published ONNX file goes from three inputs to `last_hidden_state`. This goes around it.
ONNX_POOLING = """
    encode (int32[batch, length] input_ids, int32[batch, length] attention_mask)
        => (float[batch, 384] embedding) {
      token_type_ids = Sub (attention_mask, attention_mask)
      kept = Cast <to = 1> (attention_mask)
      row = Unsqueeze <axes = [1]> (kept)
      product = MatMul (row, last_hidden_state)
      total = Squeeze <axes = [1]> (product)
      embedding = LpNormalization (total)
    }
"""


def dense(weights: TorchWeights, name: str, x: torch.Tensor) -> torch.Tensor:
    return functional.linear(x, weights[f"{name}.weight"], weights[f"{name}.bias"])


def layer_norm(weights: TorchWeights, name: str, x: torch.Tensor) -> torch.Tensor:
    scale, bias = weights[f"{name}.weight"], weights[f"{name}.bias"]
    return functional.layer_norm(x, [WIDTH], scale, bias, minilm.EPSILON)


def attend(weights: TorchWeights, name: str, x: torch.Tensor, bias: torch.Tensor) -> torch.Tensor:
    query, key, value = (
        dense(weights, f"{name}.{part}", x).unflatten(2, (minilm.HEADS, -1)).transpose(1, 2)
        for part in ("query", "key", "value")
    )
    mixed = functional.scaled_dot_product_attention(query, key, value, bias)
    return mixed.transpose(1, 2).flatten(2)


def encoder_layer(
    weights: TorchWeights, name: str, x: torch.Tensor, bias: torch.Tensor
) -> torch.Tensor:
    mixed = attend(weights, f"{name}.attention.self", x, bias)
    x = x + dense(weights, f"{name}.attention.output.dense", mixed)
    x = layer_norm(weights, f"{name}.attention.output.LayerNorm", x)
    hidden = functional.gelu(dense(weights, f"{name}.intermediate.dense", x))
    x = x + dense(weights, f"{name}.output.dense", hidden)
    return layer_norm(weights, f"{name}.output.LayerNorm", x)


class MiniLM(Case):
    name = "minilm"
    extents = {"batch": (1, 16), "length": (8, 200)}
    signature = (("batch", "length"), ("batch", "length"))
    constraints = (f"length <= {minilm.POSITIONS}",)

    def in_jax(self, weights: JaxWeights, *inputs: jax.Array) -> jax.Array:
        return minilm.encode(weights, *inputs)

    def in_torch(self, weights: TorchWeights, *inputs: torch.Tensor) -> torch.Tensor:
        tokens, mask = inputs
        x = functional.embedding(tokens, weights["embeddings.word_embeddings.weight"])
        x = x + weights["embeddings.token_type_embeddings.weight"][0]
        x = x + weights["embeddings.position_embeddings.weight"][: tokens.shape[1]]
        x = layer_norm(weights, "embeddings.LayerNorm", x)
        kept = mask.to(x.dtype)
        bias = (1 - kept[:, None, None, :]) * torch.finfo(x.dtype).min
        # ONNX's Attention does not broadcast its mask over the queries.
        bias = bias.expand(-1, -1, tokens.shape[1], -1)
        for layer in range(minilm.LAYERS):
            x = encoder_layer(weights, f"encoder.layer.{layer}", x, bias)
        mean = (x * kept[:, :, None]).sum(1) / kept.sum(1, keepdim=True).clamp(min=1)
        return functional.normalize(mean)

    def in_fused_onnx(self) -> onnx.ModelProto:
        # The transformer optimizer recognises attention in this export, but not in PyTorch's own.
        published = hf_hub_download("Xenova/all-MiniLM-L6-v2", "onnx/model.onnx")
        optimizer = optimize_model(onnx.load(published), opt_level=0)
        optimizer.change_graph_inputs_to_int32()
        body, graph = optimizer.model.graph, onnx.parser.parse_graph(ONNX_POOLING)
        graph.node.extend(body.node)
        graph.initializer.extend(body.initializer)
        body.CopyFrom(graph)
        return optimizer.model

    def weights(self) -> dict[str, Array]:
        return minilm.load_weights()

    def inputs(self, shape: Shape) -> list[Array]:
        batch, length = shape
        random = np.random.default_rng(0)
        # A batch is padded to its longest sentence.
        lengths = np.array([length, *random.integers(length // 2, length + 1, batch - 1)])
        mask = (np.arange(length) < lengths[:, None]).astype(np.int32)
        return [random.integers(VOCABULARY, size=shape, dtype=np.int32) * mask, mask]

    def flops(self, shape: Shape) -> int:
        per_token = 4 * WIDTH * WIDTH + 2 * WIDTH * HIDDEN + 2 * WIDTH * shape[1]
        return 2 * minilm.LAYERS * math.prod(shape) * per_token

    def traffic(self, shape: Shape, result: Array) -> int:
        # Only a few rows of the embedding tables are read.
        return 4 * minilm.LAYERS * (4 * WIDTH * WIDTH + 2 * WIDTH * HIDDEN)
