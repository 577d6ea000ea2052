"""Elementwise ops. Operands are promoted as PyTorch does, and halves are computed in f32."""

import math
from collections.abc import Callable

import torch

from disc.torch._lowering.builder import Builder, DType, Operand, Type, UnsupportedError, Value
from disc.torch._lowering.rules import math_type, require_constant, rule
from disc.torch._lowering.sizes import floor_divide


def _operands(b: Builder, out: Type, *operands: Operand) -> list[Value]:
    """The operands in the shape of the result, and in the type in which it is computed."""
    # A tensor is rounded to the result's type first. A scalar keeps its precision.
    rounded = (x.to(out.dtype) if isinstance(x, Value) and x.rank else x for x in operands)
    return b.align(math_type(out.dtype), *rounded, shape=out.shape)


def _rounded_operands(b: Builder, out: Type, *operands: Operand) -> list[Value]:
    """As `_operands`, for the ops that round a scalar to the result's type too."""
    return _operands(b, out, *(b.value(x, out.dtype) for x in operands))


def _define(overloads: str, compute: Callable[..., Value]) -> None:
    rule(overloads)(lambda b, out, *operands: compute(*_operands(b, out, *operands)))


def _applying(op: str) -> Callable[..., Value]:
    return lambda x, *others: x.apply(op, *others)


def _rounding(op: str) -> Callable[[Value], Value]:
    return lambda x: x.apply(op) if x.dtype.is_floating_point else x


def _truncate(x: Value) -> Value:
    return (x < 0).select(x.apply("ceil"), x.apply("floor")) if x.dtype.is_floating_point else x


def _negative(x: Value) -> Value:
    """Whether the sign bit is set."""
    if not x.dtype.is_floating_point:
        return x < 0
    bits = {2: torch.int16, 4: torch.int32, 8: torch.int64}[x.dtype.itemsize]
    return x.builder.op("bitcast_convert", [x], Type(bits, x.shape)) < 0


def _sign(x: Value) -> Value:
    return x if x.dtype == torch.bool else (x > 0).to(x.dtype) - (x < 0)


def _hypot(x: Value, y: Value) -> Value:
    x, y = x.apply("abs"), y.apply("abs")
    large, small = x.apply("maximum", y), x.apply("minimum", y)
    ratio = large.compare("EQ", small).select(1, small / large)
    infinite = x.compare("EQ", math.inf) | y.compare("EQ", math.inf)
    return infinite.select(math.inf, large * (ratio * ratio + 1).apply("sqrt"))


def _shift_right(x: Value, amount: Value) -> Value:
    return x.apply(f"shift_right_{'arithmetic' if x.dtype.is_signed else 'logical'}", amount)


for _overloads, _op in {
    "acos": "chlo.acos",
    "acosh": "chlo.acosh",
    "asin": "chlo.asin",
    "asinh": "chlo.asinh",
    "atan": "chlo.atan",
    "atan2": "atan2",
    "atanh": "chlo.atanh",
    "bitwise_and.Tensor bitwise_and.Scalar bitwise_and.Scalar_Tensor": "and",
    "bitwise_left_shift.Tensor bitwise_left_shift.Tensor_Scalar": "shift_left",
    "__lshift__.Tensor __lshift__.Scalar": "shift_left",
    "bitwise_not": "not",
    "bitwise_or.Tensor bitwise_or.Scalar bitwise_or.Scalar_Tensor": "or",
    "bitwise_xor.Tensor bitwise_xor.Scalar bitwise_xor.Scalar_Tensor": "xor",
    "cos": "cosine",
    "cosh": "chlo.cosh",
    "div.Tensor div.Scalar true_divide.Tensor true_divide.Scalar": "divide",
    "digamma": "chlo.digamma",
    "erf": "chlo.erf",
    "erfc": "chlo.erfc",
    "erfinv": "chlo.erf_inv",
    "exp": "exponential",
    "expm1": "exponential_minus_one",
    "lgamma": "chlo.lgamma",
    "log": "log",
    "log1p": "log_plus_one",
    "maximum": "maximum",
    "minimum": "minimum",
    "mul.Tensor mul.Scalar": "multiply",
    "neg": "negate",
    "pow.Tensor_Tensor pow.Scalar": "power",
    "rsqrt": "rsqrt",
    "sigmoid": "logistic",
    "sin": "sine",
    "sinh": "chlo.sinh",
    "sqrt": "sqrt",
    "tan": "tan",
    "tanh": "tanh",
}.items():
    _define(_overloads, _applying(_op))

