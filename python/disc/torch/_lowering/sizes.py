"""PyTorch's symbolic sizes as shape arithmetic, which DISC's analysis reads back as expressions."""

import functools
from collections.abc import Callable, Sequence
from typing import Any

import sympy
import torch
from torch.utils._sympy.value_ranges import ValueRanges, bound_sympy

from disc.torch._lowering.builder import Builder, Size, UnsupportedError, Value


def expression_of(number: Any) -> Size:
    """A Python number for one that is known, and else its SymPy expression."""
    if not isinstance(number, torch.SymInt | torch.SymFloat | torch.SymBool):
        return number
    expression = number.node.expr
    return expression if expression.free_symbols else number.node.pytype(expression)


def floor_divide(a: Value, b: Value) -> Value:
    """Integer division that rounds down, in the form that the shape analysis knows."""
    if a.dtype.is_floating_point:
        raise UnsupportedError("it divides symbolic floats with a remainder")
    inexact = a.apply("remainder", b).compare("NE", 0)
    return (a.apply("sign").compare("NE", b.apply("sign")) & inexact).select(a / b - 1, a / b)


def _modulo(a: Value, b: Value) -> Value:
    return a - floor_divide(a, b) * b


def _fold(op: str) -> Callable[..., Value]:
    return lambda *values: functools.reduce(lambda a, b: a.apply(op, b), values)


def _to_integer(rounding: str) -> Callable[[Value], Value]:
    return lambda x: x.to(torch.float64).apply(rounding).to(torch.int64)


def _true_divide(a: Value, b: Value) -> Value:
    return a.to(torch.float64) / b


# By the name of the SymPy class. The operands have one type.
_FUNCTIONS: dict[str, Callable[..., Value]] = {
    "Add": _fold("add"),
    "Mul": _fold("multiply"),
    "Max": _fold("maximum"),
    "Min": _fold("minimum"),
    "And": _fold("and"),
    "Or": _fold("or"),
    "Not": lambda x: ~x,
    "Abs": lambda x: x.apply("abs"),
    "Identity": lambda x: x,
    "Mod": _modulo,
    "PythonMod": _modulo,
    "Pow": _fold("power"),
    "PowByNatural": _fold("power"),
    "FloatPow": _fold("power"),
    "IntTrueDiv": _true_divide,
    "FloatTrueDiv": _true_divide,
    "ToFloat": lambda x: x.to(torch.float64),
    "TruncToInt": lambda x: x.to(torch.int64),
    "FloorToInt": _to_integer("floor"),
    "CeilToInt": _to_integer("ceil"),
    "RoundToInt": _to_integer("round_nearest_even"),
    "OpaqueUnaryFn_sqrt": lambda x: x.to(torch.float64).apply("sqrt"),
    "OpaqueUnaryFn_log": lambda x: x.to(torch.float64).apply("log"),
    "OpaqueUnaryFn_exp": lambda x: x.to(torch.float64).apply("exponential"),
    "Equality": lambda a, b: a.compare("EQ", b),
    "Unequality": lambda a, b: a.compare("NE", b),
    "LessThan": lambda a, b: a <= b,
    "StrictLessThan": lambda a, b: a < b,
    "GreaterThan": lambda a, b: a >= b,
    "StrictGreaterThan": lambda a, b: a > b,
}


def _as_quotient(expression: Size) -> tuple[Size, Size] | None:
    """Integers whose quotient, rounded down, is the expression."""
    name = type(expression).__name__
    if name in ("FloorDiv", "CleanDiv"):
        return expression.args[0], expression.args[1]
    if name == "floor":
        dividend, divisor = expression.args[0].as_numer_denom()
        return (dividend, divisor) if dividend.is_integer and divisor.is_integer else None
    if name not in ("TruncToInt", "FloorToInt"):
        return None
    # A resize has `int(size * 2.0)`, which the analysis could not follow through floats.
    factor, rest = expression.args[0].as_coeff_Mul()
    numerator, denominator = float(factor).as_integer_ratio()
    if type(rest).__name__ != "ToFloat" or not 0 < numerator * denominator < 2**16:
        return None
    (size,) = rest.args
    return (size * numerator, sympy.Integer(denominator)) if size.is_nonnegative else None


