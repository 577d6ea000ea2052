"""Programs give the same numbers before and after the passes that make and tidy buffers."""

import numpy as np
import pytest
import runner

RNG = np.random.default_rng(0)
TO_BUFFERS = "--hlo-legalize-to-lhlo"
TO_ARGUMENTS = "--hlo-legalize-to-lhlo=results-escape-function=false"
TYPES = """
!s = tensor<f32>
!v = tensor<?xf32>
!m = tensor<?x?xf32>
!i = tensor<i32>
!b = memref<?xf32>
"""


def floats(*shape):
    return RNG.standard_normal(shape).astype(np.float32)


MATRICES = [(floats(rows, columns),) for rows, columns in [(3, 5), (1, 1), (0, 2), (4, 1)]]
VECTORS = [(floats(length),) for length in (5, 1, 0)]

# A compiled twin fails if its op computes other extents than were allocated.
RULES = """
func.func @main(%x: !m) -> (!m, !m, !v, !m, !v, !m, !m) {
  %zero = mhlo.constant dense<0.0> : !s
  %t = mhlo.transpose %x, dims = [1, 0] : (!m) -> !m
  %gram = mhlo.dot %x, %t : (!m, !m) -> !m
  %joined = mhlo.concatenate %x, %gram, dim = 1 : (!m, !m) -> !m
  %padded = mhlo.pad %joined, %zero, low = [1, 0], high = [2, 1], interior = [1, 0]
      : (!m, !s) -> !m
  %sum = mhlo.reduce(%padded init: %zero) applies mhlo.add across dimensions = [1]
      : (!m, !s) -> !v
  %pooled = "mhlo.reduce_window"(%padded, %zero) ({
  ^bb0(%a: !s, %b: !s):
    %max = mhlo.maximum %a, %b : !s
    mhlo.return %max : !s
  }) {window_dimensions = array<i64: 2, 3>, window_strides = array<i64: 2, 2>} : (!m, !s) -> !m
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %rows = tensor.dim %padded, %c0 : !m
  %columns = tensor.dim %padded, %c1 : !m
  %count = arith.muli %rows, %columns : index
  %length = tensor.from_elements %count : tensor<1xindex>
  %flat = mhlo.dynamic_reshape %padded, %length : (!m, tensor<1xindex>) -> !v
  %limits = shape.shape_of %padded : !m -> tensor<2xindex>
  %starts = arith.constant dense<[1, 0]> : tensor<2xindex>
  %steps = mhlo.constant dense<[2, 3]> : tensor<2xi64>
  %part = mhlo.real_dynamic_slice %padded, %starts, %limits, %steps
      : (!m, tensor<2xindex>, tensor<2xindex>, tensor<2xi64>) -> !m
  %which = mhlo.constant dense<[[2], [0]]> : tensor<2x1xi32>
  %picked = "mhlo.gather"(%padded, %which) {slice_sizes = array<i64: 1, 1>,
      dimension_numbers = #mhlo.gather<offset_dims = [1], collapsed_slice_dims = [0],
                                       start_index_map = [0], index_vector_dim = 1>}
      : (!m, tensor<2x1xi32>) -> !m
  return %gram, %padded, %sum, %pooled, %flat, %part, %picked : !m, !m, !v, !m, !v, !m, !m
}
"""

SHORTHANDS = """
func.func @main(%x: !m) -> (tensor<2x?x?xf32>, !m, !m, !m, !v, !m) {
  %zero = mhlo.constant dense<0.0> : !s
  %wide = mhlo.broadcast %x, sizes = [2] : (!m) -> tensor<2x?x?xf32>
  %product = mhlo.einsum %x, %x, config = "ij,ik->kj" : (!m, !m) -> !m
  %which = mhlo.constant dense<0> : tensor<3xi32>
  %picked = "mhlo.torch_index_select"(%x, %which) {dim = 1, batch_dims = 0}
      : (!m, tensor<3xi32>) -> !m
  %mapped = "mhlo.map"(%x) ({
  ^bb0(%a: !s):
    %b = mhlo.negate %a : !s
    mhlo.return %b : !s
  }) {dimensions = array<i64: 0, 1>} : (!m) -> !m
  %scale = mhlo.reduce(%x init: %zero) applies mhlo.add across dimensions = [0] : (!m, !s) -> !v
  %norm:3 = "mhlo.batch_norm_training"(%x, %scale, %scale)
      {epsilon = 0.5 : f32, feature_index = 1} : (!m, !v, !v) -> (!m, !v, !v)
  %top:2 = mhlo.topk(%x, k = 1) : !m -> (!m, tensor<?x1xi32>)
  return %wide, %product, %picked, %mapped, %norm#1, %top#0 : tensor<2x?x?xf32>, !m, !m, !m, !v, !m
}
"""