_define("abs", lambda x: x.apply("abs") if x.dtype.is_signed else x)
_define("bitwise_right_shift.Tensor bitwise_right_shift.Tensor_Scalar", _shift_right)
_define("__rshift__.Tensor __rshift__.Scalar", _shift_right)
_define("ceil", _rounding("ceil"))
_define(
    "copysign.Tensor copysign.Scalar",
    lambda x, y: _negative(y).select(-x.apply("abs"), x.apply("abs")),
)
_define("exp2", lambda x: x.builder.value(2, x.dtype).apply("power", x))
_define("floor", _rounding("floor"))
_define("fmax", lambda x, y: (y.compare("NE", y) | (x > y)).select(x, y))
_define("fmin", lambda x, y: (y.compare("NE", y) | (x < y)).select(x, y))
_define("hypot", _hypot)
_define("log10", lambda x: x.apply("log") / math.log(10))
_define("reciprocal", lambda x: 1 / x)
_define("relu", lambda x: x.apply("maximum", 0))
_define("round", _rounding("round_nearest_even"))
_define("sign", _sign)
_define("trunc", _truncate)


@rule("log2")
def log2(b: Builder, out: Type, x: Value) -> Value:
    # Callers round this down or up, so a power of two must give its exponent exactly.
    (x,) = _operands(b, out, x)
    estimate = x.apply("log") / math.log(2)
    nearest = estimate.apply("round_nearest_even")
    if x.dtype == torch.float32:
        bits, fraction = torch.int32, 2**23 - 1
    else:
        bits, fraction = torch.int64, 2**52 - 1
    exact = (b.op("bitcast_convert", [x], Type(bits, x.shape)) & fraction).compare("EQ", 0)
    return exact.select(nearest, estimate)


@rule("add.Tensor add.Scalar")
def add(b: Builder, out: Type, x: Operand, y: Operand, alpha: Operand) -> Value:
    left, right = _rounded_operands(b, out, x, y)
    if isinstance(y, int) and y == 0 and not out.dtype.is_floating_point:
        return left
    return left + (right if alpha == 1 else right * alpha)


@rule("sub.Tensor sub.Scalar")
def subtract(b: Builder, out: Type, x: Operand, y: Operand, alpha: Operand) -> Value:
    left, right = _rounded_operands(b, out, x, y)
    return left - (right if alpha == 1 else right * alpha)


@rule("pow.Tensor_Scalar")
def power(b: Builder, out: Type, x: Value, exponent: Operand) -> Value:
    (x,) = _operands(b, out, x)
    if x.dtype == torch.bool:
        raise UnsupportedError("it is a power of booleans")
    if not x.dtype.is_floating_point and isinstance(exponent, int) and exponent < 0:
        raise UnsupportedError("it is a negative power of integers")
    special: dict[float, Callable[[], Value]] = {
        1: lambda: x,
        2: lambda: x * x,
        3: lambda: x * x * x,
        0.5: lambda: x.apply("sqrt"),
        -0.5: lambda: x.apply("rsqrt"),
        -1: lambda: 1 / x,
        -2: lambda: 1 / (x * x),
    }
    return special[exponent]() if exponent in special else x.apply("power", exponent)


def _division_operands(b: Builder, out: Type, x: Operand, y: Operand) -> list[Value]:
    if not out.dtype.is_floating_point and (not isinstance(y, int) or y == 0):
        message = "ZeroDivisionError: an integer is divided by zero"
        b.require_all(lambda: b.value(y, out.dtype).compare("NE", 0), message)
    return _rounded_operands(b, out, x, y)


def _differs_in_sign(rest: Value, divisor: Value) -> Value:
    return rest.compare("NE", 0) & (rest < 0).compare("NE", divisor < 0)


@rule("fmod.Tensor fmod.Scalar")
def fmod(b: Builder, out: Type, x: Operand, y: Operand) -> Value:
    dividend, divisor = _division_operands(b, out, x, y)
    return dividend.apply("remainder", divisor)


