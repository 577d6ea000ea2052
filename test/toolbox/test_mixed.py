"""Programs that mix upstream's dialects with HLO, against NumPy."""

import itertools
import re

import numpy as np
import pytest

import disc

PRELUDE = """
!V = tensor<?xf32>
!M = tensor<?x?xf32>
!S1 = tensor<1xindex>
!S2 = tensor<2xindex>
!S = tensor<?xindex>
"""
CONSTANTS = "".join(f"%c{n} = arith.constant {n} : index\n" for n in range(5))


def program(signature, body):
    return f"{PRELUDE} func.func @main{signature} {{ {CONSTANTS} {body} }}"


def ramp(*shape):
    return np.arange(1, np.prod(shape) + 1, dtype=np.float32).reshape(shape)


def check(got, *wanted):
    for one, other in zip(got if isinstance(got, tuple) else [got], wanted, strict=True):
        np.testing.assert_array_equal(one, other)
        assert one.shape == np.shape(other)


@pytest.fixture
def on_host(build, opt):
    """Compiles a program, none of whose shapes may be left to a kernel."""

    def compile_program(source):
        imported = opt(source, "--mhlo-import")
        assert "tensor.extract" not in imported
        assert not re.search(r"= mhlo\.(?!sizes).*tensor<(\d+x)?u?i\d+>$", imported, re.M)
        return build(source)

    return compile_program


def test_padding_from_a_transposed_table(on_host):
    model = on_host("""
    func.func @main(%x: tensor<?xf32>) -> tensor<?xf32> {
      %pairs = mhlo.constant dense<[[1, 2]]> : tensor<1x2xi32>
      %table = mhlo.transpose %pairs, dims = [1, 0] : (tensor<1x2xi32>) -> tensor<2x1xi32>
      %first = mhlo.slice %table [0:1, 0:1] : (tensor<2x1xi32>) -> tensor<1x1xi32>
      %second = mhlo.slice %table [1:2, 0:1] : (tensor<2x1xi32>) -> tensor<1x1xi32>
      %low = mhlo.reshape %first : (tensor<1x1xi32>) -> tensor<1xi32>
      %high = mhlo.reshape %second : (tensor<1x1xi32>) -> tensor<1xi32>
      %none = mhlo.constant dense<0> : tensor<1xi32>
      %zero = mhlo.constant dense<0.0> : tensor<f32>
      %y = mhlo.dynamic_pad %x, %zero, %low, %high, %none
          : (tensor<?xf32>, tensor<f32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>)
          -> tensor<?xf32>
      return %y : tensor<?xf32>
    }""")
    np.testing.assert_array_equal(model(np.ones(2, np.float32)), [0, 1, 1, 0, 0])


def test_a_loop_whose_span_passes_the_signed_range(build):
    model = build("""
    func.func @main(%first: i64, %limit: i64, %step: i64) -> i64 {
      %zero = arith.constant 0 : i64
      %one = arith.constant 1 : i64
      %r = scf.for %i = %first to %limit step %step iter_args(%count = %zero) -> i64 : i64 {
        %next = arith.addi %count, %one : i64
        scf.yield %next : i64
      }
      return %r : i64
    }""")
    for bounds in [(-(2**62), 2**62, 2**61), (2**62, -(2**62) - 1, 2**61), (3, 3, 2), (-4, 5, 3)]:
        assert model(*map(np.int64, bounds)) == len(range(*bounds))