CONVOLUTION = """
func.func @main(%x: tensor<?x?x2xf32>, %w: tensor<3x2x4xf32>) -> tensor<?x?x4xf32> {
  %y = mhlo.convolution(%x, %w) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f],
      window = {stride = [2], pad = [[1, 0]]} {batch_group_count = 1, feature_group_count = 1}
      : (tensor<?x?x2xf32>, tensor<3x2x4xf32>) -> tensor<?x?x4xf32>
  return %y : tensor<?x?x4xf32>
}
"""

BROADCASTS = """
func.func @main(%x: !v, %inner: tensor<2xi32>, %outer: tensor<3xi32>) -> tensor<?x?x?xf32> {
  %first = mhlo.dynamic_broadcast_in_dim %x, %inner, dims = [0] : (!v, tensor<2xi32>) -> !m
  %second = mhlo.dynamic_broadcast_in_dim %first, %outer, dims = [2, 0]
      : (!m, tensor<3xi32>) -> tensor<?x?x?xf32>
  %y = mhlo.negate %second : tensor<?x?x?xf32>
  return %y : tensor<?x?x?xf32>
}
"""

# Every other element, from the second on, is broadcast twice and then overwritten.
STRIDED = """
!view = memref<?xf32, strided<[2], offset: 1>>
func.func @main(%x: !v, %inner: tensor<2xi32>, %outer: tensor<3xi32>) -> (tensor<?x?x?xf32>, !m) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %n = tensor.dim %x, %c0 : !v
  %half = arith.divui %n, %c2 : index
  %buffer = memref.alloc(%n) : !b
  bufferization.materialize_in_destination %x in writable %buffer : (!v, !b) -> ()
  %view = memref.subview %buffer[1] [%half] [2] : !b to !view
  %odd = bufferization.to_tensor %view : !view to !v
  %first = mhlo.dynamic_broadcast_in_dim %odd, %inner, dims = [0] : (!v, tensor<2xi32>) -> !m
  %second = mhlo.dynamic_broadcast_in_dim %first, %outer, dims = [2, 0]
      : (!m, tensor<3xi32>) -> tensor<?x?x?xf32>
  %y = mhlo.negate %second : tensor<?x?x?xf32>
  %again = bufferization.to_tensor %view : !view to !v
  %late = mhlo.dynamic_broadcast_in_dim %again, %inner, dims = [0] : (!v, tensor<2xi32>) -> !m
  lmhlo.negate ins(%buffer : !b) outs(%buffer : !b)
  %z = mhlo.add %late, %late : !m
  return %y, %z : tensor<?x?x?xf32>, !m
}
"""

FOREIGN = """
func.func @main(%x: !v) -> !v {
  %a = mhlo.abs %x : !v
  %b = arith.mulf %a, %x : !v
  %c = mhlo.negate %b : !v
  return %c : !v
}
"""

CALLS = """
func.func private @twice(%x: !v) -> !v {
  %y = mhlo.concatenate %x, %x, dim = 0 : (!v, !v) -> !v
  %z = mhlo.tanh %y : !v
  %w = mhlo.add %y, %z : !v
  return %w : !v
}
func.func @main(%x: !v) -> (!v, !v) {
  %a = mhlo.abs %x : !v
  %b = call @twice(%a) : (!v) -> !v
  %c = mhlo.composite "my.twice" %b {decomposition = @twice} : (!v) -> !v
  %d = mhlo.negate %c : !v
  return %b, %d : !v, !v
}
"""

LOOPS = """
!state = tuple<!i, !i, !v>
func.func @main(%x: !v, %n: !i) -> (!i, !v) {
  %one = mhlo.constant dense<1> : !i
  %start = mhlo.tuple %one, %n, %x : !state
  %end = mhlo.while(%state = %start) : !state
  cond {
    %i = mhlo.get_tuple_element %state[0] : (!state) -> !i
    %limit = mhlo.get_tuple_element %state[1] : (!state) -> !i
    %more = mhlo.compare LT, %i, %limit : (!i, !i) -> tensor<i1>
    mhlo.return %more : tensor<i1>
  } do {
    %i = mhlo.get_tuple_element %state[0] : (!state) -> !i
    %limit = mhlo.get_tuple_element %state[1] : (!state) -> !i
    %old = mhlo.get_tuple_element %state[2] : (!state) -> !v
    %parity = mhlo.and %i, %one : !i
    %new = "mhlo.case"(%parity) ({
      %fixed = mhlo.constant dense<[1.0, 2.0]> : tensor<2xf32>
      %longer = mhlo.concatenate %old, %fixed, dim = 0 : (!v, tensor<2xf32>) -> !v
      mhlo.return %longer : !v
    }, {
      %twice = mhlo.add %old, %old : !v
      mhlo.return %twice : !v
    }) : (!i) -> !v
    %next = mhlo.add %i, %one : !i
    %all = mhlo.tuple %next, %limit, %new : !state
    mhlo.return %all : !state
  }
  %count = mhlo.get_tuple_element %end[0] : (!state) -> !i
  %y = mhlo.get_tuple_element %end[2] : (!state) -> !v
  return %count, %y : !i, !v
}
"""

