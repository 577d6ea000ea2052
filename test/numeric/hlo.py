"""Writes StableHLO programs with dynamic shapes. Each op also says what it means in NumPy.

An extent is an int, or a Tensor of rank 0 that holds it at run time. An op that is given None for
one asks its own result.
"""

import itertools
import zlib

import ml_dtypes
import numpy as np

TYPES = {
    "i1": np.dtype(bool),
    **{f"i{bits}": np.dtype(f"int{bits}") for bits in (8, 16, 32, 64)},
    **{f"ui{bits}": np.dtype(f"uint{bits}") for bits in (8, 16, 32, 64)},
    "bf16": np.dtype(ml_dtypes.bfloat16),
    **{f"f{bits}": np.dtype(f"float{bits}") for bits in (16, 32, 64)},
}
FLOATS = ["bf16", "f16", "f32", "f64"]
INTEGERS = [name for name in TYPES if name not in ("i1", *FLOATS)]
# These have tests of their own.
NIBBLES = {"i4": np.dtype(ml_dtypes.int4), "ui4": np.dtype(ml_dtypes.uint4)}
BYTE_FLOATS = {
    "f8E4M3FN": np.dtype(ml_dtypes.float8_e4m3fn),
    "f8E5M2": np.dtype(ml_dtypes.float8_e5m2),
}
COMPLEX = {"complex<f32>": np.dtype(np.complex64), "complex<f64>": np.dtype(np.complex128)}
ALL_TYPES = TYPES | NIBBLES | BYTE_FLOATS | COMPLEX

_clock = itertools.count()


class Tensor:
    """The result of an op: `text` is the op with OPERANDS left open, `meaning` its function."""

    def __init__(self, text, meaning, operands, shape, element):
        self.text, self.meaning, self.operands = text, meaning, operands
        self.age, self.element = next(_clock), element
        self.declare(shape)
        self.result_types, self.result_index = [self.type], 0
        # `meaning` takes the values that the regions use from above after those of the operands.
        self.regions, self.captured = [], []
        self.callee = ""  # The text of a function that the op names.

    def declare(self, shape):
        self.shape = tuple(self.measure(axis) if n is None else n for axis, n in enumerate(shape))

    def measure(self, axis):
        attributes = f"dimension = {axis} : i64"
        return op("get_dimension_size", lambda x: x.shape[axis], [self], (), "i32", attributes)

    @property
    def type(self):
        extents = [f"{extent}x" if isinstance(extent, int) else "?x" for extent in self.shape]
        return f"tensor<{''.join(extents)}{self.element}>"

    @property
    def dtype(self):
        return ALL_TYPES[self.element]

    @property
    def rank(self):
        return len(self.shape)

    def __add__(self, other):
        return _binary("add", np.add, self, other)

    def __sub__(self, other):
        return _binary("subtract", np.subtract, self, other)

    def __mul__(self, other):
        return _binary("multiply", np.multiply, self, other)

    def __truediv__(self, other):
        return _binary("divide", np.divide, self, other)

    def __floordiv__(self, other):
        """Of extents, which are not negative."""
        return _binary("divide", np.floor_divide, self, other)

    __radd__, __rmul__ = __add__, __mul__


class Input(Tensor):
    """An argument. `shape` is such as "n m 8", where a name is a dynamic extent.

    `fill(rng, shape)` gives its values. By default they are small integers, whose sums and
    products are exact in any order.
    """

    def __init__(self, shape, element="f32", fill=None, *, weight=False):
        self.words = shape.split()
        extents = [int(word) if word.isdigit() else None for word in self.words]
        super().__init__(None, None, [], extents, element)
        self.fill, self.weight = fill or between(-4, 4), weight

    def sample(self, rng, sizes):
        shape = tuple(int(word) if word.isdigit() else sizes[word] for word in self.words)
        return np.asarray(self.fill(rng, shape)).astype(self.dtype)


def between(low, high):
    return lambda rng, shape: rng.integers(low, high, shape, endpoint=True)


def normal(rng, shape):
    return rng.standard_normal(shape)


def op(name, meaning, operands, shape, element=None, attributes="", region=""):
    dialect = "" if "." in name else "stablehlo."
    text = f'"{dialect}{name}"(OPERANDS) {region} {{{attributes}}}'
    return Tensor(text, meaning, operands, shape, element or operands[0].element)


