"""Loops whose updates work in place, and whose invariant work is done once."""

import numpy as np
import pytest

import disc

from .text import check, counted, i32, ramp

FILLED = """%size = stablehlo.get_dimension_size %x, dim = 0 : (!v) -> !i
            %shape = stablehlo.reshape %size : (!i) -> !s
            %nought = stablehlo.constant dense<0.0> : !f
            %zeros = stablehlo.dynamic_broadcast_in_dim %nought, %shape, dims = [] : (!f, !s) -> !v
         """


def test_a_scatter_with_two_results(compile_main):
    body = """%at = stablehlo.reshape %i : (!i) -> !s
              %new:2 = "stablehlo.scatter"(%b, %a, %at, %u, %u) <{scatter_dimension_numbers =
                  #stablehlo.scatter<inserted_window_dims = [0],
                                     scatter_dims_to_operand_dims = [0]>}> ({
              ^bb0(%p: !f, %q: !f, %s: !f, %t: !f):
                %sum = stablehlo.add %p, %s : !f
                stablehlo.return %q, %sum : !f, !f
              }) : (!v, !v, !s, !f, !f) -> (!v, !v)
              stablehlo.return %next, %new#1, %new#0"""
    model = compile_main(
        "(%n: !i, %x: !v, %u: !f) -> (!v, !v)",
        counted("%n", [("%a = %x", "!v"), ("%b = %x", "!v")], body) + "return %r#1, %r#2 : !v, !v",
    )
    for count, length in [(0, 3), (2, 0), (5, 3), (20, 37)]:
        x = ramp(length)
        a = x + np.float32(9) * (np.arange(length) < count)
        check(model(i32(count), x, np.array(9, np.float32)), a, ramp(length))
        check(x, ramp(length))


def test_an_update_between_reshapes_and_a_read_of_what_it_overwrites(compile_main):
    body = """%flat = stablehlo.dynamic_reshape %a, %count : (!m, !s) -> !v
              %b = stablehlo.dynamic_update_slice %flat, %c, %i : (!v, !u, !i) -> !v
              %old = stablehlo.dynamic_slice %flat, %i, sizes = [1] : (!v, !i) -> !u
              %back = stablehlo.dynamic_reshape %b, %shape : (!v, tensor<2xi32>) -> !m
              stablehlo.return %next, %back, %old"""
    model = compile_main(
        "(%n: !i, %x: !m, %u: tensor<1xf32>) -> (!m, tensor<1xf32>)",
        (
            """%rows = stablehlo.get_dimension_size %x, dim = 0 : (!m) -> !i
               %columns = stablehlo.get_dimension_size %x, dim = 1 : (!m) -> !i
               %height = stablehlo.reshape %rows : (!i) -> !s
               %width = stablehlo.reshape %columns : (!i) -> !s
               %count = stablehlo.multiply %height, %width : !s
               %shape = stablehlo.concatenate %height, %width, dim = 0 : (!s, !s) -> tensor<2xi32>
            """
            + counted("%n", [("%a = %x", "!m"), ("%c = %u", "!u")], body)
            + "return %r#1, %r#2 : !m, !u"
        ).replace("!u", "tensor<1xf32>"),
    )
    for count, shape in [(0, (0, 2)), (1, (1, 1)), (11, (5, 3)), (15, (3, 5))]:
        x, u = ramp(*shape), np.array([9], np.float32)
        shifted = np.append(u, x)
        expected = np.append(shifted[:count], shifted[count + 1 :]).reshape(shape)
        check(model(i32(count), x, u), expected, shifted[count : count + 1])
        check(x, ramp(*shape))


def test_sums_of_updates_of_zeros_keep_the_sign_of_zero(compile_main):
    body = """%u = stablehlo.dynamic_slice %x, %i, sizes = [1] : (!v, !i) -> !u
              %here = stablehlo.dynamic_update_slice %zeros, %u, %i : (!v, !u, !i) -> !v
              %there = stablehlo.dynamic_update_slice %zeros, %u, %next : (!v, !u, !i) -> !v
              %both = stablehlo.add %here, %there : !v
              %sum = stablehlo.add %a, %both : !v
              %first = stablehlo.dynamic_update_slice %zeros, %u, %zero : (!v, !u, !i) -> !v
              %other = stablehlo.add %b, %first : !v
              stablehlo.return %next, %sum, %other""".replace("!u", "tensor<1xf32>")
    model = compile_main(
        "(%n: !i, %x: !v) -> (!v, !v)",
        FILLED
        + counted("%n", [("%a = %zeros", "!v"), ("%b = %x", "!v")], body)
        + "return %r#1, %r#2 : !v, !v",
    )
    for count, length in [(0, 0), (0, 5), (1, 1), (4, 19), (9, 6)]:
        x = -ramp(length)
        a, b = np.zeros_like(x), x
        for i in range(count):
            here, there, first = np.zeros((3, length), np.float32)
            at = min(i, length - 1)
            here[at] = there[min(i + 1, length - 1)] = first[0] = x[at]
            a, b = a + (here + there), b + first
        results = model(i32(count), x)
        check(results, a, b)
        check(np.signbit(results), np.signbit([a, b]))


@pytest.mark.parametrize("step", ["%one", "%one_again"], ids=["counted", "tested"])
def test_invariant_work_fails_only_if_the_loop_runs(compile_main, step):
    body = """%both = stablehlo.multiply %x, %y : !v
              %total = stablehlo.reduce(%both init: %u) applies stablehlo.add
                  across dimensions = [0] : (!v, !f) -> !f
              %sum = stablehlo.add %a, %total : !f
              stablehlo.return %next, %sum"""
    loop = counted("%n", [("%a = %u", "!f")], body).replace("%i, %one", f"%i, {step}")
    model = compile_main(
        "(%n: !i, %one_again: !i, %x: !v, %y: !v, %u: !f) -> !f", loop + "return %r#1 : !f"
    )
    u = np.array(1, np.float32)
    for count, x in [(1, ramp(0)), (3, ramp(37))]:
        check(model(i32(count), i32(1), x, x, u), np.array(u + count * (x @ x + u), np.float32))
    check(model(i32(0), i32(1), ramp(1000), ramp(0), u), u)
    with pytest.raises(disc.Error, match="1000"):
        model(i32(1), i32(1), ramp(1000), ramp(0), u)
