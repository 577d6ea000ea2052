"""`jit`: exports and compiles a function when it is first called with a new kind of arguments."""

import functools
import operator
import threading
import types
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import jax

import disc
from disc.jax._arrays import ArrayImpl, Converter, Type, trace_context, trace_state_clean, types_of
from disc.jax._exported import REMEMBERED_CALLS
from disc.jax._parameters import Parameters, Slot, describe_argument
from disc.jax._program import Program

_Statics = tuple[tuple[Slot, type, Any], ...]
"""The static arguments. Their types tell 1 from 1.0 and True."""


class _Variant:
    """The function at one tree structure, list of symbolic types and static part."""

    def __init__(self, exported: Any, options: dict[str, Any]) -> None:
        self._exported = exported
        self._options = options
        self._lock = threading.Lock()
        self.program: Program | None = None

    def bind(self, weights: list[Any]) -> Program:
        """JAX's arrays never change, so the same objects are the same weights."""
        with self._lock:
            if self.program is None or not all(map(operator.is_, weights, self.program.weights)):
                self.program = Program(self._exported, weights, self._options)
            return self.program


class _Call(NamedTuple):
    """What holds for all calls whose arguments differ only in their elements."""

    variant: _Variant
    weight_count: int
    donated: list[int]
    converters: list[Converter]


