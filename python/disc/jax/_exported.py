"""Functions that `jax.export` has exported already."""

from functools import lru_cache
from typing import Any

import jax

import disc
from disc.jax._arrays import Converter, Type, trace_state_clean, types_of
from disc.jax._program import Program, leaf_names

REMEMBERED_CALLS = 1024
"""For how many combinations of extents a function skips its checks. Any other compiles nothing."""


class Compiled:
    """A compiled export. Call it as `Exported.call`, without the weights if those were bound."""

    def __init__(self, exported: Any, weights: Any, options: dict[str, Any]) -> None:
        _check_supported(exported)
        args, kwargs = exported.in_tree.unflatten(exported.in_avals)
        leaves = []
        if weights is not None:
            if not args:
                raise disc.Error(f"{exported.fun_name} has no positional argument for the weights")
            _check_weights(args[0], weights)
            leaves, args = jax.tree.leaves(weights), args[1:]
        self._types, self._tree = jax.tree.flatten((args, kwargs))
        self._program = Program(_for_one_platform(exported), leaves, options)
        self._prepare = lru_cache(REMEMBERED_CALLS)(self._prepare_call)

    @property
    def model(self) -> disc.Model:
        """The model, which takes and gives the leaves, but none that JAX dropped."""
        return self._program.model

    def save(self, path: Any) -> None:
        """Writes the model's artifact, which runs without JAX."""
        self.model.save(path)

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        leaves, tree = jax.tree_util.tree_flatten((args, kwargs))
        if not trace_state_clean() and any(isinstance(leaf, jax.core.Tracer) for leaf in leaves):
            raise disc.Error(
                "a compiled export cannot be called under jax.jit, grad or vmap: "
                "transform the function first, and export the result"
            )
        return self._program.run(leaves, self._prepare(tree, types_of(leaves)))

    def _prepare_call(self, tree: Any, types: tuple[Type, ...]) -> list[Converter]:
        if tree != self._tree:
            raise disc.Error(f"the export takes (args, kwargs) of {self._tree}, but got {tree}")
        positional, keywords = tree.children()
        names = leaf_names(positional) + leaf_names(keywords)
        _check_types("argument", names, self._types, types)
        return []


def compile_exported(exported: Any, *, weights: Any = None, **options: Any) -> Compiled:
    """Compiles a `jax.export.Exported`. `disc.compile(exported)` does the same.

    `weights` is the value of the first argument, a tree of arrays. It is bound once, and calls
    leave it out. The other options are those of `disc.compile`.
    """
    if not isinstance(exported, jax.export.Exported):
        raise disc.Error(f"expected a jax.export.Exported, not {type(exported).__name__}")
    return Compiled(exported, weights, options)


def _check_supported(exported: Any) -> None:
    if effects := (*exported.ordered_effects, *exported.unordered_effects):
        listed = ", ".join(map(str, effects))
        raise disc.Error(f"{exported.fun_name} has side effects, which DISC cannot run: {listed}")
    if exported.nr_devices != 1:
        raise disc.Error(
            f"{exported.fun_name} was exported for {exported.nr_devices} devices, "
            "but a model runs on one"
        )


def _check_weights(declared: Any, weights: Any) -> None:
    wanted, tree = jax.tree.flatten(declared)
    leaves, given = jax.tree.flatten(weights)
    if given != tree:
        raise disc.Error(f"the weights must be the first argument's {tree}, not {given}")
    _check_types("weight", leaf_names(tree), wanted, types_of(leaves))


def _check_types(role: str, names: list[str], wanted: Any, given: tuple[Type, ...]) -> None:
    """Checks all but the symbolic extents, which the model checks."""
    for name, want, got in zip(names, wanted, given, strict=True):
        extents_fit = want.ndim == got.ndim and all(
            jax.export.is_symbolic_dim(extent) or extent == actual
            for extent, actual in zip(want.shape, got.shape, strict=True)
        )
        if want.dtype != got.dtype or not extents_fit:
            raise disc.Error(
                f"{role} {name} is {got.str_short()}, but the export takes {want.str_short()}"
            )


def _for_one_platform(exported: Any) -> Any:
    """Exporting a call of it makes a constant of the argument that chooses the platform."""
    if len(exported.platforms) == 1:
        return exported
    # DISC knows the custom calls that JAX makes on the CPU.
    platform = "cpu" if "cpu" in exported.platforms else exported.platforms[0]
    args, kwargs = exported.in_tree.unflatten(exported.in_avals)
    return jax.export.export(jax.jit(exported.call), platforms=[platform])(*args, **kwargs)
