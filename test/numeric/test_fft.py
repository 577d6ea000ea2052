import numpy as np
import pytest

import disc

from .hlo import Input
from .linalg import complex_type, fft, near, noise
from .program import grid


@pytest.mark.parametrize("real", ["f32", "f64"])
def test_every_kind_in_one_to_three_dimensions(build, real):
    element = complex_type(real)
    x, z = Input("b 3 6 7", real, noise(real)), Input("b 3 6 4", element, noise(element))
    results = {}
    for count in (1, 2, 3):
        results[f"FFT {count}"] = fft(z, "FFT", [3, 6, 4][-count:])
        results[f"IFFT {count}"] = fft(z, "IFFT", [3, 6, 4][-count:])
        results[f"RFFT {count}"] = fft(x, "RFFT", [3, 6, 7][-count:])
        for last in (6, 7):
            results[f"IRFFT {count} {last}"] = fft(z, "IRFFT", [3, 6, last][-count:])
    build(results).check(grid(b=[0, 1, 5, 700]), near(real))


def test_a_complex_transform_has_the_length_of_its_operand(build):
    """The primes would take far too long in quadratic time."""
    z = Input("b n", "complex<f32>", noise("complex<f32>"))
    forward = fft(z, "FFT", [1])
    program = build({"forward": forward, "back": fft(forward, "IFFT", [1])})
    program.check(grid(b=[1, 2], n=[1, 2, 97, 1000, 1 << 17, 200_003]), near("f32"))


def test_lengths_of_zero_and_one(build):
    empty, one = Input("b 0"), Input("b 1")
    results = {"empty": fft(empty, "RFFT", [0]), "one": fft(one, "RFFT", [1])}
    results["empty back"] = fft(results["empty"], "IRFFT", [0])
    results["one back"] = fft(results["one"], "IRFFT", [1])
    build(results).check(grid(b=[0, 3]))


def test_a_wrong_length_and_a_nan(build):
    x = Input("b n")
    program = build({"spectrum": fft(x, "RFFT", [8])})
    with pytest.raises(disc.Error, match=r"fft needs .* ends in fft_length, but got 9 and 8"):
        program.run({x: np.ones((2, 9), np.float32)})
    spectrum = program.run({x: np.float32([[np.nan, *[0] * 7], [1] * 8])})["spectrum"]
    assert np.isnan(spectrum[0]).all()
    assert spectrum[1].tolist() == [8, 0, 0, 0, 0]
