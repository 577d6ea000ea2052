"""The ops outside the specification, and bodies that are more than elementwise."""

import numpy as np
import pytest

import disc

from .hlo import ALL_TYPES
from .text import check, i32, ramp


def dynamic(rank, element="f32"):
    return f"tensor<{'?x' * rank}{element}>"


def compile_op(compile_main, op, types, result, attributes=""):
    names = [f"%x{i}" for i in range(len(types))]
    arguments = ", ".join(f"{name}: {each}" for name, each in zip(names, types, strict=True))
    return compile_main(
        f"({arguments}) -> {result}",
        f"""%y = "{op}"({", ".join(names)}) {{{attributes}}} : ({", ".join(types)}) -> {result}
            return %y : {result}""",
    )


@pytest.mark.parametrize(
    ("equation", "shapes"),
    [
        ("bij,jbk->kbi", [(2, 3, 4), (4, 2, 5)]),
        ("...ij,jx", [(2, 1, 3, 4), (4, 0)]),
        ("iij,ab->ja", [(3, 3, 2), (4, 5)]),
        ("iji->", [(3, 2, 3)]),
        ("a...b->b...", [(2, 3, 4)]),
    ],
)
def test_einsum(compile_main, equation, shapes):
    operands = [ramp(*shape) for shape in shapes]
    expected = np.einsum(equation, *operands)
    model = compile_op(
        compile_main,
        "stablehlo.einsum" if len(shapes) == 2 else "stablehlo.unary_einsum",
        [dynamic(x.ndim) for x in operands],
        dynamic(expected.ndim),
        f'einsum_config = "{equation}"',
    )
    check(model(*operands), expected)


def test_einsum_repeats_an_extent_of_one(compile_main):
    types = ["tensor<1x1xcomplex<f32>>", "tensor<?x?xcomplex<f32>>"]
    model = compile_op(
        compile_main, "mhlo.einsum", types, "tensor<?xcomplex<f32>>", 'einsum_config = "bj,bj->b"'
    )
    a, b = np.array([[1 + 2j]], np.complex64), ramp(3, 4) * np.complex64(1j)
    check(model(a, b), (a * b).sum(1))


def test_broadcast_and_bitcast(compile_main):
    sizes = "broadcast_sizes = dense<2> : tensor<1xi64>"
    repeat = compile_op(compile_main, "mhlo.broadcast", ["!v"], "tensor<2x?xf32>", sizes)
    check(repeat(ramp(5)), np.stack([ramp(5)] * 2))
    flatten = compile_op(compile_main, "mhlo.bitcast", ["tensor<2x3xf32>"], "tensor<6xi32>")
    check(flatten(ramp(2, 3)), ramp(6).view(np.int32))


def test_torch_index_select(compile_main):
    types = [dynamic(4), dynamic(3, "i32")]
    model = compile_op(
        compile_main, "stablehlo.torch_index_select", types, dynamic(5), "dim = 2, batch_dims = 1"
    )
    x = np.arange(2 * 3 * 5 * 4, dtype=np.float32).reshape(2, 3, 5, 4)
    for count in (0, 3):
        index = i32(np.arange(2 * count * 2) * 3 % 5).reshape(2, count, 2)
        check(model(x, index), np.stack([x[b].take(index[b], 1) for b in range(2)]))


