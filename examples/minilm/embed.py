"""Embeds sentences with all-MiniLM-L6-v2, and prints how alike each pair is."""

import argparse
import functools
import itertools
from collections.abc import Callable
from typing import Any

import numpy as np
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from tokenizers import Tokenizer

import disc
import minilm

# The length that the model's authors cut their inputs to.
MAX_TOKENS = 256

SENTENCES = [
    "The compiler turns tensor programs into native code.",
    "Machine code is generated from array computations.",
    "A heron stood still in the shallows, waiting for a fish.",
]


def compile_encoder(target: str) -> Callable[..., Any]:
    """Returns the encoder, which its first call compiles for all shapes."""
    encode = disc.jax.jit(
        minilm.encode,
        shapes=(None, "batch, length", "batch, length"),
        constraints=[f"length <= {minilm.POSITIONS}"],
        freeze=True,
        target=target,
    )
    return functools.partial(encode, minilm.load_weights())


def tokenize(sentences: list[str]) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """Returns the tokens, padded to the longest sentence, and their mask."""
    tokenizer = Tokenizer.from_file(hf_hub_download(minilm.REPOSITORY, "tokenizer.json"))
    tokenizer.enable_truncation(MAX_TOKENS)
    tokenizer.enable_padding()
    encodings = tokenizer.encode_batch(sentences)
    return (
        np.array([encoding.ids for encoding in encodings], np.int32),
        np.array([encoding.attention_mask for encoding in encodings], np.int32),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sentences", nargs="*", default=SENTENCES)
    parser.add_argument("--target", default="cpu", help="what to compile for and run on")
    arguments = parser.parse_args()
    sentences = arguments.sentences

    encoder = compile_encoder(arguments.target)
    embeddings = np.asarray(encoder(*tokenize(sentences)))

    for number, (sentence, embedding) in enumerate(zip(sentences, embeddings, strict=True)):
        print(f"{number}: {np.array2string(embedding, precision=3, threshold=6)} {sentence}")
    for first, second in itertools.combinations(range(len(sentences)), 2):
        print(f"Similarity of {first} and {second}: {embeddings[first] @ embeddings[second]:.3f}")


if __name__ == "__main__":
    main()
