"""The calling convention of a `jax.export.Exported`, on flat lists of values."""

from collections.abc import Sequence
from typing import Any

import jax

import disc
from disc.jax._arrays import Converter, input_converter, output_converter

_DEVICES_SHARED_WITH_JAX = ("cuda", "rocm")


def leaf_names(tree: Any) -> list[str]:
    """Names the leaves of a tree definition by their paths, as in `dense.kernel`."""
    paths = jax.tree.leaves_with_path(tree.unflatten(range(tree.num_leaves)))
    return [jax.tree_util.keystr(path, simple=True, separator=".") for path, _ in paths]


class Program:
    """An export for one platform, compiled. Its first leaves may be weights, which are bound."""

    def __init__(self, exported: Any, weights: Sequence[Any], options: dict[str, Any]) -> None:
        self._exported = exported
        self.weights = weights
        # JAX drops the arguments that a function does not use.
        kept = [(index, exported.in_avals[index].dtype) for index in exported.module_kept_var_idx]
        bound = [(index, dtype) for index, dtype in kept if index < len(weights)]
        names = _weight_names(exported) if weights else []
        self.model: disc.Model = disc.compile(
            exported.mlir_module().encode(),
            weights=[input_converter(dtype, on_host=True)(weights[at]) for at, dtype in bound],
            weight_names=[names[index] for index, _ in bound],
            **options,
        )
        on_host = not (self.model.device or "").startswith(_DEVICES_SHARED_WITH_JAX)
        self._inputs = [
            (index - len(weights), input_converter(dtype, on_host=on_host))
            for index, dtype in kept[len(bound) :]
        ]

    def run(self, inputs: Sequence[Any], converters: list[Converter]) -> Any:
        """Calls the model on the leaves that are not weights, and gives the tree of its results.

        `converters` serves all calls with inputs of these shapes. The first of them fills it.
        """
        results = self.model(*[convert(inputs[index]) for index, convert in self._inputs])
        if type(results) is not tuple:
            results = (results,)
        if not converters:
            shapes = [result.shape for result in results]
            converters[:] = list(map(output_converter, self._exported.out_avals, shapes))
        return self._exported.out_tree.unflatten(
            [convert(result) for convert, result in zip(converters, results, strict=True)]
        )


def _weight_names(exported: Any) -> list[str]:
    positional, _ = exported.in_tree.children()
    names = leaf_names(positional.children()[0])
    if all(names) and len(set(names)) == len(names):
        return names
    return [str(index) for index in range(len(names))]