def _quotient(b: Builder, dividend: Size, divisor: Size) -> Value:
    x, y = b.symbolic(dividend), b.symbolic(divisor)
    return x / y if dividend.is_nonnegative and divisor.is_positive else floor_divide(x, y)


def evaluate(b: Builder, expression: Size) -> Value:
    """Computes an expression from the symbols that `b` knows."""
    if expression in (sympy.true, sympy.false):
        return b.value(bool(expression), torch.bool)
    if expression.is_Integer:
        return b.value(int(expression))
    if expression.is_Number:
        return b.value(float(expression), torch.float64)
    if expression.is_Symbol:
        raise UnsupportedError(f"no input gives the size {expression}")
    if expression.is_Pow and expression.exp.is_Integer:
        power = _fold("multiply")(*[b.symbolic(expression.base)] * abs(int(expression.exp)))
        return power if expression.exp > 0 else 1 / power.to(torch.float64)
    if parts := _as_quotient(expression):
        return _quotient(b, *parts)
    function = _FUNCTIONS.get(type(expression).__name__)
    if function is None:
        raise UnsupportedError(f"the size {expression} uses {type(expression).__name__}")
    values = [b.symbolic(argument) for argument in expression.args]
    dtype = functools.reduce(torch.promote_types, (value.dtype for value in values))
    return function(*(value.to(dtype) for value in values))


def _unknowns(b: Builder, expression: Size) -> set[Size]:
    """The symbols, and functions of them, that a polynomial has and `b` cannot compute."""
    if expression in b.known or expression.is_Number:
        return set()
    inner = set().union(*(_unknowns(b, argument) for argument in expression.args))
    if expression.is_Add or expression.is_Mul or expression.is_Pow:
        return inner
    return {expression} if inner or expression.is_Symbol else set()


def is_known(b: Builder, expression: Size) -> bool:
    return not _unknowns(b, expression)


def _solve(b: Builder, expression: Size, value: Value) -> bool:
    """Learns the one unknown of `expression == value`, if the equation is linear in it."""
    unknowns = _unknowns(b, expression)
    if len(unknowns) != 1:
        return False
    (unknown,) = unknowns
    rest, term = sympy.expand(expression, deep=False).as_independent(unknown, as_Add=True)
    factor = sympy.cancel(term / unknown)
    if not is_known(b, factor) or not is_known(b, rest):
        return False
    value = value if rest == 0 else value - rest
    b.known[unknown] = value if factor == 1 else floor_divide(value, b.value(factor))
    return True


def bind(b: Builder, extents: Sequence[tuple[Size, Value, str]]) -> None:
    """Gives symbols their values from (expression, value, description), and checks the others."""
    pending = sorted(extents, key=lambda extent: not extent[0].is_Symbol)
    while pending:
        unsolved = [
            (expression, value, description)
            for expression, value, description in pending
            if not _bind_one(b, expression, value, description)
        ]
        if len(unsolved) == len(pending):
            expression, value, _ = unsolved.pop(0)
            b.known[expression] = value
        pending = unsolved


def _bind_one(b: Builder, expression: Size, value: Value, description: str) -> bool:
    if not is_known(b, expression) and not _solve(b, expression, value):
        return False
    expected = b.symbolic(expression)
    if expected != value:
        message = f"{description} is {{0}}, but the other inputs make it {{1}}"
        b.require(value.compare("EQ", expected), message, value, expected)
    return True


def require_range(b: Builder, size: Any, value: Value, description: str) -> None:
    """Checks the bounds under which PyTorch traced a SymInt."""
    expression, traced = size.node.expr, size.node.shape_env.var_to_range
    # PyTorch traces as if a size were at least 2, but lets an exported program take 1.
    ranges = {
        symbol: ValueRanges(1, each.upper) if each.lower == 2 else each
        for symbol in expression.free_symbols
        if (each := traced.get(symbol))
    }
    bounds = bound_sympy(expression, ranges)
    if bounds.lower.is_Integer and bounds.lower > -(2**61):
        least = int(bounds.lower)
        b.require(value >= least, f"{description} is {{0}}, but must be at least {least}", value)
    if bounds.upper.is_Integer and bounds.upper < 2**61:
        most = int(bounds.upper)
        b.require(value <= most, f"{description} is {{0}}, but must be at most {most}", value)
