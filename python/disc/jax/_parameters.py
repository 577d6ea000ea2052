"""What the options of `jit` say about each argument, whether it comes by position or by name."""

import functools
import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, TypeAlias

import jax

import disc

Slot: TypeAlias = int | str
"""The position or the keyword of an argument."""


class Parameters:
    def __init__(self, function: Callable[..., Any]) -> None:
        try:
            listed = inspect.signature(function).parameters.values()
        except ValueError:
            listed = inspect.signature(lambda *args, **kwargs: None).parameters.values()
        kinds = {each.kind for each in listed}
        self._positional = [each.name for each in listed if each.kind <= each.POSITIONAL_OR_KEYWORD]
        self._names = {each.name for each in listed}
        self._any_position = inspect.Parameter.VAR_POSITIONAL in kinds
        self._any_name = inspect.Parameter.VAR_KEYWORD in kinds

    def select(self, option: str, *groups: Slot | Iterable[Slot]) -> set[Slot]:
        """Gives every slot in which one of the listed arguments may come."""
        return {
            alias
            for group in groups
            for slot in ([group] if isinstance(group, int | str) else group)
            for alias in self._aliases(option, slot)
        }

    def assign_shapes(self, shapes: Sequence[Any] | Mapping[Slot, Any] | None) -> dict[Slot, Any]:
        """Gives the entry of `shapes` for each slot that has one."""
        if isinstance(shapes, str):
            shapes = [shapes]
        if not isinstance(shapes, Sequence | Mapping | None):
            raise disc.Error(f"shapes must be a sequence or a mapping, not {type(shapes).__name__}")
        entries = shapes.items() if isinstance(shapes, Mapping) else enumerate(shapes or ())
        return {alias: spec for slot, spec in entries for alias in self._aliases("shapes", slot)}

    def _aliases(self, option: str, slot: Slot) -> list[Slot]:
        count = len(self._positional)
        if isinstance(slot, str):
            if slot in self._positional:
                return [slot, self._positional.index(slot)]
            if slot in self._names or self._any_name:
                return [slot]
        elif (0 if self._any_position else -count) <= slot < count:
            return self._aliases(option, self._positional[slot])
        elif self._any_position and slot >= count:
            return [slot]
        raise disc.Error(f"{option} names the argument {slot!r}, which the function does not have")


# A new batch size leaves most arrays as they were, such as the parameters.
@functools.lru_cache(1024)
def _describe_leaf(text: str | None, leaf: Any, scope: Any) -> Any:
    shape = jax.export.symbolic_shape(text, like=leaf.shape, scope=scope)
    if len(shape) != leaf.ndim:
        raise ValueError(f"'{text}' has rank {len(shape)}")
    return jax.ShapeDtypeStruct(shape, leaf.dtype, weak_type=leaf.weak_type)


def describe_argument(slot: Slot, types: Any, spec: Any, scope: Any) -> Any:
    """Gives an argument's tree of types with the extents that `spec` makes symbolic."""

    def describe_subtree(text: str | None, subtree: Any) -> Any:
        return jax.tree.map(lambda leaf: _describe_leaf(text, leaf, scope), subtree)

    # An optional argument that is left at None has no shape.
    if types is None:
        return None
    try:
        return jax.tree.map(describe_subtree, spec, types, is_leaf=lambda each: each is None)
    except (ValueError, IndexError) as error:
        given = jax.tree.map(lambda leaf: leaf.str_short(), types)
        raise disc.Error(
            f"shapes has {spec!r} for argument {slot!r}, which is {given}: {error}"
        ) from None