@rule("remainder.Tensor remainder.Scalar remainder.Scalar_Tensor")
def remainder(b: Builder, out: Type, x: Operand, y: Operand) -> Value:
    dividend, divisor = _division_operands(b, out, x, y)
    rest = dividend.apply("remainder", divisor)
    return _differs_in_sign(rest, divisor).select(rest + divisor, rest)


def _floor_divide_floats(x: Value, y: Value) -> Value:
    """As Python's `//`: the floor of the exact quotient, which the rounded one may pass."""
    rest = x.apply("remainder", y)
    quotient = (x - rest) / y - _differs_in_sign(rest, y)
    floor = quotient.apply("floor")
    floor = quotient.compare("EQ", 0).select(x / y * 0, floor + (quotient - floor > 0.5))
    return y.compare("EQ", 0).select(x / y, floor)


@rule("div.Tensor_mode div.Scalar_mode floor_divide floor_divide.Scalar")
def divide(b: Builder, out: Type, x: Operand, y: Operand, mode: str | None = "floor") -> Value:
    # A scalar divisor keeps its precision, and so does the quotient by one.
    is_precise = out.dtype.is_floating_point and not (isinstance(y, Value) and y.rank)
    dividend, divisor = (_operands if is_precise else _division_operands)(b, out, x, y)
    if mode is None:
        return dividend / divisor
    if mode == "trunc" or not out.dtype.is_signed:
        return _truncate(dividend / divisor if is_precise else (dividend / divisor).to(out.dtype))
    floor = _floor_divide_floats if out.dtype.is_floating_point else floor_divide
    return floor(dividend, divisor)


@rule("clamp clamp.Tensor")
def clamp(b: Builder, out: Type, x: Value, least: Operand, most: Operand) -> Value:
    (x,) = _operands(b, out, x)
    for op, bound in (("maximum", least), ("minimum", most)):
        if bound is not None:
            # A scalar beyond the range of a narrow integer must not wrap.
            is_wider = not out.dtype.is_floating_point and not isinstance(bound, Value)
            x = x.to(torch.int64).apply(op, bound) if is_wider else x.apply(op, bound)
    return x


@rule("where.self")
def where(b: Builder, out: Type, condition: Value, x: Value, y: Value) -> Value:
    return condition.to(torch.bool).select(*b.align(out.dtype, x, y, shape=out.shape))


@rule("gelu")
def gelu(b: Builder, out: Type, x: Value, approximate: str) -> Value:
    (x,) = _operands(b, out, x)
    if approximate == "tanh":
        step = ((x + x * x * x * 0.044715) * math.sqrt(2 / math.pi)).apply("tanh")
    else:
        step = (x * math.sqrt(0.5)).apply("chlo.erf")
    return x * 0.5 * (step + 1)


@rule("round.decimals")
def round_to_decimals(b: Builder, out: Type, x: Value, decimals: int) -> Value:
    require_constant("number of decimals", decimals)
    (x,) = _operands(b, out, x)
    nearest, scale = _rounding("round_nearest_even"), 10.0 ** abs(decimals)
    return nearest(x * scale) / scale if decimals >= 0 else nearest(x / scale) * scale


def _common_type(*operands: Operand) -> DType:
    def example(x: Operand) -> object:
        if isinstance(x, Value):
            return torch.empty((1,) * x.rank, dtype=x.dtype, device="meta")
        return x if isinstance(x, int | float) else 1 if x.is_integer else 1.0

    return torch.result_type(*map(example, operands))


def _define_comparison(name: str) -> None:
    @rule(f"{name}.Tensor {name}.Scalar")
    def compare(b: Builder, out: Type, x: Value, y: Operand) -> Value:
        left, right = b.align(_common_type(x, y), x, y, shape=out.shape)
        return left.compare(name.upper(), right)


for _name in ("eq", "ne", "lt", "le", "gt", "ge"):
    _define_comparison(_name)

# Their results are boolean, so their operands become so.
for _name in ("and", "or", "xor", "not"):
    _define(f"logical_{_name}", _applying(_name))

rule("isnan")(lambda b, out, x: x.compare("NE", x))
rule("signbit")(lambda b, out, x: _negative(x))


@rule("isinf")
def is_infinite(b: Builder, out: Type, x: Value) -> Value:
    return x.apply("abs").compare("EQ", math.inf) if x.dtype.is_floating_point else b.full(0, out)
