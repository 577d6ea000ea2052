"""Programs that are written on buffers, against NumPy."""

import pathlib

import numpy as np
import pytest

import disc

LENGTHS = [0, 1, 2, 37]
DENSE = pathlib.Path(__file__).parents[2] / "examples/lmhlo/dense.mlir"

TYPES = """
!s = memref<f32>
!v = memref<?xf32>
!m = memref<?x?xf32>
!sv = memref<?xf32, strided<[?], offset: ?>>
!sm = memref<?x?xf32, strided<[?, ?], offset: ?>>
"""


def program(signature, body, others=""):
    """`%n` is the length of `%x`, which is the first argument."""
    x = signature.split(":")[1].split(",")[0].split(")")[0]
    return f"""{TYPES} {others}
    func.func @main{signature} {{
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c2 = arith.constant 2 : index
      %n = memref.dim %x, %c0 : {x}
      {body}
    }}"""


def sample(*shape):
    return np.random.default_rng([7, *shape]).uniform(-1, 1, shape).astype(np.float32)


def check(got, *wanted):
    for one, other in zip(got if len(wanted) > 1 else [got], wanted, strict=True):
        np.testing.assert_allclose(one, other, rtol=1e-5, atol=1e-5, strict=True)


def test_dense_layer_is_one_fusion(build):
    model = build(DENSE.read_text())
    assert all(name.startswith("contraction_0") for name in model.kernels)
    for rows, depth, columns in [(0, 3, 2), (1, 1, 1), (5, 0, 3), (9, 17, 33)]:
        x, w, bias = sample(rows, depth), sample(depth, columns), sample(columns)
        check(model(x, w, bias), np.tanh(x @ w + bias))
    with pytest.raises(disc.Error, match="dimension 0 of input 1 is 4, but dimension 1 of input 0"):
        model(sample(2, 3), sample(4, 5), sample(5))
    with pytest.raises(disc.Error, match=r"\[0, 5\) is outside .* whose extent is 4"):
        model(sample(2, 3), sample(3, 5), sample(4))


def test_calling_convention(build):
    source = program(
        "(%x: !v, %out: !v, %total: !v, %ramp: memref<?xi32>, %scale: f32) -> (!v, index)",
        """%size = memref.dim %out, %c0 : !v
        %t = memref.alloc(%size) : !v
        %s = memref.alloca() : !s
        memref.store %scale, %s[] : !s
        %scales = memref.alloc(%n) : !v
        lmhlo.broadcast_in_dim ins(%s : !s) outs(%scales : !v) {broadcast_dimensions = array<i64>}
        lmhlo.negate ins(%x : !v) outs(%t : !v)
        lmhlo.multiply ins(%t, %scales : !v, !v) outs(%out : !v)
        lmhlo.add ins(%total, %out : !v, !v) outs(%total : !v)
        lmhlo.iota ins() outs(%ramp : memref<?xi32>) {iota_dimension = 0}
        return %t, %n : !v, index""",
    )
    model = build(source)
    for n in LENGTHS:
        x, total, ramp = sample(n), sample(n) + 1, np.arange(n + 2, dtype=np.int32)
        got = model(x, total, ramp * 0, np.float32(3))
        check(got, -x, np.int64(n), -3 * x, total - 3 * x, ramp)


def test_result_must_fit_its_buffer(build):
    model = build(
        program(
            "(%x: !v, %y: !v) -> !v",
            """%t = memref.alloc(%n) : !v
            lmhlo.tanh ins(%y : !v) outs(%t : !v)
            return %t : !v""",
        )
    )
    check(model(sample(3), sample(3)), np.tanh(sample(3)))
    with pytest.raises(disc.Error, match=r"what lmhlo.tanh writes is 4, but .* its buffer is 3"):
        model(sample(3), sample(4))


