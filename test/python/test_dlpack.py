"""Arrays that cross by DLPack, with NumPy as the producer and the consumer behind a plain type."""

import gc
import sys
import tracemalloc
import weakref

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from programs import ADD, DENSE, DTYPES, counting, dense_weights, identity

import disc

NUMPY_DTYPES = {name: dtype for name, dtype in DTYPES.items() if name != "bf16"}


class Producer:
    def __init__(self, array):
        self.array = array

    def __dlpack__(self, **options):
        return self.array.__dlpack__(**options)


class LegacyProducer(Producer):
    def __dlpack__(self, stream=None):
        return self.array.__dlpack__()


class Standard(Producer):
    """Follows the array API standard, and is its own namespace."""

    def __array_namespace__(self):
        return Standard

    @staticmethod
    def from_dlpack(other):
        return Standard(np.from_dlpack(other))


@pytest.fixture(scope="module")
def add(build):
    return build(ADD)


@pytest.mark.parametrize("rows", [0, 1, 7])
def test_results_have_the_first_kind_that_is_not_numpy(add, rows):
    a = counting(rows, 3)
    assert_array_equal(add(a, Standard(a)).array, 2 * a, strict=True)
    assert_array_equal(add(Standard(a), Producer(a)).array, 2 * a, strict=True)
    assert isinstance(add.call_on_device(Standard(a), a), disc.Tensor)


@pytest.mark.parametrize("kind", [Producer, LegacyProducer])
def test_a_kind_that_consumes_nothing_gets_numpy(add, kind):
    a = counting(2, 3)
    assert_array_equal(add(kind(a), Standard(a)), 2 * a, strict=True)


def test_every_type(build):
    model = build(identity(*(f"?x{name}" for name in NUMPY_DTYPES)))
    arrays = [counting(5, dtype=dtype) for dtype in NUMPY_DTYPES.values()]
    for result, array in zip(model(*map(Standard, arrays)), arrays, strict=True):
        assert_array_equal(result.array, array, strict=True)


@pytest.mark.parametrize(
    "rearrange",
    [
        np.asfortranarray,
        lambda a: a[::-2, ::-1],
        lambda a: a[1:2],
        lambda a: np.broadcast_to(a[0], a.shape),
        lambda a: np.frombuffer(a.tobytes(), a.dtype).reshape(a.shape),
    ],
    ids=["fortran", "reversed", "offset", "broadcast", "read-only"],
)
def test_any_layout(add, rearrange):
    a = rearrange(counting(6, 3))
    assert_array_equal(add(Standard(a), Producer(a)).array, 2 * a)


def test_nothing_is_copied(add):
    a = Standard(counting(100_000, 3))
    tracemalloc.start()
    add(a, a)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < a.array.nbytes / 100


def test_weights_are_let_go(build):
    weights, x = dense_weights(), counting(2, 5)
    expected, held = x @ weights["w"], weakref.ref(weights["w"])
    model = build(DENSE, weights={name: Producer(w) for name, w in weights.items()})
    del weights
    assert held() is None
    assert_array_equal(model(x)[0], expected)


def test_inputs_are_let_go(add):
    a = counting(2, 3)
    before = sys.getrefcount(a)
    add(Standard(a), LegacyProducer(a))
    with pytest.raises(disc.Error, match="input 1 has type f64, but the model takes f32"):
        add(Standard(a), Producer(np.zeros((2, 3))))
    gc.collect()
    assert sys.getrefcount(a) == before


def test_a_producer_that_refuses(add):
    a = counting(2, 3)
    with pytest.raises(disc.Error, match=r"input 1 cannot be read: .*byte order"):
        add(a, Producer(a.astype(">f4")))


@pytest.mark.usefixtures("needs_cpu")
def test_a_tensor_is_shared_and_outlived():
    tensor = disc.upload(counting(4, 3), "cpu")
    first, second = np.from_dlpack(tensor), np.from_dlpack(LegacyProducer(tensor))
    tensor.__dlpack__()
    del tensor
    gc.collect()
    disc.upload(np.zeros((4, 3), np.float32), "cpu")
    assert np.shares_memory(first, second)
    assert_array_equal(first, counting(4, 3), strict=True)


def test_what_a_tensor_cannot_export(device):
    tensor = disc.upload(counting(3), device)
    if device != "cpu":
        with pytest.raises(BufferError, match=f"cannot share memory on {tensor.device}"):
            np.from_dlpack(tensor)
        return
    for options in ({"copy": True}, {"dl_device": (2, 0)}):
        with pytest.raises(BufferError, match="only where it is"):
            tensor.__dlpack__(**options)
