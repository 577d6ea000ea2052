"""Branches, loops and tuples, with shapes that stay and shapes that change."""

import re

import numpy as np
import pytest

import disc

from .text import check, counted, i32, ramp


def test_case_takes_the_last_branch_when_out_of_range(compile_main):
    model = compile_main(
        "(%k: !i, %x: !v) -> (!v, !v)",
        """%y:2 = "stablehlo.case"(%k) ({
             stablehlo.return %x, %x : !v, !v
           }, {
             %0 = stablehlo.negate %x : !v
             stablehlo.return %0, %0 : !v, !v
           }, {
             %0 = stablehlo.concatenate %x, %x, dim = 0 : (!v, !v) -> !v
             stablehlo.return %0, %x : !v, !v
           }) : (!i) -> (!v, !v)
           %z = stablehlo.add %y#0, %y#0 : !v
           return %z, %y#1 : !v, !v""",
    )
    for x in map(ramp, [0, 1, 37]):
        check(model(i32(0), x), 2 * x, x)
        check(model(i32(1), x), -2 * x, -x)
        for index in [2, 3, -1, -(2**31)]:
            check(model(i32(index), x), 2 * np.tile(x, 2), x)


def test_a_check_runs_and_holds_only_in_its_branch(compile_main):
    model = compile_main(
        "(%p: !b, %x: !v, %y: !v) -> (!v, !v)",
        """%z = "stablehlo.if"(%p) ({
             %0 = stablehlo.add %y, %x : !v
             stablehlo.return %0 : !v
           }, {
             stablehlo.return %x : !v
           }) : (!b) -> !v
           %both = stablehlo.concatenate %z, %y, dim = 0 : (!v, !v) -> !v
           return %z, %both : !v, !v""",
    )
    x, y = ramp(5), ramp(19)
    check(model(np.array(False), x, y), x, np.concatenate([x, y]))
    check(model(np.array(True), y, y), 2 * y, np.concatenate([2 * y, y]))
    with pytest.raises(disc.Error, match=r"dimension 0 of input 1 is 5, but .* is 19"):
        model(np.array(True), x, y)


def test_state_that_swaps_repeats_and_comes_from_above(compile_main):
    state = [("%a = %x", "!v"), ("%b = %y", "!v"), ("%c = %x", "!v"), ("%d = %x", "!v")]
    body = "%sum = stablehlo.add %a, %a : !v  stablehlo.return %next, %b, %sum, %sum, %y"
    model = compile_main(
        "(%n: !i, %x: !v, %y: !v) -> (!i, !v, !v, !v, !v)",
        counted("%n", state, body) + "return %r#0, %r#1, %r#2, %r#3, %r#4 : !i, !v, !v, !v, !v",
    )
    x, y = ramp(3), ramp(70)
    for count in [-4, 0, 1, 2, 5]:
        a, b, c, d = x, y, x, x
        for _ in range(count):
            a, b, c, d = b, 2 * a, 2 * a, y
        check(model(i32(count), x, y), i32(max(count, 0)), a, b, c, d)


@pytest.mark.parametrize(("name", "dtype"), [("i8", np.int8), ("ui8", np.uint8), ("i64", np.int64)])
def test_counters_with_any_start(compile_main, name, dtype):
    model = compile_main(
        "(%first: !t, %limit: !t) -> (!t, !t)".replace("!t", f"tensor<{name}>"),
        """%one = stablehlo.constant dense<1> : !t
           %r:2 = stablehlo.while(%i = %first, %sum = %one) : !t, !t
           cond {
             %more = stablehlo.compare GT, %limit, %i : (!t, !t) -> !b
             stablehlo.return %more : !b
           } do {
             %next = stablehlo.add %one, %i : !t
             %total = stablehlo.add %sum, %i : !t
             stablehlo.return %next, %total : !t, !t
           }
           return %r#0, %r#1 : !t, !t""".replace("!t", f"tensor<{name}>"),
    )
    least, most = np.iinfo(dtype).min, np.iinfo(dtype).max
    for first, limit in [(3, 9), (9, 3), (most - 200, most), (least, least + 200), (most, least)]:
        total = np.array([1, *range(first, limit)], dtype).sum(dtype=dtype)
        results = model(np.array(first, dtype), np.array(limit, dtype))
        check(results, np.array(max(first, limit), dtype), np.array(total))