@pytest.mark.parametrize("element", ["i4", "ui8", "i32", "i64", "ui64"])
def test_mulhi(compile_main, element):
    width, vector = int(element.lstrip("ui")), dynamic(1, element)
    least = 0 if element[0] == "u" else -(2 ** (width - 1))
    values = [least + n * (2**width - 1) // 15 for n in range(16)]
    x, y = zip(*((a, b) for a in values for b in values), strict=True)
    high = [a * b >> width for a, b in zip(x, y, strict=True)]
    x, y, high = (np.array(each, ALL_TYPES[element]) for each in (x, y, high))
    check(compile_op(compile_main, "chlo.mulhi", [vector, vector], vector)(x, y), high)


def test_asin_acos_kernel(compile_main):
    vector = dynamic(1, "complex<f32>")
    z = np.array([0.3 + 0.4j, -2 + 1e-3j, 5 - 7j, 1e-3j], np.complex64)
    angle = np.arcsin(z.astype(complex))
    actual = compile_op(compile_main, "chlo._asin_acos_kernel", [vector], vector)(z)
    np.testing.assert_allclose(actual.real, np.cos(angle).real, rtol=1e-5)
    np.testing.assert_allclose(actual.imag, abs(angle.imag), rtol=1e-5)


def test_tokens_are_empty_tensors(compile_main):
    model = compile_main(
        "(%given: !stablehlo.token, %x: !v) -> (!stablehlo.token, !v)",
        """%new = stablehlo.create_token : !stablehlo.token
           %both = stablehlo.after_all %given, %new : !stablehlo.token
           %y = mhlo.add_dependency %x, %both : (!v, !mhlo.token) -> !v
           return %both, %y : !stablehlo.token, !v""",
    )
    token = np.zeros(0, bool)
    check(model(token, ramp(3)), token, ramp(3))


def compile_ragged_dot(compile_main, ranks, numbers):
    lhs, rhs, sizes, result = ranks
    return compile_op(
        compile_main,
        "chlo.ragged_dot",
        [dynamic(lhs), dynamic(rhs), dynamic(sizes, "i32")],
        dynamic(result),
        f"""ragged_dot_dimension_numbers = #chlo.ragged_dot<lhs_batching_dimensions = [0],
            lhs_contracting_dimensions = [2], {numbers}>""",
    )


def test_ragged_dot(compile_main):
    lhs, sizes = ramp(2, 6, 6), i32([[2, 0, 3], [1, 4, 1]])
    ends = sizes.cumsum(1)[..., None]
    member = ((ends - sizes[..., None] <= np.arange(6)) & (np.arange(6) < ends)).astype(np.float32)

    rhs = ramp(3, 2, 6, 4)
    numbers = """rhs_batching_dimensions = [1], rhs_contracting_dimensions = [2],
                 lhs_ragged_dimensions = [1], rhs_group_dimensions = [0]"""
    rows = compile_ragged_dot(compile_main, (3, 4, 2, 3), numbers)
    check(rows(lhs, rhs, sizes), np.einsum("bgm,bmk,gbkn->bmn", member, lhs, rhs))

    rhs = ramp(2, 6, 4)
    numbers = "rhs_batching_dimensions = [0], rhs_contracting_dimensions = [1]"
    sums = compile_ragged_dot(compile_main, (3, 3, 1, 4), numbers + ", lhs_ragged_dimensions = [2]")
    check(sums(lhs, rhs, sizes[0]), np.einsum("gk,bmk,bkn->gbmn", member[0], lhs, rhs))
    plain = compile_ragged_dot(
        compile_main, (3, 3, 1, 3), numbers + ", lhs_ragged_dimensions = [0]"
    )
    check(plain(lhs, rhs, i32([1, 1])), lhs @ rhs)


@pytest.mark.parametrize("is_reverse", [False, True])
def test_scan(compile_main, is_reverse):
    model = compile_main(
        "(%x: !m, %y: !m, %init: !v) -> (!m, !v)",
        f"""%r:2 = chlo.scan(%x, %y) inits (%init) dimension=1
                attributes {{is_reverse = {str(is_reverse).lower()}}} {{
            ^bb0(%a: !v, %b: !v, %carry: !v):
              %sum = stablehlo.add %carry, %a : !v
              %product = stablehlo.multiply %sum, %b : !v
              stablehlo.return %product, %sum : !v, !v
            }} : (!m, !m, !v) -> (!m, !v)
            return %r#0, %r#1 : !m, !v""",
    )
    order = np.s_[:, ::-1] if is_reverse else np.s_[:]
    for shape in [(3, 0), (0, 2), (1, 1), (9, 5)]:
        x, y, init = ramp(*shape), ramp(*shape) + 1, ramp(shape[0])
        sums = x[order].cumsum(1)[order] + init[:, None]
        check(model(x, y, init), sums * y, x.sum(1) + init)
    with pytest.raises(disc.Error, match="one length, but got 2 and 3"):
        model(ramp(1, 2), ramp(1, 3), ramp(1))


def test_bodies_that_branch_and_read_from_outside(compile_main):
    body = """({
      ^bb0(%a: !i, %b: !i):
        %sum = stablehlo.add %a, %b : !i
        %wraps = stablehlo.compare GE, %sum, %m : (!i, !i) -> !b
        %which = stablehlo.convert %wraps : (!b) -> !i
        %rest = "stablehlo.case"(%which) ({
          stablehlo.return %sum : !i
        }, {
          %less = stablehlo.subtract %sum, %m : !i
          stablehlo.return %less : !i
        }) : (!i) -> !i
        stablehlo.return %rest : !i
      })"""
    vector = dynamic(1, "i32")
    model = compile_main(
        f"(%x: {vector}, %ids: {vector}, %bins: {vector}, %m: !i) -> (!i, {vector})",
        f"""%zero = stablehlo.constant dense<0> : !i
            %total = "stablehlo.reduce"(%x, %zero) {body} {{dimensions = array<i64: 0>}}
                : ({vector}, !i) -> !i
            %totals = "stablehlo.scatter"(%bins, %ids, %x) {body} {{
                scatter_dimension_numbers = #stablehlo.scatter<inserted_window_dims = [0],
                    scatter_dims_to_operand_dims = [0], index_vector_dim = 1>
            }} : ({vector}, {vector}, {vector}) -> {vector}
            return %total, %totals : !i, {vector}""",
    )
    for count in (0, 1, 100):
        x, ids = i32(np.arange(count) * 5 % 11), i32(np.arange(count) % 3)
        totals = i32(np.bincount(ids, x, 3) % 11)
        check(model(x, ids, i32([0, 0, 0]), i32(11)), i32(x.sum() % 11), totals)


def test_windows_whose_bodies_read_from_outside(compile_main):
    body = """{
      ^bb0(%a: !i, %b: !i):
        %sum = stablehlo.add %a, %b : !i
        %rest = stablehlo.remainder %sum, %m : !i
        stablehlo.return %rest : !i
      }"""
    window = "window_dimensions = array<i64: 3>, padding = dense<1> : tensor<1x2xi64>"
    vector = dynamic(1, "i32")
    model = compile_main(
        f"(%x: {vector}, %m: !i, %sign: !f) -> ({vector}, {vector})",
        f"""%zero = stablehlo.constant dense<0> : !i
            %sums = "stablehlo.reduce_window"(%x, %zero) ({body}) {{{window}}}
                : ({vector}, !i) -> {vector}
            %totals = "stablehlo.select_and_scatter"(%x, %sums, %zero) ({{
              ^bb0(%held: !i, %next: !i):
                %factor = stablehlo.convert %sign : (!f) -> !i
                %left = stablehlo.multiply %held, %factor : !i
                %right = stablehlo.multiply %next, %factor : !i
                %stays = stablehlo.compare GE, %left, %right : (!i, !i) -> !b
                stablehlo.return %stays : !b
            }}, {body}) {{{window}}} : ({vector}, {vector}, !i) -> {vector}
            return %sums, %totals : {vector}, {vector}""",
    )
    for count, sign in (0, 1), (1, 1), (40, 1), (40, -1):
        x = i32(np.arange(count) * 5 % 11)
        windows = [range(max(i - 1, 0), min(i + 2, count)) for i in range(count)]
        sums = i32([x[each].sum() % 7 for each in windows])
        chosen = i32([each[(sign * x[each]).argmax()] for each in windows])
        totals = i32(np.bincount(chosen, sums, count) % 7)
        check(model(x, i32(7), np.array(sign, np.float32)), sums, totals)
