import itertools

import numpy as np
import pytest

import disc

ANY = "tensor<*xf32>"
ADD = f"chlo.broadcast_add %a, %b : ({ANY}, {ANY}) -> {ANY}"

TAN_OF_SUM = f"""
func.func @main(%a: {ANY}, %b: {ANY}) -> {ANY} {{
  %sum = {ADD}
  %tan = chlo.tan %sum : {ANY} -> {ANY}
  return %tan : {ANY}
}}"""

RANKS_0_TO_5 = [(), (7,), (2, 7), (3, 2, 7), (2, 3, 2, 7), (2, 2, 3, 2, 7)]


def values(shape, seed=0):
    """Stays well clear of the poles of tan, also in a sum of two."""
    return np.random.default_rng(seed).uniform(-0.7, 0.7, shape).astype(np.float32)


def check_tan_of_sum(model, left, right):
    a, b = values(left), values(right, 1)
    np.testing.assert_allclose(model(a, b), np.tan(a + b), rtol=1e-6, strict=True)


def test_each_pair_of_ranks(build):
    for left, right in itertools.product(RANKS_0_TO_5, repeat=2):
        check_tan_of_sum(build(TAN_OF_SUM), left, right)


def test_each_pattern_of_broadcasts(build):
    full = (2, 3, 2, 5, 19)
    for kept in itertools.product([(1, 1), (1, 0), (0, 1), (0, 0)], repeat=len(full)):
        left, right = (np.where(mask, full, 1) for mask in zip(*kept, strict=True))
        check_tan_of_sum(build(TAN_OF_SUM), left, right)


@pytest.mark.parametrize(
    ("left", "right"),
    [
        ((0,), ()),
        ((0, 3), (1, 3)),
        ((2, 1, 0), (3, 1)),
        ((0, 1), (1, 0)),
        ((1, 1, 1), ()),
        ((1, 4), (4,)),
        ((2, 1, 2, 1, 2, 1), (3, 1, 3, 1, 3)),
        ((2, 1, 2, 1, 2, 1, 2), (3, 1, 3, 1, 3, 1)),
        ((2, 1, 2, 1, 2, 1, 2, 1), (3, 1, 3, 1, 3, 1, 3)),
    ],
)
def test_empty_shapes_and_high_ranks(build, left, right):
    check_tan_of_sum(build(TAN_OF_SUM), left, right)
    check_tan_of_sum(build(TAN_OF_SUM), right, left)


@pytest.mark.parametrize(
    ("left", "right", "clash"),
    [
        ((3,), (4,), "3 and 4 in dimension -1"),
        ((2, 5), (3, 5), "2 and 3 in dimension -2"),
        ((2, 3), (6,), "3 and 6 in dimension -1"),
        ((0,), (2,), "2 and 0 in dimension -1"),
    ],
)
def test_shapes_that_do_not_broadcast(build, left, right, clash):
    with pytest.raises(disc.Error, match=f"do not broadcast: they have {clash}"):
        build(TAN_OF_SUM)(values(left), values(right))


@pytest.mark.parametrize("shape", [(3,), (0,), (1, 1), (2, 1, 3)])
def test_a_static_weight(device, shape, capfd):
    static = f"tensor<{'x'.join(map(str, shape))}xf32>"
    bias = values(shape)
    source = f"""
    func.func @main(%b: {static}, %a: {ANY}) -> {ANY} {{
      %sum = chlo.broadcast_add %a, %b : ({ANY}, {static}) -> {ANY}
      return %sum : {ANY}
    }}"""
    model = disc.compile(source, device, weights=[bias])
    assert capfd.readouterr().err == ""
    for a in map(values, [(), shape, (4, 1), (5, 2, 4, shape[-1])]):
        np.testing.assert_array_equal(model(a), a + bias, strict=True)


def test_rank_above_the_limit(build):
    with pytest.raises(disc.Error, match=r"input 0 has rank 9, but .* at most 8"):
        build(TAN_OF_SUM)(values((1,) * 9), values(()))


def test_signature(build):
    assert [each.shape for each in build(TAN_OF_SUM).inputs] == [None, None]
    assert [each.shape for each in build(TAN_OF_SUM).outputs] == [None]


def test_tensors_stay_on_the_device(build):
    model, a, b = build(TAN_OF_SUM), values((2, 1, 3)) / 4, values((4, 1)) / 4
    result = model(model.call_on_device(a, b), b)
    np.testing.assert_allclose(result, np.tan(np.tan(a + b) + b), atol=1e-6, strict=True)


