"""The sentence encoder all-MiniLM-L6-v2, as a JAX function of its checkpoint's weights."""

import math
from collections.abc import Mapping

import jax
import jax.numpy as jnp
import numpy as np
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from safetensors.numpy import load_file

REPOSITORY = "sentence-transformers/all-MiniLM-L6-v2"
LAYERS = 6
HEADS = 12
POSITIONS = 512
EPSILON = 1e-12

Weights = Mapping[str, jax.Array]


def dense(weights: Weights, name: str, x: jax.Array) -> jax.Array:
    return x @ weights[f"{name}.weight"].T + weights[f"{name}.bias"]


def layer_norm(weights: Weights, name: str, x: jax.Array) -> jax.Array:
    centred = x - x.mean(axis=-1, keepdims=True)
    variance = jnp.square(centred).mean(axis=-1, keepdims=True)
    normal = centred * jax.lax.rsqrt(variance + EPSILON)
    return normal * weights[f"{name}.weight"] + weights[f"{name}.bias"]


def embed_tokens(weights: Weights, tokens: jax.Array) -> jax.Array:
    words = weights["embeddings.word_embeddings.weight"][tokens]
    segment = weights["embeddings.token_type_embeddings.weight"][0]
    positions = weights["embeddings.position_embeddings.weight"][: tokens.shape[1]]
    return layer_norm(weights, "embeddings.LayerNorm", words + segment + positions)


def attend(weights: Weights, name: str, x: jax.Array, mask: jax.Array) -> jax.Array:
    batch, length, width = x.shape
    query, key, value = (
        dense(weights, f"{name}.{part}", x).reshape(batch, length, HEADS, width // HEADS)
        for part in ("query", "key", "value")
    )
    scores = jnp.einsum("bqhd,bkhd->bhqk", query, key) / math.sqrt(width // HEADS)
    scores = jnp.where(mask[:, None, None, :] != 0, scores, jnp.finfo(x.dtype).min)
    mixed = jnp.einsum("bhqk,bkhd->bqhd", jax.nn.softmax(scores), value)
    return mixed.reshape(batch, length, width)


def encoder_layer(weights: Weights, name: str, x: jax.Array, mask: jax.Array) -> jax.Array:
    mixed = attend(weights, f"{name}.attention.self", x, mask)
    x += dense(weights, f"{name}.attention.output.dense", mixed)
    x = layer_norm(weights, f"{name}.attention.output.LayerNorm", x)
    hidden = jax.nn.gelu(dense(weights, f"{name}.intermediate.dense", x), approximate=False)
    x += dense(weights, f"{name}.output.dense", hidden)
    return layer_norm(weights, f"{name}.output.LayerNorm", x)


def encode(weights: Weights, tokens: jax.Array, mask: jax.Array) -> jax.Array:
    """Returns a unit vector for each row of `tokens`. `mask` is 0 at padding and 1 elsewhere."""
    x = embed_tokens(weights, tokens)
    for layer in range(LAYERS):
        x = encoder_layer(weights, f"encoder.layer.{layer}", x, mask)
    kept = mask[:, :, None].astype(x.dtype)
    mean = (x * kept).sum(axis=1) / jnp.maximum(kept.sum(axis=1), 1)
    return mean / jnp.linalg.norm(mean, axis=-1, keepdims=True)


def load_weights() -> dict[str, NDArray[np.float32]]:
    """Returns the weights that `encode` reads. The checkpoint is downloaded on first use."""
    stored = load_file(hf_hub_download(REPOSITORY, "model.safetensors"))
    unused = ("pooler.", "embeddings.position_ids")
    return {name: stored[name] for name in sorted(stored) if not name.startswith(unused)}
