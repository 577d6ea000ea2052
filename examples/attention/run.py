"""Compiles attention.mlir once, runs it at several shapes, and compares it with NumPy."""

import sys
from pathlib import Path

import numpy as np

import disc


def main() -> None:
    model = disc.compile(Path(__file__).with_name("attention.mlir"))
    print(f"Compiled attention.mlir once, into the kernels {', '.join(model.kernels)}.")

    random = np.random.default_rng(0)
    for queries, keys, width in [(1, 1, 1), (3, 7, 5), (64, 64, 32), (301, 1000, 47)]:
        q, k, v = (random.standard_normal((n, width), np.float32) for n in (queries, keys, keys))
        result = model(q, k, v)

        weights = np.exp(q.astype(np.float64) @ k.T)
        error = np.abs(result - weights @ v / weights.sum(axis=1, keepdims=True)).max()
        print(f"{queries:3} queries, {keys:4} keys, width {width:2}: within {error:.0e} of NumPy")
        if not error < 1e-4:
            sys.exit("error: the result is wrong")


if __name__ == "__main__":
    main()