def test_an_op_that_needs_one_shape(build):
    model = build(f"""
    func.func @main(%n: tensor<i32>, %a: {ANY}, %b: {ANY}) -> ({ANY}, tensor<i32>, tensor<*xi1>) {{
      %less = mhlo.compare LT, %a, %b : ({ANY}, {ANY}) -> tensor<*xi1>
      return %b, %n, %less : {ANY}, tensor<i32>, tensor<*xi1>
    }}""")
    for shape in RANKS_0_TO_5:
        a, b = values(shape), values(shape, 1)
        for got, wanted in zip(model(np.int32(3), a, b), (b, np.int32(3), a < b), strict=True):
            np.testing.assert_array_equal(got, wanted, strict=True)
    with pytest.raises(disc.Error, match="have 2 and 3 in dimension -2"):
        model(np.int32(3), values((2, 3)), values((3, 2)))
    with pytest.raises(disc.Error, match="have the ranks 1 and 2"):
        model(np.int32(3), values((3,)), values((1, 3)))


def test_operands_that_may_be_scalars(build):
    model = build(f"""
    func.func @main(%pick: tensor<*xi1>, %a: {ANY}) -> {ANY} {{
      %low = mhlo.constant dense<-0.25> : tensor<f32>
      %high = mhlo.constant dense<0.5> : tensor<f32>
      %clamped = mhlo.clamp %low, %a, %high : (tensor<f32>, {ANY}, tensor<f32>) -> {ANY}
      %r = mhlo.select %pick, %clamped, %a : tensor<*xi1>, {ANY}
      return %r : {ANY}
    }}""")
    a = values((3, 4))
    for pick in (np.True_, np.False_, values((3, 4), 1) > 0):
        wanted = np.where(pick, np.clip(a, -0.25, 0.5), a)
        np.testing.assert_array_equal(model(pick, a), wanted, strict=True)
    with pytest.raises(disc.Error, match="operand 0 of select needs rank 0, or its result's shape"):
        model(np.ones(4, bool), a)


def test_ranked_ops_between_unranked_ones(build):
    model = build(f"""
    func.func @main(%x: {ANY}, %w: tensor<3x2xf32>, %b: {ANY}) -> {ANY} {{
      %rows = tensor.cast %x : {ANY} to tensor<?x3xf32>
      %y = mhlo.dot %rows, %w : (tensor<?x3xf32>, tensor<3x2xf32>) -> tensor<?x2xf32>
      %a = tensor.cast %y : tensor<?x2xf32> to {ANY}
      %sum = {ADD}
      return %sum : {ANY}
    }}""")
    x, w = values((5, 3)), values((3, 2))
    for b in map(values, [(), (2,), (5, 1), (4, 3, 1, 2)]):
        np.testing.assert_allclose(model(x, w, b), x @ w + b, atol=1e-6, strict=True)
    with pytest.raises(disc.Error, match="needs rank 2 here, but has rank 3"):
        model(values((1, 5, 3)), w, values(()))


def test_shapes_as_data(build):
    model = build(f"""
    func.func @main(%x: {ANY}, %to: tensor<?xi32>, %dim: index)
        -> ({ANY}, tensor<?xi32>, index, index) {{
      %y = mhlo.dynamic_reshape %x, %to : ({ANY}, tensor<?xi32>) -> {ANY}
      %shape = shape.shape_of %x : {ANY} -> tensor<?xindex>
      %extents = arith.index_cast %shape : tensor<?xindex> to tensor<?xi32>
      %rank = tensor.rank %y : {ANY}
      %extent = tensor.dim %x, %dim : {ANY}
      return %y, %extents, %rank, %extent : {ANY}, tensor<?xi32>, index, index
    }}""")
    for shape, to in [((2, 3, 4), (6, 4)), ((1, 1), ()), ((0, 5), (2, 0, 1, 9))]:
        x = values(shape)
        y, extents, rank, extent = model(x, np.array(to, np.int32), np.int64(1))
        np.testing.assert_array_equal(y, x.reshape(to), strict=True)
        assert (tuple(extents), rank, extent) == (shape, len(to), shape[1])
    with pytest.raises(disc.Error, match="at most 8, but this one has 9"):
        model(values((1, 1)), np.ones(9, np.int32), np.int64(1))
    with pytest.raises(disc.Error, match="of rank 1 has no dimension 1"):
        model(values((1,)), np.ones(1, np.int32), np.int64(1))
    with pytest.raises(disc.Error, match="negative extent -2 in dimension -2"):
        model(values((2, 3)), np.array([-2, -3], np.int32), np.int64(1))
    with pytest.raises(disc.Error, match="reshape"):
        model(values((2, 3)), np.array([7], np.int32), np.int64(1))


