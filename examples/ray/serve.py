"""Compiles a model once, and serves requests of any size from Ray actors on this machine."""

import os
import site
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

import disc

ACTORS = 2
DENSE = """
func.func @main(%weights: tensor<64x16xf32>, %x: tensor<?x64xf32>) -> tensor<?x16xf32> {
  %product = stablehlo.dot_general %x, %weights, contracting_dims = [1] x [0]
      : (tensor<?x64xf32>, tensor<64x16xf32>) -> tensor<?x16xf32>
  %y = stablehlo.tanh %product : tensor<?x16xf32>
  return %y : tensor<?x16xf32>
}
"""


class Replica:
    """Gets the model as a pickle, so it needs neither the compiler nor the weights' source."""

    def __init__(self, model: disc.Model) -> None:
        self.model = model

    def answer(self, request: NDArray[np.float32]) -> tuple[int, Any]:
        return os.getpid(), self.model(request)


@contextmanager
def start_local_ray() -> Iterator[Any]:
    """Starts a cluster that listens only on loopback, and calls no other host."""
    with tempfile.TemporaryDirectory() as home:
        # Even with its statistics off, Ray asks the clouds' metadata servers where it is running,
        # unless this file in the home folder tells it.
        Path(home, "ray_bootstrap_config.yaml").write_text("provider: {type: local}")
        os.environ.update(
            PYTHONUSERBASE=site.getuserbase(),
            HOME=home,
            RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER="0",
            RAY_USAGE_STATS_ENABLED="0",
        )
        import ray  # It reads those settings as it is imported.

        with ray.init(address="local", num_cpus=ACTORS, include_dashboard=False):
            yield ray


def main() -> None:
    random = np.random.default_rng(0)
    weights = random.standard_normal((64, 16), np.float32) / 8
    # An actor has one core.
    model = disc.compile(DENSE, weights=[weights], keep_weights=True, threads=1)
    requests = [random.standard_normal((rows, 64), np.float32) for rows in (1, 7, 100, 2000)]

    with start_local_ray() as ray:
        shared = ray.put(model)
        replicas = [ray.remote(num_cpus=1)(Replica).remote(shared) for _ in range(ACTORS)]
        pending = [replicas[i % ACTORS].answer.remote(each) for i, each in enumerate(requests)]
        for request, (process, y) in zip(requests, ray.get(pending), strict=True):
            error = np.abs(y - np.tanh(request @ weights)).max()
            print(f"process {process} answered {len(y)} rows, with an error of {error:.1e}")


if __name__ == "__main__":
    main()