def test_ops_that_need_the_tensor_passes(build):
    source = program(
        "(%x: memref<?x?x2xf32>, %w: memref<3x2x4xf32>, %out: memref<?x?xf32>)",
        """%length = memref.dim %x, %c1 : memref<?x?x2xf32>
        %y = memref.alloc(%n, %length) : memref<?x?x4xf32>
        lmhlo.convolution ins(%x, %w : memref<?x?x2xf32>, memref<3x2x4xf32>)
            outs(%y : memref<?x?x4xf32>) {
          dimension_numbers = #mhlo.conv<[b, 0, f]x[0, i, o]->[b, 0, f]>,
          padding = dense<1> : tensor<1x2xi64>, batch_group_count = 1, feature_group_count = 1}
        %zero = memref.get_global @zero : !s
        %sums = memref.alloc(%n, %length) : !m
        lmhlo.reduce ins(%y, %zero : memref<?x?x4xf32>, !s) outs(%sums : !m)
            attributes {dimensions = array<i64: 2>} {
        ^bb0(%a: tensor<f32>, %b: tensor<f32>):
          %c = mhlo.add %a, %b : tensor<f32>
          mhlo.return %c : tensor<f32>
        }
        lmhlo.sort ins(%sums : !m) outs(%out : !m) {
        ^bb0(%a: tensor<f32>, %b: tensor<f32>):
          %less = mhlo.compare LT, %a, %b : (tensor<f32>, tensor<f32>) -> tensor<i1>
          mhlo.return %less : tensor<i1>
        }
        return""",
        "memref.global constant @zero : !s = dense<0.0>",
    )
    model, w = build(source), sample(3, 2, 4)
    for n, length in [(0, 3), (1, 1), (3, 20)]:
        x = sample(n, length, 2)
        padded = np.pad(x, [(0, 0), (1, 1), (0, 0)])
        y = sum(padded[:, k : k + length] @ w[k] for k in range(3))
        check(model(x, w), np.sort(y.sum(2)))


def test_reads_through_views(build):
    source = program(
        "(%x: !m) -> (!sm, !sm, !v, !sm, !sv, !sv)",
        """%base, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %x
            : !m -> !s, index, index, index, index, index
        %half = arith.ceildivsi %sizes#1, %c2 : index
        %even = memref.subview %x[%c0, %c0] [%n, %half] [%c1, %c2] : !m to !sm
        %turned = memref.reinterpret_cast %base to offset: [%offset],
            sizes: [%sizes#1, %n], strides: [%strides#1, %strides#0] : !s to !sm
        %flat = memref.collapse_shape %x [[0, 1]] : !m into !v
        %count = memref.dim %flat, %c0 : !v
        %fewer = arith.subi %count, %c1 : index
        %pairs = arith.maxsi %fewer, %c0 : index
        %windows = memref.reinterpret_cast %x to offset: [%c0], sizes: [%pairs, %c2],
            strides: [%c1, %c1] : !m to !sm
        %back = arith.constant -1 : index
        %reversed = memref.reinterpret_cast %x to offset: [%fewer], sizes: [%count],
            strides: [%back] : !m to !sv
        %column = memref.subview %x[0, %c0] [%n, 1] [%c1, 1] : !m to !sv
        return %even, %turned, %flat, %windows, %reversed, %column : !sm, !sm, !v, !sm, !sv, !sv""",
    )
    model = build(source)
    for shape in [(0, 3), (1, 1), (4, 5)]:
        x = sample(*shape)
        flat = x.reshape(-1)
        windows = np.stack([flat[:-1], flat[1:]], 1)
        check(model(x), x[:, ::2], x.T, flat, windows, flat[::-1], x[:, 0])
    with pytest.raises(disc.Error, match="outside of dimension 1"):
        model(sample(2, 0))


def test_writes_through_views(build):
    source = program(
        "(%x: !v, %kept: !v) -> (!v, !v, memref<?x2xf32>)",
        """%twice = arith.muli %n, %c2 : index
        %joined = memref.alloc(%twice) : !v
        %first = memref.subview %joined[%c0] [%n] [%c1] : !v to !sv
        %second = memref.subview %joined[%n] [%n] [%c1] : !v to !sv
        memref.copy %x, %first : !v to !sv
        lmhlo.negate ins(%first : !sv) outs(%second : !sv)

        %woven = memref.alloc(%twice) : !v
        %even = memref.subview %woven[%c0] [%n] [%c2] : !v to !sv
        %odd = memref.subview %woven[%c1] [%n] [%c2] : !v to !sv
        lmhlo.abs ins(%x : !v) outs(%even : !sv)
        lmhlo.copy ins(%second : !sv) outs(%odd : !sv)

        %pairs = memref.alloc(%n) : memref<?x2xf32>
        %rows = memref.transpose %pairs (i, j) -> (j, i)
            : memref<?x2xf32> to memref<2x?xf32, strided<[1, 2]>>
        %shape = memref.alloca() : memref<2xindex>
        memref.store %c2, %shape[%c0] : memref<2xindex>
        affine.store %n, %shape[1] : memref<2xindex>
        %halves = memref.reshape %joined(%shape) : (!v, memref<2xindex>) -> memref<2x?xf32>
        memref.copy %halves, %rows : memref<2x?xf32> to memref<2x?xf32, strided<[1, 2]>>

        %inner = memref.subview %kept[%c1] [%n] [%c1] : !v to !sv
        memref.copy %x, %inner : !v to !sv
        return %joined, %woven, %pairs : !v, !v, memref<?x2xf32>""",
    )
    model = build(source)
    for n in LENGTHS:
        x, kept = sample(n), sample(n + 2)
        woven = np.stack([abs(x), -x], 1).reshape(-1)
        changed = np.concatenate([kept[:1], x, kept[-1:]])
        check(model(x, kept), np.concatenate([x, -x]), woven, np.stack([x, -x], 1), changed)