SOFTMAX = """
func.func @main(%x: !m) -> !m {
  %zero = mhlo.constant dense<0.0> : !s
  %shape = shape.shape_of %x : !m -> tensor<2xindex>
  %e = mhlo.exponential %x : !m
  %sum = mhlo.reduce(%e init: %zero) applies mhlo.add across dimensions = [1] : (!m, !s) -> !v
  %wide = mhlo.dynamic_broadcast_in_dim %sum, %shape, dims = [0] : (!v, tensor<2xindex>) -> !m
  %y = mhlo.divide %e, %wide : !m
  return %y : !m
}
"""

# Both tensors are read after their buffers have changed.
SWAP = """
func.func @main(%x: memref<4xf32>, %y: memref<4xf32>) -> f32 {
  %a = bufferization.to_tensor %x : memref<4xf32> to tensor<4xf32>
  %b = bufferization.to_tensor %y : memref<4xf32> to tensor<4xf32>
  lmhlo.fusion {
    %r = mhlo.reverse %b, dims = [0] : tensor<4xf32>
    bufferization.materialize_in_destination %r in writable %x
        : (tensor<4xf32>, memref<4xf32>) -> ()
  }
  bufferization.materialize_in_destination %a in writable %y : (tensor<4xf32>, memref<4xf32>) -> ()
  %c1 = arith.constant 1 : index
  %old = tensor.extract %b[%c1] : tensor<4xf32>
  return %old : f32
}
"""

# The first copy keeps what is then overwritten. The second is redundant.
COPIES = """
func.func @main(%x: !b, %out: !b) {
  %c0 = arith.constant 0 : index
  %n = memref.dim %x, %c0 : !b
  %old = memref.alloc(%n) : !b
  memref.copy %x, %old : !b to !b
  lmhlo.negate ins(%x : !b) outs(%x : !b)
  %product = memref.alloc(%n) : !b
  lmhlo.multiply ins(%old, %x : !b, !b) outs(%product : !b)
  memref.copy %product, %out : !b to !b
  return
}
"""

REDUCER_ON_BUFFERS = """
!e = memref<f32>
func.func @main(%x: !b, %out: !e) {
  %zero = memref.alloc() : !e
  "lmhlo.constant"(%zero) {value = dense<0.0> : !s} : (!e) -> ()
  "lmhlo.reduce"(%x, %zero, %out) ({
  ^bb0(%a: !e, %b: !e, %result: !e):
    %max = memref.alloc() : !e
    "lmhlo.maximum"(%a, %b, %max) : (!e, !e, !e) -> ()
    "lmhlo.copy"(%max, %result) : (!e, !e) -> ()
    "lmhlo.terminator"() : () -> ()
  }) {dimensions = dense<0> : tensor<1xi64>} : (!b, !e, !e) -> ()
  return
}
"""


@pytest.mark.parametrize("program", [RULES, SHORTHANDS], ids=["rules", "shorthands"])
def test_results_are_allocated_from_reified_shapes(same_after, program):
    assert "tensor<?" not in same_after(TYPES + program, [TO_BUFFERS], MATRICES, rtol=1e-5)


def test_other_dialects_stay_on_tensors(same_after):
    assert "to_tensor" in same_after(TYPES + FOREIGN, [TO_BUFFERS], VECTORS)


def test_convolution(same_after):
    calls = [(floats(batch, n, 2), floats(3, 2, 4)) for batch, n in [(2, 7), (1, 2), (0, 4)]]
    assert "lmhlo.convolution" in same_after(CONVOLUTION, [TO_BUFFERS], calls)


def test_a_broadcast_of_a_broadcast_is_a_view(same_after):
    calls = [
        (floats(length), np.int32(inner), np.int32(outer))
        for length, inner, outer in [
            (3, [3, 2], [2, 4, 3]),
            (1, [3, 1], [5, 2, 3]),
            (1, [1, 2], [2, 1, 4]),
            (1, [0, 2], [2, 2, 0]),
        ]
    ]
    assert "copy" not in same_after(TYPES + BROADCASTS, [TO_BUFFERS], calls)


