"""Compiles what `torch.export` gives into a model that needs no PyTorch."""

import ast
from typing import Any

import torch
from torch.export import ExportedProgram
from torch.export.graph_signature import InputKind, OutputKind
from torch.fx.experimental.symbolic_shapes import SYMPY_INTERP, sym_and, sym_or
from torch.utils._pytree import tree_unflatten

import disc
from disc.torch._explain import refuse_left_out
from disc.torch._lowering import UnsupportedError, decompositions, lower
from disc.torch._partition import Partition


def compile_exported(
    program: ExportedProgram, *, embed_weights: bool = True, **options: Any
) -> disc.Model:
    """Compiles a program for every size that it was exported for. `options` are `disc.compile`'s.

    The model takes and gives the flattened tensors. Without `embed_weights`, `save` leaves out the
    `state_dict`, and `disc.load` takes it again by name.
    """
    if given := options.keys() & {"weights", "weight_names"}:
        raise disc.Error(f"an exported program has its weights, so it takes no {min(given)}")
    functional = program.run_decompositions(decompositions())
    _refuse_mutation(functional)
    refuse_left_out(Partition(functional.graph))

    names: dict[int, str] = {
        position: spec.target
        for position, spec in enumerate(functional.graph_signature.input_specs)
        if spec.kind != InputKind.USER_INPUT
    }
    state = functional.state_dict
    bound = [] if embed_weights else [position for position in names if names[position] in state]
    held = functional.constants | state
    embedded = {position: held[name] for position, name in names.items() if position not in bound}
    try:
        lowered = lower(
            functional.graph_module,
            bound,
            keep_signature=True,
            embedded=embedded,
            guards=_read_guards(program, functional),
        )
    except UnsupportedError as error:
        raise disc.Error(str(error)) from None
    read = {argument.placeholder for argument in lowered.arguments}
    weights = {names[each]: state[names[each]] for each in bound if each in read}
    model: disc.Model = disc.compile(lowered.text, weights=weights, **options)
    return model


def _refuse_mutation(program: ExportedProgram) -> None:
    for spec in program.graph_signature.output_specs:
        if spec.kind != OutputKind.USER_OUTPUT:
            raise disc.Error(
                f"the program changes '{spec.target}', but a model keeps no state: export it in "
                "eval mode, or return the new value"
            )


def _read_guards(program: ExportedProgram, functional: ExportedProgram) -> dict[str, Any]:
    """What tracing assumed of the sizes beyond their ranges, such as that one is even.

    A saved program has this only as Python code, which `ExportedProgram.module` runs too.
    """
    specs = functional.graph_signature.input_specs
    placeholders = functional.graph.find_nodes(op="placeholder")
    flat = [
        node.meta["val"]
        for node, spec in zip(placeholders, specs, strict=True)
        if spec.kind == InputKind.USER_INPUT
    ]
    args, kwargs = tree_unflatten(flat, program.call_spec.in_spec)
    names = program.module_call_graph[0].signature.forward_arg_names or ()
    inputs = {"args": args, "kwargs": kwargs, "flat_args": flat}
    inputs |= dict(zip(names, args, strict=False)) | kwargs
    scope = {**SYMPY_INTERP, "L": inputs, "max": torch.sym_max, "min": torch.sym_min}
    return {
        f"the program was exported only for {code}": _evaluate(
            ast.parse(code, mode="eval").body, scope
        )
        for code in program._guards_code
    }


def _evaluate(guard: ast.expr, scope: dict[str, Any]) -> Any:
    """Python's own `and`, `or` and `not` would decide a SymBool by the example's sizes."""
    match guard:
        case ast.BoolOp(op, operands):
            join = sym_and if isinstance(op, ast.And) else sym_or
            return join(*(_evaluate(each, scope) for each in operands))
        case ast.UnaryOp(ast.Not(), operand):
            return torch.sym_not(_evaluate(operand, scope))
    return eval(ast.unparse(guard), scope)