def test_a_counter_of_four_bits(compile_main):
    model = compile_main(
        "(%x: !v) -> !v",
        """%first = stablehlo.constant dense<-8> : !t
           %one = stablehlo.constant dense<1> : !t
           %length = stablehlo.get_dimension_size %x, dim = 0 : (!v) -> !i
           %limit = stablehlo.convert %length : (!i) -> !t
           %r:2 = stablehlo.while(%i = %first, %a = %x) : !t, !v
           cond {
             %more = stablehlo.compare LT, %i, %limit : (!t, !t) -> !b
             stablehlo.return %more : !b
           } do {
             %next = stablehlo.add %i, %one : !t
             %value = stablehlo.convert %i : (!t) -> !f
             %last = stablehlo.reshape %value : (!f) -> tensor<1xf32>
             %b = stablehlo.concatenate %a, %last, dim = 0 : (!v, tensor<1xf32>) -> !v
             stablehlo.return %next, %b : !t, !v
           }
           return %r#1 : !v""".replace("!t", "tensor<i4>"),
    )
    for length, limit in [(7, 7), (10, -6)]:
        x = ramp(length)
        check(model(x), np.append(x, np.arange(-8, limit, dtype=np.float32)))


def test_state_grows_until_its_data_says_stop(compile_main):
    model = compile_main(
        "(%x: !v, %most: !f) -> !v",
        """%zero = stablehlo.constant dense<0.0> : !f
           %r = stablehlo.while(%a = %x) : !v
           cond {
             %sum = stablehlo.reduce(%a init: %zero) applies stablehlo.add across dimensions = [0]
                 : (!v, !f) -> !f
             %more = stablehlo.compare LT, %sum, %most : (!f, !f) -> !b
             stablehlo.return %more : !b
           } do {
             %twice = stablehlo.add %a, %a : !v
             %longer = stablehlo.concatenate %twice, %x, dim = 0 : (!v, !v) -> !v
             stablehlo.return %longer : !v
           }
           return %r : !v""",
    )
    for length, most in [(1, 0), (1, 1000), (13, 5000)]:
        a = x = np.ones(length, np.float32)
        while a.sum() < most:
            a = np.concatenate([2 * a, x])
        check(model(x, np.array(most, np.float32)), a)


def test_an_op_that_is_wrong_only_at_the_first_size(compile_main):
    body = """
      %size = stablehlo.get_dimension_size %a, dim = 0 : (!v) -> !i
      %long = stablehlo.compare GT, %size, %one : (!i, !i) -> !b
      %tail = "stablehlo.if"(%long) ({
        %0 = stablehlo.slice %a [1:2] : (!v) -> !v
        %1 = stablehlo.add %0, %0 : !v
        stablehlo.return %1 : !v
      }, {
        stablehlo.return %a : !v
      }) : (!b) -> !v
      %longer = stablehlo.concatenate %a, %tail, dim = 0 : (!v, !v) -> !v
      stablehlo.return %next, %longer"""
    model = compile_main(
        "(%n: !i, %x: tensor<1xf32>) -> !v",
        "%first = stablehlo.convert %x : (tensor<1xf32>) -> !v"
        + counted("%n", [("%a = %first", "!v")], body)
        + "return %r#1 : !v",
    )
    check(model(i32(3), np.float32([3])), np.float32([3, 3, 6, 6]))