def test_views_on_real_memory(build, opt, tmp_path):
    """DISC turns buffers back into tensors, so only this route uses the strides as such."""
    calls = [
        (floats(length), np.int32(inner), np.int32(outer))
        for length, inner, outer in [(6, [3, 2], [2, 4, 3]), (2, [3, 1], [5, 2, 3])]
    ]
    flags = [TO_BUFFERS, "--lhlo-copy-removal", "--lhlo-legalize-to-linalg"]
    source = TYPES + STRIDED
    results = runner.run(opt(source, *flags), build(source), calls, tmp_path)
    for (x, inner, outer), (y, z) in zip(calls, results, strict=True):
        first = np.broadcast_to(x[1::2, None], inner)
        np.testing.assert_array_equal(y, -np.broadcast_to(first.T[:, None], outer))
        np.testing.assert_array_equal(z, 2 * first)


def test_output_arguments_with_no_copy_and_no_leak(same_after):
    flags = [TO_ARGUMENTS, "--lhlo-copy-removal", "--buffer-deallocation-pipeline"]
    changed = same_after(TYPES + CALLS, flags, VECTORS)
    assert "copy" not in changed
    assert changed.count("memref.alloc") == changed.count("memref.dealloc")


@pytest.mark.parametrize(
    "more", [[], [TO_BUFFERS, "--buffer-deallocation-pipeline"]], ids=["tensors", "buffers"]
)
def test_control_flow(same_after, more):
    calls = [(x, np.int32(n)) for (x,) in VECTORS for n in (-1, 2, 6)]
    assert "scf.for" in same_after(TYPES + LOOPS, ["--mhlo-control-flow-to-scf", *more], calls)


@pytest.mark.parametrize("more", [[], [TO_BUFFERS]], ids=["tensors", "buffers"])
@pytest.mark.parametrize(
    ("program", "calls", "kind"),
    [(SOFTMAX, MATRICES, "row"), (CALLS, VECTORS, "loop")],
    ids=["shapes", "calls"],
)
def test_fusion_with_no_import(same_after, program, calls, kind, more):
    changed = same_after(TYPES + program, ["--mhlo-fusion", *more], calls, rtol=1e-6)
    assert f"hlo.fusion {kind}" in changed


@pytest.mark.parametrize("flag", [TO_BUFFERS, "--lhlo-legalize-tensor-load-op"])
def test_a_tensor_outlives_a_write_to_its_buffer(same_after, flag):
    assert "tensor.extract" not in same_after(SWAP, [flag], [(floats(4), floats(4))])


def test_a_reducer_on_buffers(build):
    model = build(TYPES + REDUCER_ON_BUFFERS)
    for (x,) in VECTORS:
        assert model(x) == x.max(initial=0)


def test_only_the_redundant_copy_goes(same_after):
    assert same_after(TYPES + COPIES, ["--lhlo-copy-removal"], VECTORS).count("memref.copy") == 1


# In each, `%t` is a copy that must stay. `%g` holds 0 to 7, and the program returns `%result`.
COPIES_THAT_MATTER = {
    "strides": (
        """%odd = memref.subview %g[1] [4] [2] : !g to memref<4xi32, strided<[2], offset: 1>>
        %t = memref.alloc() : memref<4xi32>
        memref.copy %odd, %t : memref<4xi32, strided<[2], offset: 1>> to memref<4xi32>
        %base, %offset, %size, %stride = memref.extract_strided_metadata %t
            : memref<4xi32> -> memref<i32>, index, index, index
        %pair = memref.reinterpret_cast %base to offset: [0], sizes: [2], strides: [1]
            : memref<i32> to memref<2xi32>
        %result = memref.load %pair[%c1] : memref<2xi32>""",
        3,
    ),
    "writable-copy": (
        """%t = memref.alloc() : !g
        memref.copy %g, %t : !g to !g
        %old = bufferization.to_tensor %t restrict writable : !g to tensor<8xi32>
        %new = tensor.insert %nine into %old[%c1] : tensor<8xi32>
        %out = memref.alloc() : !g
        bufferization.materialize_in_destination %new in writable %out : (tensor<8xi32>, !g) -> ()
        %result = memref.load %g[%c1] : !g""",
        1,
    ),
    "writable-source": (
        """%old = bufferization.to_tensor %g restrict writable : !g to tensor<8xi32>
        %t = memref.alloc() : !g
        memref.copy %g, %t : !g to !g
        %new = tensor.insert %nine into %old[%c1] : tensor<8xi32>
        %out = memref.alloc() : !g
        bufferization.materialize_in_destination %new in writable %out : (tensor<8xi32>, !g) -> ()
        %result = memref.load %t[%c1] : !g""",
        1,
    ),
    "stored": (
        """%source = memref.alloc() : !g
        lmhlo.abs ins(%g : !g) outs(%source : !g)
        %cell = memref.alloca() : memref<!g>
        memref.store %source, %cell[] : memref<!g>
        %t = memref.alloc() : !g
        memref.copy %source, %t : !g to !g
        %same = memref.load %cell[] : memref<!g>
        memref.store %nine, %same[%c1] : !g
        %result = memref.load %t[%c1] : !g""",
        1,
    ),
}


