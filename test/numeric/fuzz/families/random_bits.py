"""rng_bit_generator, whose state may come from the program and go on in it."""

from ... import hlo
from ...arithmetic import WHOLES, apply, width
from ...test_random_bits import philox_bits, threefry_bits
from ..exact import require

ALGORITHMS = {"THREE_FRY": threefry_bits, "PHILOX": philox_bits, "DEFAULT": philox_bits}


def random_bits(g, x):
    name, element = g.choice(ALGORITHMS), g.element(WHOLES)
    require(name == "THREE_FRY" or g.volume(x.shape) <= 5000)  # The other reference is slow.
    shape = [2 if name == "THREE_FRY" else g.number(2, 3)]
    state = hlo.reshape(g.operand(shape, "ui64"), shape)  # Its length has to be static.

    def meaning(state, shape=x.shape):
        return ALGORITHMS[name](state, tuple(map(int, shape)), width(element))

    attributes = f"rng_algorithm = #stablehlo<rng_algorithm {name}>"
    types = [(state.shape, "ui64"), (x.shape, element)]
    if all(isinstance(n, int) for n in x.shape):
        following, bits = hlo.op_with_results(
            "rng_bit_generator", meaning, [state], types, attributes
        )
    else:
        operands = [state, hlo.shape_tensor(x.shape)]
        following, bits = hlo.custom_call(
            "stablehlo.dynamic_rng_bit_generator", meaning, operands, types, attributes
        )
    return [
        *[following] * g.chance(0.5),
        g.choice([bits, apply("xor", bits, g.convert(x, element))]),
    ]


STEPS = {random_bits: 1.5}