def test_nested_loops_with_an_extent_from_the_counter(compile_main):
    body = """
      %shape = stablehlo.reshape %i : (!i) -> !s
      %ramp = stablehlo.dynamic_iota %shape, dim = 0 : (!s) -> !v
      %inner:2 = stablehlo.while(%j = %zero, %b = %a) : !i, !v
      cond {
        %more = stablehlo.compare LT, %j, %i : (!i, !i) -> !b
        stablehlo.return %more : !b
      } do {
        %bit = stablehlo.and %j, %one : !i
        %c = "stablehlo.case"(%bit) ({
          %0 = stablehlo.concatenate %b, %ramp, dim = 0 : (!v, !v) -> !v
          stablehlo.return %0 : !v
        }, {
          %0 = stablehlo.negate %b : !v
          stablehlo.return %0 : !v
        }) : (!i) -> !v
        %k = stablehlo.add %j, %one : !i
        stablehlo.return %k, %c : !i, !v
      }
      stablehlo.return %next, %inner#1"""
    model = compile_main(
        "(%n: !i, %x: !v) -> !v", counted("%n", [("%a = %x", "!v")], body) + "return %r#1 : !v"
    )
    for count, length in [(0, 2), (1, 0), (6, 3)]:
        a = x = ramp(length)
        for i in range(count):
            for j in range(i):
                a = -a if j % 2 else np.concatenate([a, np.arange(i, dtype=np.float32)])
        check(model(i32(count), x), a)


def test_a_weight_in_the_state(compile_main):
    state = [("%w = %weight", "tensor<24x24xf32>"), ("%h = %x", "tensor<?x24xf32>")]
    body = """
      %y = stablehlo.dot_general %h, %w, contracting_dims = [1] x [1]
          : (tensor<?x24xf32>, tensor<24x24xf32>) -> tensor<?x24xf32>
      %z = stablehlo.sign %y : tensor<?x24xf32>
      stablehlo.return %next, %w, %z"""
    weight = ramp(24, 24) - 1
    model = compile_main(
        "(%weight: tensor<24x24xf32>, %n: !i, %x: tensor<?x24xf32>) -> tensor<?x24xf32>",
        counted("%n", state, body) + "return %r#2 : tensor<?x24xf32>",
        weights=[weight],
    )
    for count, rows in [(0, 1), (1, 9), (4, 1), (3, 0)]:
        h = x = ramp(rows, 24)
        for _ in range(count):
            h = np.sign(h @ weight.T)
        check(model(i32(count), x), h)


# Each step adds `row` to row i - 1 of the state, which it reads first. Both ends clamp.
ADD_TO_ROW = """
  %at = stablehlo.subtract %i, %one : !i
  %old = stablehlo.dynamic_slice %a, %at, %zero, sizes = [1, 5]
      : (tensor<?x5xf32>, !i, !i) -> tensor<1x5xf32>
  %new = stablehlo.add %old, %row : tensor<1x5xf32>
  %updated = stablehlo.dynamic_update_slice %a, %new, %at, %zero
      : (tensor<?x5xf32>, tensor<1x5xf32>, !i, !i) -> tensor<?x5xf32>
"""
ROWS = "(%n: !i, %x: tensor<?x5xf32>, %row: tensor<1x5xf32>) -> (tensor<?x5xf32>, tensor<?x5xf32>)"


@pytest.mark.parametrize("other", ["%b", "%a", "%updated"])
def test_updates_leave_other_readers_the_old_state(compile_main, other):
    state = [("%a = %start", "tensor<?x5xf32>"), ("%b = %start", "tensor<?x5xf32>")]
    model = compile_main(
        ROWS,
        "%start = stablehlo.negate %x : tensor<?x5xf32>"
        + counted("%n", state, ADD_TO_ROW + f"stablehlo.return %next, %updated, {other}")
        + "return %r#1, %r#2 : tensor<?x5xf32>, tensor<?x5xf32>",
    )
    row = ramp(1, 5) + 3
    for count, rows in [(0, 2), (1, 1), (9, 4), (5, 40)]:
        x = ramp(rows, 5)
        a = b = -x
        for i in range(count):
            updated = a.copy()
            updated[np.clip(i - 1, 0, rows - 1)] += row[0]
            a, b = updated, {"%b": b, "%a": a, "%updated": updated}[other]
        check(model(i32(count), x, row), a, b)


def test_an_update_in_a_branch_leaves_the_input_alone(compile_main):
    body = f"""
      %bit = stablehlo.and %i, %one : !i
      %c = "stablehlo.case"(%bit) ({{
        stablehlo.return %a : tensor<?x5xf32>
      }}, {{
        {ADD_TO_ROW} stablehlo.return %updated : tensor<?x5xf32>
      }}) : (!i) -> tensor<?x5xf32>
      stablehlo.return %next, %c"""
    model = compile_main(
        ROWS,
        counted("%n", [("%a = %x", "tensor<?x5xf32>")], body)
        + "return %r#1, %x : tensor<?x5xf32>, tensor<?x5xf32>",
    )
    x, row = ramp(8, 5), ramp(1, 5)
    expected = x.copy()
    expected[0:6:2] += row
    check(model(i32(7), x, row), expected, ramp(8, 5))


