"""Extents and strides that are data, and the bounds that types put on extents."""

import numpy as np
import pytest

import disc

from .text import check, counted, i32, ramp

BOUNDED = "tensor<?x3xf32, #stablehlo.bounds<8, ?>>"


def resize(name, operand, size, given, result=BOUNDED):
    op = f"stablehlo.set_dimension_size {operand}, {size}, dim = 0"
    return f"{name} = {op} : ({given}, !i) -> {result}\n"


def test_later_ops_see_only_the_size_that_was_set(compile_main):
    model = compile_main(
        f"(%x: tensor<8x3xf32>, %n: !i) -> ({BOUNDED}, tensor<3xf32>, !i)",
        resize("%y", "%x", "%n", "tensor<8x3xf32>")
        + f"""%z = stablehlo.negate %y : {BOUNDED}
            %zero = stablehlo.constant dense<0.0> : !f
            %sum = stablehlo.reduce(%z init: %zero) applies stablehlo.add across dimensions = [0]
                : ({BOUNDED}, !f) -> tensor<3xf32>
            %size = stablehlo.get_dimension_size %z, dim = 0 : ({BOUNDED}) -> !i
            return %z, %sum, %size : {BOUNDED}, tensor<3xf32>, !i""",
    )
    x = ramp(8, 3)
    for n in (0, 1, 5, 8):
        check(model(x, i32(n)), -x[:n], -x[:n].sum(0), i32(n))
    with pytest.raises(disc.Error, match="the size 9, over the bound 8"):
        model(x, i32(9))
    with pytest.raises(disc.Error, match="the negative size -1"):
        model(x, i32(-1))


def test_a_bounded_input_may_grow_to_its_bound(compile_main):
    model = compile_main(
        f"(%x: {BOUNDED}, %n: !i) -> {BOUNDED}",
        resize("%y", "%x", "%n", BOUNDED) + f"return %y : {BOUNDED}",
    )
    for rows, n in [(0, 2), (5, 0), (5, 3), (5, 8)]:
        x = ramp(rows, 3)
        y = model(x, i32(n))
        assert y.shape == (n, 3)
        check(y[:rows], x[:n])
    with pytest.raises(
        disc.Error, match="dimension 0 of a tensor is 9, but its type bounds it by 8"
    ):
        model(ramp(9, 3), i32(2))


def test_setting_the_bound_brings_back_the_static_tensor(compile_main):
    static = "tensor<8x3xf32>"
    model = compile_main(
        f"(%x: {static}, %n: !i) -> {static}",
        "%all = stablehlo.constant dense<8> : !i\n"
        + resize("%y", "%x", "%n", static)
        + resize("%z", "%y", "%all", BOUNDED, static)
        + f"return %z : {static}",
    )
    check(model(ramp(8, 3), i32(2)), ramp(8, 3))


def test_the_bound_of_loop_state_holds_in_each_iteration(compile_main):
    body = f"""%twice = stablehlo.concatenate %y, %y, dim = 0 : ({BOUNDED}, {BOUNDED}) -> {BOUNDED}
               stablehlo.return %next, %twice"""
    model = compile_main(
        f"(%x: {BOUNDED}, %n: !i) -> {BOUNDED}",
        counted("%n", [("%y = %x", BOUNDED)], body) + f"return %r#1 : {BOUNDED}",
    )
    check(model(ramp(2, 3), i32(2)), np.tile(ramp(2, 3), (4, 1)))
    with pytest.raises(disc.Error, match="is 16, but its type bounds it by 8"):
        model(ramp(2, 3), i32(3))


def test_strides_that_are_data(compile_main):
    pair = "tensor<2xi32>"
    model = compile_main(
        f"(%x: !m, %start: {pair}, %limit: {pair}, %stride: {pair}) -> !m",
        f"""%y = stablehlo.real_dynamic_slice %x, %start, %limit, %stride
                : (!m, {pair}, {pair}, {pair}) -> !m
            return %y : !m""",
    )
    x = np.arange(5 * 40, dtype=np.float32).reshape(5, 40)
    check(model(x, i32([1, 2]), i32([5, 39]), i32([2, 3])), x[1:5:2, 2:39:3])
    check(model(x, i32([0, 7]), i32([5, 7]), i32([9, 1])), x[:1, :0])
    # It keeps its size, and moves its start to fit.
    check(model(x, i32([3, -2]), i32([6, 3]), i32([2, 4])), x[2::2, 0:5:4])
    with pytest.raises(disc.Error, match="positive strides"):
        model(x, i32([0, 0]), i32([1, 1]), i32([0, 1]))