def test_loop_over_elements_and_unwritten_ones(build):
    source = program(
        "(%x: !v, %size: index) -> !v",
        """%sums = memref.alloc(%size) : !v
        %total = memref.alloca() : !s
        lmhlo.constant ins() outs(%total : !s) {value = dense<0.0> : tensor<f32>}
        affine.for %i = 0 to %n {
          %a = affine.load %x[%i] : !v
          %b = affine.load %total[] : !s
          %c = arith.addf %a, %b : f32
          affine.store %c, %total[] : !s
          affine.store %c, %sums[%i] : !v
        }
        return %sums : !v""",
    )
    model = build(source)
    for n in LENGTHS:
        check(model(sample(n), np.int64(n)), np.cumsum(sample(n)))
    with pytest.raises(disc.Error, match="reads an element that nothing has written"):
        model(sample(3), np.int64(4))
    with pytest.raises(disc.Error, match=r"\[2, 3\) is outside"):
        model(sample(3), np.int64(2))


def test_loop_over_rows(build):
    source = program(
        "(%x: !m) -> !m",
        """%m = memref.dim %x, %c1 : !m
        %y = memref.alloc(%n, %m) : !m
        scf.for %i = %c0 to %n step %c1 {
          %from = memref.subview %x[%i, %c0] [1, %m] [1, %c1] : !m to !sv
          %to = memref.subview %y[%i, %c0] [1, %m] [1, %c1] : !m to !sv
          scf.index_switch %i
          case 0 {
            memref.copy %from, %to : !sv to !sv
            scf.yield
          }
          default {
            %j = arith.subi %i, %c1 : index
            %last = memref.subview %y[%j, %c0] [1, %m] [1, %c1] : !m to !sv
            lmhlo.add ins(%from, %last : !sv, !sv) outs(%to : !sv)
          }
        }
        return %y : !m""",
    )
    for shape in [(0, 3), (1, 1), (3, 0), (5, 9)]:
        check(build(source)(sample(*shape)), np.cumsum(sample(*shape), 0))


def test_loops_that_swap_and_grow_buffers(build):
    source = program(
        "(%x: !v, %steps: index) -> (!v, !v)",
        """%a = bufferization.clone %x : !v to !v
        %b = memref.alloc(%n) : !v
        %r:2 = scf.for %i = %c0 to %steps step %c1 iter_args(%p = %a, %q = %b) -> (!v, !v) {
          func.call @step(%p, %x, %q) : (!v, !v, !v) -> ()
          scf.yield %q, %p : !v, !v
        }
        %g:2 = scf.while (%p = %x, %i = %c0) : (!v, index) -> (!v, index) {
          %more = arith.cmpi slt, %i, %steps : index
          scf.condition(%more) %p, %i : !v, index
        } do {
        ^bb0(%p: !v, %i: index):
          %old = memref.dim %p, %c0 : !v
          %new = arith.addi %old, %n : index
          %q = memref.alloc(%new) : !v
          lmhlo.concatenate ins(%p, %x : !v, !v) outs(%q : !v) {dimension = 0}
          %j = arith.addi %i, %c1 : index
          scf.yield %q, %j : !v, index
        }
        return %r#0, %g#0 : !v, !v""",
        """func.func private @step(%p: !v, %x: !v, %q: !v) {
          lmhlo.add ins(%p, %x : !v, !v) outs(%q : !v)
          return
        }""",
    )
    model = build(source)
    for n, steps in [(0, 2), (1, 0), (5, 1), (5, 4)]:
        x = sample(n)
        check(model(x, np.int64(steps)), x * (steps + 1), np.tile(x, steps + 1))