@pytest.mark.parametrize("name", COPIES_THAT_MATTER)
def test_a_copy_that_matters_stays(opt, name):
    body, wanted = COPIES_THAT_MATTER[name]
    source = f"""
    !g = memref<8xi32>
    memref.global "private" @g : !g = dense<[0, 1, 2, 3, 4, 5, 6, 7]>
    func.func @main() -> i32 {{
      %c1 = arith.constant 1 : index
      %nine = arith.constant 9 : i32
      %g = memref.get_global @g : !g
      {body}
      return %result : i32
    }}"""
    lowered = opt(source, "--lhlo-copy-removal", "--lhlo-legalize-to-linalg").encode()
    llvm = runner.run_tool("mlir-opt", "--one-shot-bufferize", *runner.TO_LLVM, input=lowered)
    printed = runner.run_tool("mlir-runner", "--entry-point-result=i32", runner.LIBS, input=llvm)
    assert int(printed) == wanted


# The deallocation pipeline makes a `select` of the first branch, and a clone in the second.
BRANCHES = """
func.func @main(%x: !v, %y: !v, %p: tensor<i1>) -> !v {
  %a = "mhlo.if"(%p) ({ mhlo.return %x : !v }, { mhlo.return %y : !v }) : (tensor<i1>) -> !v
  %b = "mhlo.if"(%p) ({ mhlo.return %a : !v }, {
    %square = mhlo.multiply %a, %a : !v
    mhlo.return %square : !v
  }) : (tensor<i1>) -> !v
  return %b : !v
}
"""


def test_branches_that_pass_their_arguments_on(same_after, build, opt, tmp_path):
    calls = [(x, floats(2), np.array(p)) for (x,) in VECTORS for p in (True, False)]
    flags = ["--mhlo-control-flow-to-scf", TO_BUFFERS, "--buffer-deallocation-pipeline"]
    lowered = opt(same_after(TYPES + BRANCHES, flags, calls), "--lhlo-legalize-to-linalg")
    passes = ["--convert-bufferization-to-memref"]
    results = runner.run(lowered, build(TYPES + BRANCHES), calls, tmp_path, passes)
    for (x, y, p), (got,) in zip(calls, results, strict=True):
        np.testing.assert_array_equal(got, x if p else y * y)


IMPLICIT_BROADCAST = """
func.func @main(%x: !m, %y: !v) -> !m {
  %sum = chlo.broadcast_add %x, %y : (!m, !v) -> !m
  %z = mhlo.negate %sum : !m
  return %z : !m
}
"""


def test_buffers_under_shape_constraints_are_freed(build, opt, tmp_path):
    source = TYPES + IMPLICIT_BROADCAST
    flags = ["--chlo-legalize-to-hlo", TO_BUFFERS, "--convert-shape-constraints", "--canonicalize"]
    flags += ["--convert-shape-to-std", "--buffer-deallocation-pipeline"]
    lowered = opt(source, *flags, "--lhlo-legalize-to-linalg")
    assert "memref.dealloc" in lowered
    calls = [(x, floats(length)) for (x,) in MATRICES for length in (1, x.shape[1])]
    results = runner.run(lowered, build(source), calls, tmp_path, ["--one-shot-bufferize"])
    for (x, y), (got,) in zip(calls, results, strict=True):
        np.testing.assert_array_equal(got, -(x + y))


def test_a_copy_of_indices(build, opt, tmp_path):
    source = """
    func.func @main(%x: memref<2xindex>) -> memref<2xindex> {
      %y = memref.alloc() : memref<2xindex>
      lmhlo.copy ins(%x : memref<2xindex>) outs(%y : memref<2xindex>)
      return %y : memref<2xindex>
    }"""
    model, x = build(source), np.int64([3, 5])
    [[got]] = runner.run(opt(source, "--lhlo-legalize-to-linalg"), model, [[x]], tmp_path)
    assert list(got) == list(model(x)) == [3, 5]