def test_guarded_broadcast(on_host):
    body = """
      %sx = shape.shape_of %x : !M -> !S
      %sy = shape.shape_of %y : !V -> !S
      %w = shape.cstr_broadcastable %sx, %sy : !S, !S
      %z = shape.assuming %w -> !M {
        %s = shape.broadcast %sx, %sy : !S, !S -> !S
        %known = tensor.cast %s : !S to !S2
        %a = mhlo.dynamic_broadcast_in_dim %x, %s, dims = [0, 1] : (!M, !S) -> !M
        %b = mhlo.dynamic_broadcast_in_dim %y, %known, dims = [1] : (!V, !S2) -> !M
        %sum = mhlo.add %a, %b : !M
        shape.assuming_yield %sum : !M
      }
      return %z : !M"""
    model = on_host(program("(%x: !M, %y: !V) -> !M", body))
    for columns, length in [(4, 4), (1, 5), (5, 1), (0, 1), (1, 0)]:
        x, y = ramp(3, columns), ramp(length)
        check(model(x, y), x + y)
    with pytest.raises(disc.Error, match="input 0 is 4 and dimension 0 of input 1 is 2"):
        model(ramp(3, 4), ramp(2))


def test_shape_dialect(build):
    body = """
      %a = shape.shape_of %x : tensor<?x2x?xf32> -> !shape.shape
      %b = shape.shape_of %y : !V -> !shape.shape
      %rank = shape.rank %a : !shape.shape -> !shape.size
      %r = shape.size_to_index %rank : !shape.size
      %last = arith.subi %r, %c1 : index
      %head, %tail = "shape.split_at"(%a, %last)
          : (!shape.shape, index) -> (!shape.shape, !shape.shape)
      %most = shape.max %tail, %b : !shape.shape, !shape.shape -> !shape.shape
      %joined = shape.concat %most, %head : !shape.shape, !shape.shape -> !shape.shape
      %extents = shape.to_extent_tensor %joined : !shape.shape -> !S
      %count = shape.num_elements %extents : !S -> index
      %sum = shape.reduce(%extents, %c0) : !S -> index {
      ^bb0(%i: index, %extent: index, %total: index):
        %term = shape.mul %i, %extent : index, index -> index
        %next = shape.add %total, %term : index, index -> index
        shape.yield %next : index
      }
      %n = shape.dim %y, %c0 : !V, index -> index
      %which = arith.remui %n, %c3 : index
      %picked = shape.get_extent %extents, %which : !S, index -> index
      %half = shape.div %n, %c2 : index, index -> index
      %equal = shape.shape_eq %tail, %b : !shape.shape, !shape.shape
      %fits = shape.is_broadcastable %a, %b : !shape.shape, !shape.shape
      return %extents, %count, %sum, %picked, %half, %equal, %fits
          : !S, index, index, index, index, i1, i1"""
    model = build(
        program("(%x: tensor<?x2x?xf32>, %y: !V) -> (!S, index, index, index, index, i1, i1)", body)
    )
    for a, b, n in [(3, 4, 4), (3, 4, 5), (0, 1, 0), (5, 7, 1)]:
        extents = [max(b, n), a, 2]
        wanted = [np.prod(extents), a + 4, extents[n % 3], n // 2, b == n, b == n or 1 in (b, n)]
        check(model(ramp(a, 2, b), ramp(n)), extents, *wanted)


def test_assertions_show_values(build):
    body = """
      %sx = shape.shape_of %x : !V -> !S1
      %sy = shape.shape_of %y : !V -> !S1
      %n = tensor.dim %x, %c0 : !V
      %short = arith.cmpi sle, %n, %c4 : index
      %w0 = shape.cstr_eq %sx, %sy : !S1, !S1
      %w1 = shape.cstr_require %short, "x is too long"
      %w = shape.assuming_all %w0, %w1
      %first = tensor.extract %x[%c1] : !V
      %zero = arith.constant 0.0 : f32
      %positive = arith.cmpf ogt, %first, %zero : f32
      cf.assert %positive, "x[1] must be positive"
      %z = shape.assuming %w -> !V {
        %sum = arith.addf %x, %y : !V
        shape.assuming_yield %sum : !V
      }
      return %z : !V"""
    model = build(program("(%x: !V, %y: !V) -> !V", body))
    check(model(ramp(3), ramp(3)), 2 * ramp(3))
    for x, y, message in [
        (ramp(3), ramp(2), "the shapes [3] and [2] are not equal"),
        (ramp(6), ramp(6), "x is too long (it compares 6 with 4)"),
        (ramp(1), ramp(1), "tensor.extract has the index 1, but needs one in [0, 1)"),
        (-ramp(2), ramp(2), "x[1] must be positive"),
    ]:
        with pytest.raises(disc.Error, match=re.escape(message)):
            model(x, y)


def test_reshape_that_infers_an_extent(on_host):
    body = """
      %s = shape.shape_of %x : tensor<?x2x?xf32> -> tensor<3xindex>
      %count = shape.num_elements %s : tensor<3xindex> -> index
      %last = tensor.extract %s[%c2] : tensor<3xindex>
      %total = arith.index_cast %count : index to i32
      %columns = arith.index_cast %last : index to i32
      %rows = arith.divui %total, %columns : i32
      %shape = tensor.from_elements %rows, %columns : tensor<2xi32>
      %y = mhlo.dynamic_reshape %x, %shape : (tensor<?x2x?xf32>, tensor<2xi32>) -> !M
      return %y : !M"""
    model = on_host(program("(%x: tensor<?x2x?xf32>) -> !M", body))
    for shape in [(3, 2, 4), (0, 2, 1)]:
        check(model(ramp(*shape)), ramp(*shape).reshape(-1, shape[2]))
    with pytest.raises(disc.Error, match=r"arith\.divui divides by zero"):
        model(ramp(3, 2, 0))


def test_convolution_whose_padding_is_a_vector(on_host):
    body = """
      %n = tensor.dim %x, %c1 : tensor<1x?x1xf32>
      %odd = arith.remui %n, %c2 : index
      %amounts = tensor.from_elements %odd, %c1 : !S2
      %padding = arith.index_cast %amounts : !S2 to tensor<2xi32>
      %ones = arith.constant dense<1.0> : tensor<3x1x1xf32>
      %y = "mhlo.dynamic_conv"(%x, %ones, %padding) <{
        dimension_numbers = #mhlo.conv<[b, 0, f]x[0, i, o]->[b, 0, f]>,
        window_strides = array<i64: 2>, batch_group_count = 1, feature_group_count = 1
      }> : (tensor<1x?x1xf32>, tensor<3x1x1xf32>, tensor<2xi32>) -> tensor<1x?x1xf32>
      return %y : tensor<1x?x1xf32>"""
    model = on_host(program("(%x: tensor<1x?x1xf32>) -> tensor<1x?x1xf32>", body))
    for n in (1, 4, 5):
        sums = np.convolve(np.pad(ramp(n), (n % 2, 1)), np.ones(3), "valid")[::2]
        check(model(ramp(1, n, 1)), sums.reshape(1, -1, 1))


LENGTHS = {
    "%m = arith.ceildivsi %n, %c3 : index": lambda n: -(-n // 3),
    "%m = arith.ceildivui %n, %c3 : index": lambda n: -(-n // 3),
    "%d = arith.subi %n, %c3 : index\n %q = arith.floordivsi %d, %c2 : index\n"
    "%m = arith.addi %q, %c2 : index": lambda n: (n - 3) // 2 + 2,
    "%d = arith.shli %n, %c2 : index\n %m = arith.shrui %d, %c3 : index": lambda n: n // 2,
    "%d = arith.subi %n, %c2 : index\n %m = arith.minui %d, %c4 : index": lambda n: (
        min(n - 2, 4) if n >= 2 else 4
    ),
    "%m = affine.min affine_map<(d)[s] -> (d mod 3 + s, d ceildiv 2)>(%n)[%c1]": lambda n: min(
        n % 3 + 1, -(-n // 2)
    ),
    """%big = arith.cmpi ugt, %n, %c2 : index
    %m = scf.if %big -> index {
      %twice = arith.muli %n, %c2 : index
      scf.yield %twice : index
    } else {
      scf.yield %c1 : index
    }""": lambda n: 2 * n if n > 2 else 1,
    """%list = tensor.generate %c3 {
    ^bb0(%i: index):
      %e = arith.addi %n, %i : index
      tensor.yield %e : index
    } : !S
    %other = tensor.insert %c4 into %list[%c1] : !S
    %length = tensor.dim %other, %c0 : !S
    %m = scf.for %i = %c0 to %length step %c1 iter_args(%sum = %c0) -> index {
      %e = tensor.extract %other[%i] : !S
      %next = arith.addi %sum, %e : index
      scf.yield %next : index
    }""": lambda n: 2 * n + 6,
    """%i = arith.index_cast %n : index to i64
    %span = tensor.from_elements %i : tensor<i64>
    %f = mhlo.convert %span : (tensor<i64>) -> tensor<f64>
    %step = mhlo.constant dense<2.0> : tensor<f64>
    %q = mhlo.divide %f, %step : tensor<f64>
    %up = mhlo.ceil %q : tensor<f64>
    %whole = mhlo.convert %up : (tensor<f64>) -> tensor<i64>
    %e = tensor.extract %whole[] : tensor<i64>
    %m = arith.index_cast %e : i64 to index""": lambda n: len(range(0, n, 2)),
}


def test_lengths_need_no_kernel(on_host):
    regions = "".join(
        f"""%r{k} = scf.execute_region -> !V {{
          {text}
          %s = tensor.from_elements %m : !S1
          %y = mhlo.dynamic_iota %s, dim = 0 : (!S1) -> !V
          scf.yield %y : !V
        }}\n"""
        for k, text in enumerate(LENGTHS)
    )
    names = ", ".join(f"%r{k}" for k in range(len(LENGTHS)))
    types = ", ".join(["!V"] * len(LENGTHS))
    body = f"%n = tensor.dim %x, %c0 : !V\n {regions} return {names} : {types}"
    model = on_host(program(f"(%x: !V) -> ({types})", body))
    for n in range(9):
        check(model(ramp(n)), *(np.arange(length(n)) for length in LENGTHS.values()))


def test_an_extent_as_data_has_64_bits(build):
    body = "%n = tensor.dim %x, %c0 : !M\n %m = arith.addi %n, %k : index\n return %m : index"
    model = build(program("(%x: !M, %k: index) -> index", body))
    check(model(np.empty((2**33 + 1, 0), np.float32), np.int64(2)), 2**33 + 3)


def test_tensor_ops(build):
    body = """
      %rows = tensor.dim %x, %c0 : !M
      %columns = tensor.dim %x, %c1 : !M
      %flat = tensor.collapse_shape %x [[0, 1]] : !M into !V
      %half = arith.divui %columns, %c2 : index
      %cube = tensor.expand_shape %x [[0], [1, 2]] output_shape [%rows, %half, 2]
          : !M into tensor<?x?x2xf32>
      %turned = tensor.from_elements %columns, %rows : !S2
      %reshaped = tensor.reshape %x(%turned) : (!M, !S2) -> !M
      %odd = tensor.extract_slice %x[%k, 1] [1, %half] [1, 2] : !M to !V
      %woven = tensor.insert_slice %odd into %x[0, 0] [1, %half] [1, 2] : !V into !M
      %moved = tensor.insert_slice %odd into %x[%k, %half] [1, %half] [1, 1] : !V into !M
      %e = tensor.extract %x[%k, %c1] : !M
      %set = tensor.insert %v into %x[%k, %c0] : !M
      %filled = tensor.splat %e[%rows] : tensor<?x2xf32>
      %joined = tensor.concat dim(1) %x, %filled : (!M, tensor<?x2xf32>) -> !M
      %padded = tensor.pad %x low[1, %k] high[%rows, 0] {
      ^bb0(%i: index, %j: index):
        tensor.yield %v : f32
      } : !M to !M
      %numbered = tensor.pad %odd low[2] high[1] {
      ^bb0(%i: index):
        %int = arith.index_cast %i : index to i32
        %float = arith.sitofp %int : i32 to f32
        tensor.yield %float : f32
      } : !V to !V
      %empty = tensor.empty(%rows) : tensor<?x3xf32>
      %square = tensor.from_elements %e, %v, %v, %e : tensor<2x2xf32>
      return %flat, %cube, %reshaped, %odd, %woven, %moved, %set, %joined, %padded, %numbered,
          %empty, %square : TYPES"""
    types = (
        "!V, tensor<?x?x2xf32>, !M, !V, !M, !M, !M, !M, !M, !V, tensor<?x3xf32>, tensor<2x2xf32>"
    )
    model = build(
        program(f"(%x: !M, %k: index, %v: f32) -> ({types})", body.replace("TYPES", types))
    )
    for rows, columns, k in [(3, 6, 2), (1, 2, 0)]:
        x, half = ramp(rows, columns), columns // 2
        odd, e = x[k, 1::2], x[k, 1]
        woven, moved, changed = x.copy(), x.copy(), x.copy()
        woven[0, ::2], moved[k, half:], changed[k, 0] = odd, odd, -1
        check(
            model(x, np.int64(k), np.float32(-1)),
            *(x.ravel(), x.reshape(rows, half, 2), x.reshape(columns, rows), odd),
            *(woven, moved, changed, np.hstack([x, np.full((rows, 2), e)])),
            np.pad(x, [(1, rows), (k, 0)], constant_values=-1),
            *([0, 1, *odd, half + 2], np.zeros((rows, 3)), [[e, -1], [-1, e]]),
        )


def test_generate_reads_tensors(build):
    body = """
      %rows = tensor.dim %x, %c0 : !M
      %columns = tensor.dim %x, %c1 : !M
      %last = arith.subi %rows, %c1 : index
      %y = tensor.generate %columns, %rows {
      ^bb0(%i: index, %j: index):
        %back = arith.subi %last, %j : index
        %e = tensor.extract %x[%back, %i] : !M
        tensor.yield %e : f32
      } : !M
      return %y : !M"""
    model = build(program("(%x: !M) -> !M", body))
    for shape in [(3, 4), (1, 1), (0, 2)]:
        check(model(ramp(*shape)), ramp(*shape)[::-1].T)


def test_a_slice_out_of_bounds(build):
    body = "%y = tensor.extract_slice %x[2] [2] [3] : !V to tensor<2xf32> return %y : tensor<2xf32>"
    model = build(program("(%x: !V) -> tensor<2xf32>", body))
    check(model(ramp(6)), [3, 6])
    with pytest.raises(disc.Error, match="offset 2, size 2 and stride 3, but the extent is 5"):
        model(ramp(5))


def test_control_flow(build):
    body = """
      %n = tensor.dim %x, %c0 : !V
      %zero = arith.constant 0.0 : f32
      %sum, %sums = scf.for %i = %c1 to %n step %step iter_args(%total = %zero, %out = %x)
          -> (f32, !V) {
        %e = tensor.extract %x[%i] : !V
        %next = arith.addf %total, %e : f32
        %set = tensor.insert %next into %out[%i] : !V
        scf.yield %next, %set : f32, !V
      }
      %grown, %length = scf.while (%v = %x) : (!V) -> (!V, index) {
        %m = tensor.dim %v, %c0 : !V
        %short = arith.cmpi ult, %m, %c4 : index
        scf.condition(%short) %v, %m : !V, index
      } do {
      ^bb0(%v: !V, %m: index):
        %one = tensor.from_elements %sum : tensor<1xf32>
        %longer = tensor.concat dim(0) %v, %one : (!V, tensor<1xf32>) -> !V
        scf.yield %longer : !V
      }
      %power = scf.while (%p = %c1) : (index) -> index {
        %small = arith.cmpi slt, %p, %n : index
        scf.condition(%small) %p : index
      } do {
      ^bb0(%p: index):
        %twice = arith.addi %p, %p : index
        scf.yield %twice : index
      }
      %chosen = scf.index_switch %n -> !V
      case 7 {
        %negative = mhlo.negate %x : !V
        scf.yield %negative : !V
      }
      case 1 {
        scf.yield %grown : !V
      }
      default {
        scf.yield %x : !V
      }
      %parity = arith.remui %n, %c2 : index
      %far = arith.cmpi ne, %parity, %c0 : index
      %either = arith.select %far, %grown, %x : !V
      return %sum, %sums, %length, %power, %chosen, %either : f32, !V, index, index, !V, !V"""
    model = build(program("(%x: !V, %step: index) -> (f32, !V, index, index, !V, !V)", body))
    for n, step in itertools.product([0, 1, 2, 7], [1, 3]):
        x = ramp(n)
        sums, total = x.copy(), x[1::step].sum()
        sums[1::step] = x[1::step].cumsum()
        grown = np.append(x, [total] * (4 - n))
        check(
            model(x, np.int64(step)),
            *(total, sums, len(grown), 1 << max(n - 1, 0).bit_length()),
            *({7: -x, 1: grown}.get(n, x), grown if n % 2 else x),
        )
    with pytest.raises(disc.Error, match="needs a positive step, but got 0"):
        model(ramp(3), np.int64(0))


def apply_all(build, element, ops, x, y):
    """Runs ops, each a line of text with its result's element type, on two vectors."""
    lines = [f"%r{k} = {text}" for k, (text, _) in enumerate(ops)]
    types = ", ".join(f"tensor<?x{result}>" for _, result in ops)
    names = ", ".join(f"%r{k}" for k in range(len(ops)))
    body = "\n".join([*lines, f"return {names} : {types}"])
    source = f"!T = tensor<?x{element}>" + program(f"(%x: !T, %y: !T) -> ({types})", body)
    return build(source)(x, y)


RELATIONS = {
    "eq": np.equal,
    "ne": np.not_equal,
    "lt": np.less,
    "le": np.less_equal,
    "gt": np.greater,
    "ge": np.greater_equal,
}


@pytest.mark.parametrize("bits", [1, 8, 64])
def test_integer_ops(build, bits):
    """The reference computes on Python's integers, and keeps the low bits."""
    size, element = 1 << bits, f"i{bits}"
    patterns = sorted({n % size for n in (0, 1, 2, 7, -1, -7, size // 2, size // 2 - 1)})
    pairs = [(a, b) for a in patterns for b in patterns if b and (a, b) != (size // 2, size - 1)]
    pairs += [(1, 1)] * (bits == 1)

    def signed(n):
        return n - size if n >= size // 2 else n

    def quotient(a, b):
        return abs(a) // abs(b) * (-1 if (a < 0) != (b < 0) else 1)

    both = {"max": max, "min": min, "div": quotient, "ceildiv": lambda a, b: -(-a // b)}
    both["rem"] = lambda a, b: a - quotient(a, b) * b
    cases = {"addi": int.__add__, "subi": int.__sub__, "muli": int.__mul__, "xori": int.__xor__}
    cases["floordivsi"] = lambda a, b: signed(a) // signed(b)
    for name, f in both.items():
        cases |= {f"{name}ui": f, f"{name}si": lambda a, b, f=f: f(signed(a), signed(b))}
    ops = {(f"arith.{name} %x, %y : !T", element): f for name, f in cases.items()}
    for name in ("lt", "le", "gt", "ge"):
        f = RELATIONS[name]
        ops[f"arith.cmpi u{name}, %x, %y : !T", "i1"] = lambda a, b, f=f: f(a, b, dtype=object)
        ops[f"arith.cmpi s{name}, %x, %y : !T", "i1"] = lambda a, b, f=f: f(signed(a), signed(b))
    if bits < 32:
        ops["arith.extsi %x : !T to tensor<?xi32>", "i32"] = lambda a, b: signed(a)
        ops["arith.extui %x : !T to tensor<?xi32>", "i32"] = lambda a, b: a
    if bits > 1:
        ops["arith.trunci %x : !T to tensor<?xi1>", "i1"] = lambda a, b: a
    for name, read in [("mulsi_extended", signed), ("mului_extended", int)]:
        text = f"scf.execute_region -> !T {{ %l, %h = arith.{name} %x, %y : !T scf.yield %h : !T }}"
        ops[text, element] = lambda a, b, read=read: read(a) * read(b) >> bits
    dtype = np.bool if bits == 1 else np.dtype(f"int{bits}")
    x, y = (np.array([signed(n) for n in each]).astype(dtype) for each in zip(*pairs, strict=True))
    for (op, f), got in zip(ops.items(), apply_all(build, element, list(ops), x, y), strict=True):
        modulus = 1 << int(op[1][1:])
        assert [int(n) % modulus for n in got] == [f(a, b) % modulus for a, b in pairs], op


def test_float_ops(build):
    numbers = np.float32([-2.5, -0.0, 0.75, 3, np.inf, np.nan])
    x, y = (each.ravel() for each in np.meshgrid(numbers, numbers))
    unordered = np.isnan(x) | np.isnan(y)
    ops = {}
    for name, f in RELATIONS.items():
        ops[f"arith.cmpf o{name}, %x, %y : !T", "i1"] = f(x, y) & ~unordered
        ops[f"arith.cmpf u{name}, %x, %y : !T", "i1"] = f(x, y) | unordered
    for name, wanted in [("ord", ~unordered), ("uno", unordered), ("true", True), ("false", False)]:
        ops[f"arith.cmpf {name}, %x, %y : !T", "i1"] = wanted
    for name in ("isnan", "isinf", "isfinite"):
        ops[f"math.{name} %x : !T", "i1"] = getattr(np, name)(x)
    binary = {"arith.maxnumf": np.fmax, "arith.minnumf": np.fmin, "arith.maximumf": np.maximum}
    binary |= {"arith.remf": np.fmod, "arith.divf": np.divide, "math.copysign": np.copysign}
    with np.errstate(all="ignore"):
        ops |= {(f"{name} %x, %y : !T", "f32"): f(x, y) for name, f in binary.items()}
        for name in ("trunc", "exp2", "log2", "log10", "tanh"):
            ops[f"math.{name} %x : !T", "f32"] = getattr(np, name)(x)
    for op, got in zip(ops, apply_all(build, "f32", list(ops), x, y), strict=True):
        np.testing.assert_allclose(got, ops[op], rtol=1e-6, err_msg=op[0])


def test_scalars_and_calls(build):
    source = """
      func.func private @round_trip(%n: i32) -> (f32, i32) {
        %f = arith.uitofp %n : i32 to f32
        %m = arith.fptoui %f : f32 to i32
        return %f, %m : f32, i32
      }
      func.func @main(%n: i32, %k: i32) -> (f32, i32, i32, i32, i32, f32, i1) {
        %f, %m = call @round_trip(%n) : (i32) -> (f32, i32)
        %logical = arith.shrui %n, %k : i32
        %arithmetic = arith.shrsi %n, %k : i32
        %zeros = math.cttz %n : i32
        %base = arith.constant -2.0 : f32
        %power = math.fpowi %base, %k : f32, i32
        %sum, %carry = arith.addui_extended %n, %n : i32, i1
        return %f, %m, %logical, %arithmetic, %zeros, %power, %carry
            : f32, i32, i32, i32, i32, f32, i1
      }"""
    got = build(source)(np.int32(-256), np.int32(3))
    check(got, 2**32 - 256, -256, 2**29 - 32, -32, 8, -8, True)
