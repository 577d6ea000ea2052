"""For tests that write their programs as text."""

import numpy as np

PRELUDE = """
!i = tensor<i32>
!b = tensor<i1>
!f = tensor<f32>
!s = tensor<1xi32>
!v = tensor<?xf32>
!m = tensor<?x?xf32>
"""


def counted(limit, state, body):
    """A loop whose results are %r#1 and on. `body` has %i, and returns %next and the state."""
    names, types = (", ".join(column) for column in zip(*state, strict=True))
    return f"""
      %zero = stablehlo.constant dense<0> : !i
      %one = stablehlo.constant dense<1> : !i
      %r:{len(state) + 1} = stablehlo.while(%i = %zero, {names}) : !i, {types}
      cond {{
        %more = stablehlo.compare LT, %i, {limit} : (!i, !i) -> !b
        stablehlo.return %more : !b
      }} do {{
        %next = stablehlo.add %i, %one : !i
        {body} : !i, {types}
      }}"""


def ramp(*shape):
    return (np.arange(np.prod(shape)) % 7 - 2).astype(np.float32).reshape(shape)


def i32(value):
    return np.array(value, np.int32)


def check(actual, *expected):
    for result, reference in zip(actual if len(expected) > 1 else [actual], expected, strict=True):
        np.testing.assert_array_equal(result, reference, strict=True)