def test_branches_and_both_fusions(build):
    source = program(
        "(%x: !v, %flag: memref<i1>, %always: !v, %sometimes: !v)",
        """%is = memref.load %flag[] : memref<i1>
        scf.if %is {
          lmhlo.fusion {
            %t = bufferization.to_tensor %x : !v to tensor<?xf32>
            %u = mhlo.abs %t : tensor<?xf32>
            bufferization.materialize_in_destination %u in writable %always
                : (tensor<?xf32>, !v) -> ()
            lmhlo.negate ins(%always : !v) outs(%sometimes : !v)
          }
        } else {
          lmhlo.fusion loop ins(%x : !v) outs(%always : !v) symbols(%n) {
          ^bb0(%p: !t):
            %i = mhlo.iota dim = 0 : !t
            %q = mhlo.add %p, %i : !t
            mhlo.return %q : !t
          }
        }
        return""",
        "!t = tensor<?xf32, #mhlo.shape<[s0]>>",
    )
    model = build(source)
    for n in LENGTHS:
        x, old = sample(n), sample(n) + 1
        check(model(x, np.True_, old), abs(x), -abs(x))
        check(model(x, np.False_, old), x + np.arange(n, dtype=np.float32), old)


SOFTMAX_IN_A_LOOP = """
!m = tensor<?x?xf32>
!v = tensor<?xf32>
func.func @main(%x: !m, %bias: !m, %steps: tensor<i32>) -> !m {
  %zero = mhlo.constant dense<0.0> : tensor<f32>
  %first = mhlo.constant dense<0> : tensor<i32>
  %one = mhlo.constant dense<1> : tensor<i32>
  %r:2 = mhlo.while(%i = %first, %s = %x) : tensor<i32>, !m cond {
    %more = mhlo.compare LT, %i, %steps : (tensor<i32>, tensor<i32>) -> tensor<i1>
    mhlo.return %more : tensor<i1>
  } do {
    %shape = shape.shape_of %s : !m -> tensor<2xindex>
    %b = mhlo.dynamic_broadcast_in_dim %bias, %shape, dims = [0, 1] : (!m, tensor<2xindex>) -> !m
    %shifted = mhlo.add %s, %b : !m
    %e = mhlo.exponential %shifted : !m
    %sum = mhlo.reduce(%e init: %zero) applies mhlo.add across dimensions = [1]
        : (!m, tensor<f32>) -> !v
    %sums = mhlo.dynamic_broadcast_in_dim %sum, %shape, dims = [0] : (!v, tensor<2xindex>) -> !m
    %y = mhlo.divide %e, %sums : !m
    %j = mhlo.add %i, %one : tensor<i32>
    mhlo.return %j, %y : tensor<i32>, !m
  }
  return %r#1 : !m
}
"""


@pytest.mark.parametrize(
    "flags",
    [
        "--mhlo-control-flow-to-scf --hlo-legalize-to-lhlo=results-escape-function=false"
        " --lhlo-legalize-tensor-load-op --lhlo-copy-removal",
        "--mhlo-control-flow-to-scf --hlo-legalize-to-lhlo --buffer-deallocation-pipeline",
        "--mhlo-import --mhlo-control-flow-to-scf --hlo-legalize-to-lhlo",
        "--mhlo-import --mhlo-control-flow-to-scf --mhlo-fusion --hlo-legalize-to-lhlo"
        " --lhlo-hand-over-buffers",
    ],
    ids=["out-arguments", "deallocated", "symbols", "fused"],
)
def test_bufferized_program_has_the_kernels_of_its_source(build, same_after, flags):
    calls = [
        (sample(*shape), sample(*bias), np.int32(steps))
        for shape, bias, steps in [
            ((0, 3), (1, 3), 1),
            ((1, 1), (1, 1), 0),
            ((4, 9), (4, 1), 2),
            ((4, 9), (4, 9), 3),
        ]
    ]
    lowered = same_after(SOFTMAX_IN_A_LOOP, flags.split(), calls, rtol=1e-5)
    assert sorted(build(lowered).kernels) == sorted(build(SOFTMAX_IN_A_LOOP).kernels)
    with pytest.raises(disc.Error):
        build(lowered)(sample(4, 9), sample(2, 9), np.int32(1))