class Jitted:
    """What `jit` gives. Any number of threads may call it."""

    def __init__(
        self,
        function: Callable[..., Any],
        shapes: dict[Slot, Any],
        scope: Any,
        static: set[Slot],
        donated: set[Slot],
        freeze: bool,
        options: dict[str, Any],
    ) -> None:
        functools.update_wrapper(self, function, updated=())
        self._function = function
        self._shapes = shapes
        self._scope = scope
        self._static = static
        self._donated = donated
        self._freeze = freeze
        self._options = options
        self._has_state = _holds_arrays(function)
        self._variants: dict[Any, _Variant] = {}
        self._lock = threading.RLock()
        self._prepare = functools.lru_cache(REMEMBERED_CALLS)(self._prepare_call)
        if freeze and not self._has_state and 0 in static | donated:
            raise disc.Error("with freeze the first argument can be neither static nor donated")

    @property
    def models(self) -> list[disc.Model]:
        """What has been compiled so far, in that order."""
        return [each.program.model for each in list(self._variants.values()) if each.program]

    def __get__(self, instance: object, owner: type | None = None) -> Any:
        return self if instance is None else types.MethodType(self, instance)

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        if not trace_state_clean():
            return self._function(*args, **kwargs)
        statics: _Statics = ()
        if self._static:
            args, statics = self._take_statics(args, kwargs)
        if self._has_state:
            args = (self._function, *args)
        leaves, tree = jax.tree_util.tree_flatten((args, kwargs))
        call = self._prepare(tree, types_of(leaves), statics, trace_context())
        program = call.variant.bind(leaves[: call.weight_count])
        results = program.run(leaves[call.weight_count :], call.converters)
        for index in call.donated:
            if type(leaves[index]) is ArrayImpl:
                leaves[index].delete()
        return results

    def _take_statics(
        self, args: tuple[Any, ...], kwargs: dict[str, Any]
    ) -> tuple[tuple[Any, ...], _Statics]:
        """Leaves None in their place, which has no leaves."""
        slots: dict[Any, Any] = dict(enumerate(args)) | kwargs
        statics = tuple((slot, type(slots[slot]), slots[slot]) for slot in self._static & {*slots})
        for slot, kind, value in statics:
            try:
                hash(value)
            except TypeError:
                raise disc.Error(
                    f"the static argument {slot!r} is a {kind.__name__}, which is not hashable"
                ) from None
        kwargs.update(dict.fromkeys(kwargs.keys() & self._static))
        return tuple(None if at in self._static else arg for at, arg in enumerate(args)), statics

    def _arguments(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> dict[Any, Any]:
        """Gives the arguments by slot. The function's own state comes before position 0."""
        return dict(enumerate(args, -1 if self._has_state else 0)) | kwargs

    def _prepare_call(
        self, tree: Any, leaf_types: tuple[Type, ...], statics: _Statics, context: Any
    ) -> _Call:
        described = {
            slot: describe_argument(slot, argument, self._shapes.get(slot), self._scope)
            for slot, argument in self._arguments(*tree.unflatten(leaf_types)).items()
        }
        specs = jax.tree.leaves(list(described.values()))
        # Comparing the texts keeps JAX from trying to prove symbolic extents equal.
        kinds = tuple((str(spec.shape), spec.dtype, spec.weak_type) for spec in specs)
        key = tree, kinds, statics, context
        args, kwargs = tree.unflatten(range(tree.num_leaves))
        if self._freeze and not args:
            raise disc.Error("with freeze the first argument, the weights, must come by position")
        with self._lock:
            if key not in self._variants:
                exported = self._export(tree.unflatten(specs), statics)
                self._variants[key] = _Variant(exported, self._options)
        donated = [
            at for slot, at in self._arguments(args, kwargs).items() if slot in self._donated
        ]
        weight_count = len(jax.tree.leaves(args[0])) if self._freeze else 0
        return _Call(self._variants[key], weight_count, jax.tree.leaves(donated), [])

    def _export(self, specs: Any, statics: _Statics) -> Any:
        def traced(*args: Any, **kwargs: Any) -> Any:
            slots = self._arguments(args, kwargs) | {slot: value for slot, _, value in statics}
            function = slots.pop(-1, self._function)
            keywords = {name: slots.pop(name) for name in kwargs}
            state = jax.tree.leaves(function)
            results = function(*slots.values(), **keywords)
            if list(map(id, state)) != list(map(id, jax.tree.leaves(function))):
                raise disc.Error(
                    "the module changes its own state, which would be lost: "
                    "compile a function that takes the module and returns it"
                )
            return results

        # DISC knows the custom calls that JAX makes on the CPU, whatever its own target is.
        export = jax.export.export(jax.jit(traced, keep_unused=True), platforms=["cpu"])
        args, kwargs = specs
        try:
            return export(*args, **kwargs)
        except NotImplementedError as error:
            if "host_callbacks" not in str(error):
                raise
            raise disc.Error(
                "the function calls back into Python, as jax.debug.print and jax.pure_callback "
                "do, which a compiled model cannot"
            ) from error


def _holds_arrays(function: object) -> bool:
    """Whether it is itself a tree of arrays, as a module of Flax NNX is."""
    leaves = jax.tree.leaves(function)
    return bool(leaves) and all(isinstance(leaf, jax.typing.ArrayLike) for leaf in leaves)


def jit(
    function: Callable[..., Any] | None = None,
    /,
    *,
    shapes: Sequence[Any] | Mapping[Slot, Any] | None = None,
    constraints: Sequence[str] = (),
    static_argnums: int | Iterable[int] = (),
    static_argnames: str | Iterable[str] = (),
    donate_argnums: int | Iterable[int] = (),
    donate_argnames: str | Iterable[str] = (),
    freeze: bool = False,
    **options: Any,
) -> Any:
    """Like `jax.jit`, but a new extent compiles nothing. With no function, gives a decorator.

    `shapes` has an entry for each leading argument, or maps names to entries. An entry is a shape
    in the syntax of `jax.export.symbolic_shape`, such as "b, s, _", for all arrays of the argument;
    or a tree of shapes; or None. An extent that it does not name is compiled in, as by `jax.jit`.
    `constraints` are facts about the symbols, such as "s <= 512", which each call checks.

    With `freeze` the arrays of the first argument are weights, which are packed once and again
    only when other arrays come. The other options are those of `disc.compile`.

    Under `jax.jit`, `grad` or `vmap` the function is traced as if it were not wrapped.
    """

    def wrap(function: Callable[..., Any]) -> Jitted:
        if not callable(function):
            raise disc.Error(f"jit takes a function, not {type(function).__name__}")
        parameters = Parameters(function)
        if isinstance(function, types.MethodType) and _holds_arrays(function.__self__):
            function = jax.tree_util.Partial(function.__func__, function.__self__)
        return Jitted(
            function,
            parameters.assign_shapes(shapes),
            jax.export.SymbolicScope(tuple(constraints)),
            parameters.select("static_argnums", static_argnums, static_argnames),
            parameters.select("donate_argnums", donate_argnums, donate_argnames),
            freeze,
            options,
        )

    if "weights" in options:
        raise disc.Error("jit takes no weights: pass them as the first argument, with freeze=True")
    return wrap if function is None else wrap(function)