def test_calls_and_loops(build, opt):
    source = f"""
    func.func private @square(%x: {ANY}) -> {ANY} {{
      %y = mhlo.multiply %x, %x : {ANY}
      return %y : {ANY}
    }}
    func.func @main(%x: {ANY}, %n: tensor<i32>) -> {ANY} {{
      %zero = mhlo.constant dense<0> : tensor<i32>
      %one = mhlo.constant dense<1> : tensor<i32>
      %r:2 = mhlo.while(%i = %zero, %y = %x) : tensor<i32>, {ANY}
      cond {{
        %more = mhlo.compare LT, %i, %n : (tensor<i32>, tensor<i32>) -> tensor<i1>
        mhlo.return %more : tensor<i1>
      }} do {{
        %next = mhlo.add %i, %one : tensor<i32>
        %z = func.call @square(%y) : ({ANY}) -> {ANY}
        mhlo.return %next, %z : tensor<i32>, {ANY}
      }}
      return %r#1 : {ANY}
    }}"""
    models = build(source), build(opt(source, "--mhlo-control-flow-to-scf"))
    for model, shape, n in itertools.product(models, RANKS_0_TO_5, [0, 2]):
        x = values(shape)
        np.testing.assert_allclose(model(x, np.int32(n)), x ** (2**n), rtol=1e-6, strict=True)


def test_a_branch_on_the_rank(build):
    model = build(f"""
    func.func @main(%x: {ANY}) -> {ANY} {{
      %rank = tensor.rank %x : {ANY}
      %two = arith.constant 2 : index
      %low = arith.cmpi slt, %rank, %two : index
      %r = scf.if %low -> {ANY} {{
        scf.yield %x : {ANY}
      }} else {{
        %reversed = tensor.generate %rank {{
        ^bb0(%i: index):
          %one = arith.constant 1 : index
          %last = arith.subi %rank, %one : index
          %dim = arith.subi %last, %i : index
          %extent = tensor.dim %x, %dim : {ANY}
          tensor.yield %extent : index
        }} : tensor<?xindex>
        %y = mhlo.dynamic_reshape %x, %reversed : ({ANY}, tensor<?xindex>) -> {ANY}
        scf.yield %y : {ANY}
      }}
      return %r : {ANY}
    }}""")
    for x in map(values, RANKS_0_TO_5):
        np.testing.assert_array_equal(model(x), x.reshape(x.shape[::-1]), strict=True)


def test_the_passes_in_turn(build, opt):
    passes = [
        "--mhlo-rank-specialization-cluster",
        "--mhlo-rank-specialization-to-scf=max-target-rank=3",
        "--chlo-legalize-to-hlo",
        "--mhlo-broadcast-propagation",
        "--mhlo-fusion",
    ]
    model = build(opt(TAN_OF_SUM, *passes))
    for left, right in [((), (3,)), ((2, 3), (2, 3)), ((2, 1, 4), (3, 1))]:
        check_tan_of_sum(model, left, right)


def test_max_target_rank(build, opt):
    passes = (
        "--mhlo-rank-specialization-cluster",
        "--mhlo-rank-specialization-to-scf=max-target-rank=2",
    )
    model = build(opt(TAN_OF_SUM, *passes))
    check_tan_of_sum(model, (2, 3, 4, 5), (4, 5))
    with pytest.raises(disc.Error, match="need a rank above 2"):
        model(values((2, 1, 2)), values((3, 1)))


def test_flattening_alone(same_after):
    source = f"""
    func.func @main(%a: {ANY}, %b: tensor<f32>) -> {ANY} {{
      %sum = chlo.broadcast_add %a, %b : ({ANY}, tensor<f32>) -> {ANY}
      %product = mhlo.multiply %sum, %a : {ANY}
      return %product : {ANY}
    }}"""
    calls = [(values(shape), values(())) for shape in [*RANKS_0_TO_5, (0, 2)]]
    same_after(source, ["--mhlo-transform-unranked-hlo"], calls)
