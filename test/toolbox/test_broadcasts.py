"""Explicit broadcasts, and their propagation."""

import numpy as np
import pytest

import disc

LEGALIZE = "--chlo-legalize-to-hlo"
PROPAGATE = "--mhlo-broadcast-propagation"

TYPES = """
!v = tensor<?xf32>
!m = tensor<?x?xf32>
!t = tensor<?x?x?xf32>
"""

CHAIN = (
    TYPES
    + """
func.func @main(%a: !m, %b: !v, %c: !v, %d: !m) -> (!m, !m) {
  %two = "chlo.constant_like"(%b) <{value = 2.0 : f32}> : (!v) -> !v
  %twice = mhlo.multiply %b, %two : !v
  %sum = chlo.broadcast_add %a, %twice : (!m, !v) -> !m
  %less = chlo.broadcast_compare %sum, %c {broadcast_dimensions = array<i64: 0>,
      comparison_direction = #chlo<comparison_direction LT>} : (!m, !v) -> tensor<?x?xi1>
  %minus = mhlo.negate %sum : !m
  %chosen = chlo.broadcast_select %less, %minus, %d : (tensor<?x?xi1>, !m, !m) -> !m
  %again = chlo.broadcast_subtract %chosen, %sum : (!m, !m) -> !m
  %turned = mhlo.transpose %again, dims = [1, 0] : (!m) -> !m
  %last = chlo.broadcast_maximum %turned, %c : (!m, !v) -> !m
  return %again, %last : !m, !m
}"""
)

BY_HAND = (
    TYPES
    + """
func.func @main(%x: !v, %y: !v, %middle: tensor<2xi32>, %last: tensor<3xi32>) -> !t {
  %sum = mhlo.add %x, %y : !v
  %0 = mhlo.dynamic_broadcast_in_dim %sum, %middle, dims = [1]
      : (!v, tensor<2xi32>) -> tensor<2x?xf32>
  %1 = mhlo.negate %0 : tensor<2x?xf32>
  %2 = mhlo.dynamic_broadcast_in_dim %1, %last, dims = [2, 0]
      : (tensor<2x?xf32>, tensor<3xi32>) -> !t
  return %2 : !t
}"""
)


def numbers(*shapes):
    random = np.random.default_rng(0)
    return [random.integers(-9, 9, shape).astype(np.float32) for shape in shapes]


def by_hand(x, y, middle, last):
    return [*numbers(x, y), np.array(middle, np.int32), np.array(last, np.int32)]


def test_chain(build, opt, same_after):
    calls = [
        numbers((3, 5), 5, 3, (3, 5)),
        numbers((1, 1), 5, 3, (1, 1)),
        numbers((3, 1), 1, 1, (1, 5)),
        numbers((1, 1), 1, 1, (1, 1)),
        numbers((0, 1), 5, 1, (1, 5)),
        numbers((1, 0), 1, 3, (3, 1)),
    ]
    for a, b, c, d in calls:
        total = a + 2 * b
        again = np.where(total < c[:, None], -total, d) - total
        first, last = build(CHAIN)(a, b, c, d)
        np.testing.assert_array_equal(first, again, strict=True)
        np.testing.assert_array_equal(last, np.maximum(again.T, c), strict=True)
    explicit = opt(CHAIN, LEGALIZE)
    propagated = same_after(explicit, [PROPAGATE], calls)
    for source in CHAIN, explicit, propagated:
        with pytest.raises(disc.Error, match=r"\b7\b.*\b5\b|\b5\b.*\b7\b"):
            build(source)(*numbers((3, 7), 5, 3, (1, 1)))


def test_broadcast_of_a_broadcast(build, same_after):
    calls = [
        by_hand(3, 3, [2, 3], [3, 4, 2]),
        by_hand(1, 1, [2, 1], [5, 1, 2]),
        by_hand(1, 1, [2, 0], [0, 3, 2]),
    ]
    propagated = same_after(BY_HAND, [PROPAGATE], calls)
    assert propagated.count("dynamic_broadcast_in_dim") == 2
    # In each, the inputs alone could be broadcast to the last shape.
    for call in [
        by_hand(1, 3, [2, 3], [3, 4, 2]),
        by_hand(3, 3, [2, 1], [3, 4, 2]),
        by_hand(1, 1, [2, 3], [5, 4, 2]),
        by_hand(3, 3, [1, 3], [3, 4, 2]),
        by_hand(3, 3, [2, 3], [3, 4, 6]),
    ]:
        for source in BY_HAND, propagated:
            with pytest.raises(disc.Error):
                build(source)(*call)


def test_a_constraint_with_no_broadcast_shows_the_values(build):
    model = build(
        TYPES
        + """
func.func @main(%x: !v, %y: !m) -> !v {
  %a = shape.shape_of %x : !v -> tensor<1xindex>
  %b = shape.shape_of %y : !m -> tensor<2xindex>
  %witness = shape.cstr_broadcastable %a, %b : tensor<1xindex>, tensor<2xindex>
  %r = shape.assuming %witness -> !v {
    %minus = mhlo.negate %x : !v
    shape.assuming_yield %minus : !v
  }
  return %r : !v
}"""
    )
    for x, y in numbers(5, (2, 5)), numbers(1, (2, 0)), numbers(0, (2, 1)):
        np.testing.assert_array_equal(model(x, y), -x)
    with pytest.raises(disc.Error, match=r"\b7\b.*\b5\b|\b5\b.*\b7\b"):
        model(*numbers(5, (2, 7)))


def test_growth_is_linear(opt):
    """Each step reads the one before it twice, in two different orders."""

    def count_ops(steps):
        body = "".join(
            f"""%p{i} = mhlo.dynamic_broadcast_in_dim %x{i}, %s, dims = [1, 2, 3, 4, 0]
                    : (!x, !s) -> !x
                %q{i} = mhlo.dynamic_broadcast_in_dim %x{i}, %s, dims = [1, 0, 2, 3, 4]
                    : (!x, !s) -> !x
                %x{i + 1} = mhlo.add %p{i}, %q{i} : !x
            """
            for i in range(steps)
        )
        source = f"""!x = tensor<?x?x?x?x?xf32>
            !s = tensor<5xindex>
            func.func @f(%x0: !x, %s: !s) -> !x {{ {body} return %x{steps} : !x }}"""
        return opt(source, PROPAGATE).count("mhlo.")

    assert count_ops(40) <= 4 * 3 * 40


def test_chain_over_many_inputs(build):
    """The two ends have one shape, by different ways."""
    count = 12
    body = "".join(
        f"""%up{i} = chlo.broadcast_add %{f"up{i - 1}" if i > 1 else "x0"}, %x{i} : (!v, !v) -> !v
            %down{i} = chlo.broadcast_add %{f"down{i - 1}" if i > 1 else f"x{count}"}, %x{count - i}
                : (!v, !v) -> !v
        """
        for i in range(1, count + 1)
    )
    arguments = ", ".join(f"%x{i}: !v" for i in range(count + 1))
    model = build(
        f"""{TYPES} func.func @main({arguments}) -> !v {{ {body}
            %r = chlo.broadcast_multiply %up{count}, %down{count} : (!v, !v) -> !v
            return %r : !v }}"""
    )
    for length in 0, 1, 5:
        inputs = numbers(*(length if i % 5 == 3 else 1 for i in range(count + 1)))
        np.testing.assert_array_equal(model(*inputs), sum(inputs) ** 2, strict=True)
    with pytest.raises(disc.Error, match=r"\b7\b.*\b5\b|\b5\b.*\b7\b"):
        model(*numbers(5, *[1] * (count - 1), 7))