# Which buffer an iteration frees is known only from their addresses.
FIBONACCI = """
!v = tensor<?xf32>
func.func @main(%x: !v, %y: !v, %steps: index) -> (!v, !v) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r:2 = scf.for %i = %c0 to %steps step %c1 iter_args(%a = %x, %b = %y) -> (!v, !v) {
    %adds = arith.cmpi sgt, %i, %c0 : index
    %c = scf.if %adds -> !v {
      %sum = mhlo.add %a, %b : !v
      scf.yield %sum : !v
    } else {
      scf.yield %a : !v
    }
    scf.yield %b, %c : !v, !v
  }
  return %r#0, %r#1 : !v, !v
}
"""


def test_deallocation_that_compares_addresses(same_after):
    calls = [(sample(n), sample(n) + 1, np.int64(k)) for n, k in [(0, 2), (1, 0), (5, 1), (5, 4)]]
    flags = ["--hlo-legalize-to-lhlo", "--buffer-deallocation-pipeline"]
    assert "call @dealloc_helper" in same_after(FIBONACCI, flags, calls)


STRIDED_WINDOW = """
!v = tensor<?xf32>
func.func @main(%x: !v) -> !v {
  %zero = mhlo.constant dense<0.0> : tensor<f32>
  %one = mhlo.constant dense<1> : tensor<1xi32>
  %three = mhlo.constant dense<3> : tensor<1xi32>
  %n = mhlo.get_dimension_size %x, dim = 0 : (!v) -> tensor<i32>
  %padding = mhlo.broadcast_in_dim %n, dims = [] : (tensor<i32>) -> tensor<1x2xi32>
  %y = "mhlo.dynamic_reduce_window"(%x, %zero, %three, %three, %one, %one, %padding) ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %c = mhlo.add %a, %b : tensor<f32>
    mhlo.return %c : tensor<f32>
  }) : (!v, tensor<f32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>,
        tensor<1x2xi32>) -> !v
  return %y : !v
}
"""


def test_extents_of_allocations_take_no_kernel(build, same_after):
    calls = [[sample(n)] for n in LENGTHS]
    lowered = same_after(STRIDED_WINDOW, ["--hlo-legalize-to-lhlo"], calls)
    assert build(lowered).kernels == build(STRIDED_WINDOW).kernels


def test_writes_through_any_strides(build, opt):
    source = program(
        "(%x: !m) -> !v",
        """%m = memref.dim %x, %c1 : !m
        %rows = arith.subi %n, %c1 : index
        %columns = arith.subi %m, %c1 : index
        %inner = memref.subview %x[%c1, %c1] [%rows, %columns] [%c1, %c1] : !m to !sm
        lmhlo.negate ins(%inner : !sm) outs(%inner : !sm)

        %back = arith.constant -1 : index
        %column = memref.subview %x[%c0, %c0] [%n, 1] [%c1, 1] : !m to !sv
        %y = memref.alloc(%n) : !v
        %reversed = memref.subview %y[%rows] [%n] [%back] : !v to !sv
        memref.copy %column, %reversed : !sv to !sv
        return %y : !v""",
    )
    model = build(opt(source, "--expand-strided-metadata"))
    for shape in [(1, 1), (1, 3), (2, 2), (4, 5)]:
        x = sample(*shape)
        changed = x.copy()
        changed[1:, 1:] *= -1
        check(model(x), x[::-1, 0], changed)


@pytest.mark.parametrize(
    ("view", "error"),
    [
        ("subview %x[%c1] [%c2] [%step]", "the step 0, but one that is not a constant"),
        ("reinterpret_cast %x to offset: [%c1], sizes: [%c2], strides: [%step]", "may overlap"),
    ],
    ids=["subview", "reinterpret_cast"],
)
def test_step_of_a_view_is_checked(build, view, error):
    body = f"""%view = memref.{view} : !v to !sv
    lmhlo.negate ins(%view : !sv) outs(%view : !sv)
    return"""
    model, x = build(program("(%x: !v, %step: index)", body)), sample(4)
    check(model(x, np.int64(2)), x * np.float32([1, -1, 1, -1]))
    with pytest.raises(disc.Error, match=error):
        model(x, np.int64(0))


def test_select_of_buffers(build):
    source = program(
        "(%x: !v, %y: !v, %first: i1) -> !v",
        """%either = arith.select %first, %x, %y : !v
        return %either : !v""",
    )
    for n in LENGTHS:
        x, y = sample(n), sample(3)
        check(build(source)(x, y, np.True_), x)
        check(build(source)(x, y, np.False_), y)