def op_with_results(name, meaning, operands, types, attributes="", region=""):
    """`types` has the shape and the element type of each result, and `meaning` gives them all."""
    known = {}

    def compute(*values):
        key = tuple(map(id, values))
        if key not in known:
            known[key] = meaning(*values), values  # A value that is kept alive keeps its id.
        return known[key][0]

    results = [
        op(name, lambda *x, i=i: compute(*x)[i], operands, shape, element, attributes, region)
        for i, (shape, element) in enumerate(types)
    ]
    for index, result in enumerate(results):
        result.result_types, result.result_index = [each.type for each in results], index
    return results


def custom_call(target, meaning, operands, types, attributes="", body=None):
    """`body` is a Region, which becomes the function that the call names."""
    # Equal bodies are one function.
    name = body and f"@body{zlib.crc32(body.write('').encode())}"
    fields = (
        f'call_target_name = "{target}"',
        attributes,
        name and f"called_computations = [{name}]",
    )
    attributes = ", ".join(filter(None, fields))
    results = op_with_results("custom_call", meaning, operands, types, attributes)
    for result in results if body else []:
        result.callee = write_function(f"private {name}", body.arguments, body.results)
    return results


def array(name, values):
    return f"{name} = array<i64{': ' if len(values) else ''}{', '.join(map(str, values))}>"


def constant(value, element):
    value = np.asarray(value).astype(ALL_TYPES[element])
    literal = f'"0x{value.tobytes().hex()}"' if element != "i1" else str(value.tolist()).lower()
    result = op("constant", lambda: value, [], value.shape, element)
    result.text = f'"stablehlo.constant"() {{value = dense<{literal}> : {result.type}}}'
    return result


def scalar(value, element="i32"):
    return value if isinstance(value, Tensor) else constant(value, element)


def shape_tensor(extents):
    return concatenate([reshape(scalar(extent), [1]) for extent in extents], 0)


def shaped_op(name, meaning, operands, shape, element=None, attributes=""):
    """An op whose dynamic form takes its result's shape. `meaning` takes that too."""
    if all(isinstance(extent, int) for extent in shape):
        return op(name, lambda *x: meaning(*x, shape), operands, shape, element, attributes)
    operands = [*operands, shape_tensor(shape)]
    return op(f"dynamic_{name}", meaning, operands, shape, element, attributes)


def iota(shape, axis, element="i32"):
    def meaning(shape):
        return np.indices(shape)[axis]

    return shaped_op("iota", meaning, [], shape, element, f"iota_dimension = {axis} : i64")


def reshape(x, shape):
    return shaped_op("reshape", np.reshape, [x], shape)


def broadcast(x, shape, dims):
    def meaning(x, shape):
        new_axes = [axis for axis in range(len(shape)) if axis not in dims]
        return np.broadcast_to(np.expand_dims(x.transpose(np.argsort(dims)), new_axes), shape)

    attributes = array("broadcast_dimensions", dims)
    return shaped_op("broadcast_in_dim", meaning, [x], shape, None, attributes)


def concatenate(parts, axis):
    shape = list(parts[0].shape)
    shape[axis] = sum((part.shape[axis] for part in parts[1:]), shape[axis])
    attributes = f"dimension = {axis} : i64"
    return op("concatenate", lambda *x: np.concatenate(x, axis), parts, shape, None, attributes)


def like(value, x):
    """Broadcasts a number, or a tensor of lower rank, as NumPy would."""
    value = scalar(value, x.element)
    if value.rank == x.rank:
        return value
    return broadcast(value, x.shape, range(x.rank - value.rank, x.rank))


def elementwise(name, meaning, *operands, element=None, attributes=""):
    return op(name, meaning, list(operands), operands[0].shape, element, attributes)


def _binary(name, meaning, x, y):
    return elementwise(name, meaning, x, like(y, x))


def maximum(x, y):
    return _binary("maximum", np.maximum, x, y)


def minimum(x, y):
    return _binary("minimum", np.minimum, x, y)


def convert(x, element, meaning=np.asarray):
    return elementwise("convert", meaning, x, element=element)


RELATIONS = {
    "EQ": np.equal,
    "NE": np.not_equal,
    "LT": np.less,
    "LE": np.less_equal,
    "GT": np.greater,
    "GE": np.greater_equal,
}