@pytest.mark.parametrize(
    ("name", "dtype"), [("i1", np.bool_), ("f16", np.float16), ("complex<f32>", np.complex64)]
)
def test_a_scan_of_any_type(compile_main, name, dtype):
    whole, one = f"tensor<?x{name}>", f"tensor<1x{name}>"
    body = f"""
      %e = stablehlo.dynamic_slice %x, %next, sizes = [1] : ({whole}, !i) -> {one}
      %b = stablehlo.dynamic_update_slice %a, %e, %i : ({whole}, {one}, !i) -> {whole}
      stablehlo.return %next, %b"""
    model = compile_main(
        f"(%n: !i, %x: {whole}) -> {whole}",
        counted("%n", [("%a = %x", whole)], body) + f"return %r#1 : {whole}",
    )
    x = (ramp(23) * (1 + 2j if dtype == np.complex64 else 1)).astype(dtype)
    check(model(i32(15), x), np.concatenate([x[1:16], x[15:]]))


@pytest.mark.parametrize(("name", "dtype"), [("i8", np.int8), ("ui64", np.uint64)])
def test_update_starts_clamp_in_any_type(compile_main, name, dtype):
    body = f"""
      %b = stablehlo.dynamic_update_slice %a, %u, %p, %q
          : (!m, !m, tensor<{name}>, tensor<{name}>) -> !m
      stablehlo.return %next, %b"""
    model = compile_main(
        f"(%n: !i, %x: !m, %u: !m, %p: tensor<{name}>, %q: tensor<{name}>) -> !m",
        counted("%n", [("%a = %x", "!m")], body) + "return %r#1 : !m",
    )
    x, limits = ramp(300, 21), np.iinfo(dtype)
    for shape in [(2, 19), (0, 3), (300, 21)]:
        for starts in [(1, 1), (limits.max, limits.min), (limits.min, limits.max)]:
            update, expected = ramp(*shape) + 10, x.copy()
            p, q = (max(0, min(s, n - k)) for s, n, k in zip(starts, x.shape, shape, strict=True))
            expected[p : p + shape[0], q : q + shape[1]] = update
            check(model(i32(2), x, update, *(np.array(s, dtype) for s in starts)), expected)


def get_resident_bytes():
    with open("/proc/self/status") as status:
        return int(re.search(r"VmRSS:\s*(\d+)", status.read())[1]) << 10


def test_memory_stays_flat(compile_main):
    body = """
      %bit = stablehlo.and %i, %one : !i
      %c = "stablehlo.case"(%bit) ({
        %0 = stablehlo.negate %a : !v
        stablehlo.return %0 : !v
      }, {
        stablehlo.return %a : !v
      }) : (!i) -> !v
      %d = stablehlo.reverse %c, dims = [0] : !v
      stablehlo.return %next, %d"""
    model = compile_main(
        "(%n: !i, %x: !v) -> !v", counted("%n", [("%a = %x", "!v")], body) + "return %r#1 : !v"
    )
    x = ramp(1 << 16)
    check(model(i32(4), x), x)
    before = get_resident_bytes()
    check(model(i32(400), x), x)
    assert get_resident_bytes() - before < 50 * x.nbytes


@pytest.mark.parametrize(
    ("size", "message"), [(-1, "not negative"), (1 << 50, "memory|allocate|too large")]
)
def test_a_failure_ends_the_loop_and_the_call(compile_main, size, message):
    body = """
      %wide = stablehlo.convert %i : (!i) -> tensor<i64>
      %product = stablehlo.multiply %wide, %size : tensor<i64>
      %shape = stablehlo.reshape %product : (tensor<i64>) -> tensor<1xi64>
      %b = stablehlo.dynamic_iota %shape, dim = 0 : (tensor<1xi64>) -> !v
      stablehlo.return %next, %b"""
    model = compile_main(
        "(%n: !i, %size: tensor<i64>, %x: !v) -> !v",
        counted("%n", [("%a = %x", "!v")], body) + "return %r#1 : !v",
    )
    with pytest.raises(disc.Error, match=message):
        model(i32(2**31 - 1), np.array(size), ramp(1))
    check(model(i32(3), np.array(2), ramp(1)), np.arange(4, dtype=np.float32))


