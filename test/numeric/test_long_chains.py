"""Chains whose code doubles with each step, unless fusion stores a value now and then."""

from .hlo import Input, reshape
from .ops import pad, transpose
from .text import check, ramp


def test_stencil_steps(build):
    x = Input("100", "i32")
    for _ in range(20):
        x = pad(x * 2, 0, [1], [-1]) + pad(x * 3, 0, [-1], [1])
    build({"result": x}).check([{}])


def test_shuffles(build):
    x = Input("6 10")
    for _ in range(20):
        x = reshape(transpose(x, [1, 0]), [6, 10])
    build({"result": x}).check([{}])


def test_broadcasts_chained_through_reshapes(compile_main):
    """Each chooses its extents from the choices before it."""
    steps = 8
    body = "".join(
        f"""%sum{i} = chlo.broadcast_add %r{i}, %x{i} : (!m, !m) -> !m
            %turned{i} = stablehlo.transpose %sum{i}, dims = [1, 0] : (!m) -> !m
            %rows{i} = stablehlo.get_dimension_size %turned{i}, dim = 0 : (!m) -> !i
            %columns{i} = stablehlo.get_dimension_size %turned{i}, dim = 1 : (!m) -> !i
            %a{i} = stablehlo.reshape %rows{i} : (!i) -> !s
            %b{i} = stablehlo.reshape %columns{i} : (!i) -> !s
            %shape{i} = stablehlo.concatenate %a{i}, %b{i}, dim = 0 : (!s, !s) -> tensor<2xi32>
            %r{i + 1} = stablehlo.dynamic_reshape %sum{i}, %shape{i} : (!m, tensor<2xi32>) -> !m
        """
        for i in range(steps)
    )
    arguments = "".join(f", %x{i}: !m" for i in range(steps))
    model = compile_main(f"(%r0: !m{arguments}) -> !m", f"{body} return %r{steps} : !m")
    for rows, columns in [(3, 5), (0, 2)]:
        addends = [ramp(1, 1), ramp(1, rows), ramp(1, columns), ramp(columns, rows)] * (steps // 4)
        expected = ramp(rows, 1)
        for x in addends:
            expected = (expected + x).reshape((expected + x).T.shape)
        check(model(ramp(rows, 1), *addends), expected)