def compare(direction, x, y, order=None, key=np.asarray):
    attributes = f"comparison_direction = #stablehlo<comparison_direction {direction}>"
    if order:
        attributes += f", compare_type = #stablehlo<comparison_type {order}>"

    def meaning(x, y):
        return RELATIONS[direction](key(x), key(y))

    return elementwise("compare", meaning, x, like(y, x), element="i1", attributes=attributes)


def select(condition, x, y):
    return op("select", np.where, [condition, x, like(y, x)], x.shape, x.element)


def walk(results, is_given=lambda _: False):
    """All that `results` depend on, down to what is given, with each operand before its user."""
    order = {}

    def visit(tensor):
        if tensor not in order:
            for operand in [] if is_given(tensor) else (*tensor.operands, *tensor.captured):
                visit(operand)
            order[tensor] = None

    for result in results:
        visit(result)
    return list(order)


def write_block(arguments, results, terminator, prefix, outer_names=()):
    """Gives the text of the arguments, and that of the ops."""
    names = dict(outer_names) | {tensor: f"%{prefix}arg{i}" for i, tensor in enumerate(arguments)}
    written = {}  # The results of one op are tensors with the same text and operands.
    for tensor in walk(results, names.__contains__):
        if tensor in names:
            continue
        text = tensor.text.replace("OPERANDS", ", ".join(names[x] for x in tensor.operands))
        regions = (region.write(f"{prefix}r", names) for region in tensor.regions)
        text = text.replace("REGIONS", ", ".join(regions))
        operand_types = ", ".join(x.type for x in tensor.operands)
        line = f"{len(tensor.result_types)} = {text} : ({operand_types})"
        line += f" -> ({', '.join(tensor.result_types)})"
        name = written.setdefault(line, f"%{prefix}{len(written)}")
        names[tensor] = f"{name}#{tensor.result_index}"
    lines = [f"{name}:{line}" for line, name in written.items()]
    returned = ", ".join(names[x] for x in results)
    lines.append(f"{terminator} {returned} : {', '.join(x.type for x in results)}")
    return ", ".join(f"{names[x]}: {x.type}" for x in arguments), "\n  ".join(lines)


class Region:
    """The ops that `function(*arguments)` makes. It may use inputs, and what was made before."""

    def __init__(self, function, arguments=()):
        start = arguments[0].age if arguments else next(_clock)
        self.arguments, self.results = arguments, function(*arguments)

        def is_outside(x):
            return x.age < start or isinstance(x, Input)

        tensors = walk(self.results, is_outside)
        self.captured = [x for x in tensors if is_outside(x) and x not in arguments]

    def write(self, prefix, names=()):
        outer_names = {x: names[x] for x in self.captured}
        header, body = write_block(
            self.arguments, self.results, "stablehlo.return", prefix, outer_names
        )
        return f"{{ ^bb0({header}):\n  {body} }}".replace("\n", "\n  ")

    def __call__(self, arguments, captured=()):
        values = dict(captured) | dict(zip(self.arguments, arguments, strict=True))
        return evaluate(self.results, values)


def on_scalars(function, elements):
    """Since its ops are elementwise, the region can be called on whole arrays."""
    return Region(function, [Input("", element) for element in elements])


def write_region(function, elements):
    return f"({on_scalars(function, elements).write('inner')})"


def write_function(name, arguments, results):
    header, body = write_block(arguments, results, "return", "v")
    return (
        f"func.func {name}({header}) -> ({', '.join(x.type for x in results)}) {{\n  {body}\n}}\n"
    )


def _find_callees(results, given):
    for tensor in walk(results, given.__contains__):
        if tensor not in given:
            yield tensor.callee
            for region in tensor.regions:
                yield from _find_callees(region.results, region.captured)


def write_program(arguments, results):
    callees = dict.fromkeys(_find_callees(results, arguments))
    return write_function("@main", arguments, results) + "".join(callees)


def evaluate(results, values):
    """Computes `results` in NumPy. `values` has those of the inputs, and gains the rest."""
    with np.errstate(all="ignore"):
        for tensor in walk(results, values.__contains__):
            if tensor not in values:
                value = tensor.meaning(*(values[x] for x in (*tensor.operands, *tensor.captured)))
                values[tensor] = np.asarray(value).astype(tensor.dtype)
    return [values[result] for result in results]