def test_tuples_in_the_signature_and_the_state(compile_main):
    model = compile_main(
        "(%t: !t) -> (!t, !i)".replace("!t", "tuple<!v, tuple<!i>>"),
        """%one = stablehlo.constant dense<1> : !i
           %same = stablehlo.optimization_barrier %t : !t
           %r = stablehlo.while(%s = %same) : !t
           cond {
             %inner = stablehlo.get_tuple_element %s[1] : (!t) -> tuple<!i>
             %n = stablehlo.get_tuple_element %inner[0] : (tuple<!i>) -> !i
             %more = stablehlo.compare GE, %n, %one : (!i, !i) -> !b
             stablehlo.return %more : !b
           } do {
             %x = stablehlo.get_tuple_element %s[0] : (!t) -> !v
             %inner = stablehlo.get_tuple_element %s[1] : (!t) -> tuple<!i>
             %n = stablehlo.get_tuple_element %inner[0] : (tuple<!i>) -> !i
             %y = stablehlo.add %x, %x : !v
             %less = stablehlo.subtract %n, %one : !i
             %packed = stablehlo.tuple %less : tuple<!i>
             %next = stablehlo.tuple %y, %packed : !t
             stablehlo.return %next : !t
           }
           return %r, %one : !t, !i""".replace("!t", "tuple<!v, tuple<!i>>"),
    )
    check(model(ramp(9), i32(3)), 8 * ramp(9), i32(0), i32(1))


def test_dynamic_pad(compile_main):
    model = compile_main(
        "(%x: !m, %value: !f, %low: !p, %high: !p, %gap: !p) -> !m".replace("!p", "tensor<2xi32>"),
        """%y = stablehlo.dynamic_pad %x, %value, %low, %high, %gap : (!m, !f, !p, !p, !p) -> !m
           return %y : !m""".replace("!p", "tensor<2xi32>"),
    )
    value = np.array(9, np.float32)
    for shape in [(3, 20), (1, 4), (0, 5)]:
        for amounts in [
            [(0, 0), (0, 0), (0, 0)],
            [(2, -3), (1, 2), (1, 2)],
            [(-1, 4), (3, -2), (3, 0)],
        ]:
            x = expected = ramp(*shape)
            for dim, (low, high, gap) in enumerate(zip(*amounts, strict=True)):
                rows = np.moveaxis(expected, dim, 0)
                length = len(rows) + max(len(rows) - 1, 0) * gap
                wide = np.full((length + 20, rows.shape[1]), value)
                wide[10 : 10 + length : gap + 1] = rows
                expected = np.moveaxis(wide[10 - low : 10 + length + high], 0, dim)
            check(model(x, value, *map(i32, amounts)), expected)
    with pytest.raises(disc.Error, match="interior padding that is not negative"):
        model(ramp(2, 2), value, i32([0, 0]), i32([0, 0]), i32([0, -1]))


def test_a_branch_that_is_wrong_at_every_size_fails_only_when_taken(compile_main):
    model = compile_main(
        "(%p: !b, %x: !v, %one: tensor<1xf32>) -> !v",
        """%y = "stablehlo.if"(%p) ({
             %longer = stablehlo.concatenate %x, %one, dim = 0 : (!v, tensor<1xf32>) -> !v
             %sum = stablehlo.add %x, %longer : !v
             stablehlo.return %sum : !v
           }, {
             stablehlo.return %x : !v
           }) : (!b) -> !v
           %z = stablehlo.add %x, %y : !v
           return %z : !v""",
    )
    check(model(np.array(False), ramp(5), ramp(1)), 2 * ramp(5))
    with pytest.raises(disc.Error, match="needs operands of one shape"):
        model(np.array(True), ramp(5), ramp(1))
