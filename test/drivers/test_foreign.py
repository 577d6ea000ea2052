"""Another library's arrays and streams, on the double of a vendor's library.

The double runs copies, and only when they are waited for. So a model that returns its input shows
whether a call came after the work that fills that input.
"""

import ctypes
import gc
from ctypes import byref, c_int32, c_int64, c_size_t, c_uint8, c_uint16, c_uint64, c_void_p

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import disc

SAME = "func.func @main(%a: tensor<?x?xf32>) -> tensor<?x?xf32> { return %a : tensor<?x?xf32> }"
NEGATE = SAME.replace("return %a", "%b = stablehlo.negate %a : tensor<?x?xf32>\nreturn %b")
GPU = 1
VALUES = np.arange(24, dtype=np.float32)

make_capsule = ctypes.PYFUNCTYPE(ctypes.py_object, c_void_p, ctypes.c_char_p, c_void_p)(
    ("PyCapsule_New", ctypes.pythonapi)
)
open_capsule = ctypes.PYFUNCTYPE(c_void_p, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


class Managed(ctypes.Structure):
    """DLPack's DLManagedTensorVersioned."""

    _fields_ = [
        ("version", c_int32 * 2),
        ("context_deleter_flags", c_void_p * 3),
        ("data", c_uint64),
        ("device", c_int32 * 2),
        ("rank", c_int32),
        ("code_bits", c_uint8 * 2),
        ("lanes", c_uint16),
        ("shape", ctypes.POINTER(c_int64)),
        ("strides", ctypes.POINTER(c_int64)),
        ("byte_offset", c_uint64),
    ]


class Framework:
    """Has a stream and memory on a GPU, and arrays that cross by DLPack's table of C functions."""

    def __init__(self, driver, path):
        self.is_cuda, self.library = driver == "cuda", ctypes.CDLL(path)
        self.device = (2 if self.is_cuda else 10, GPU)
        self.stream, self.memory, context = c_void_p(), c_void_p(), c_void_p()
        self.call("cuInit", "hipInit", 0)
        if self.is_cuda:
            self.library.cuDevicePrimaryCtxRetain(byref(context), GPU)
        self.call("cuCtxSetCurrent", "hipSetDevice", context if self.is_cuda else GPU)
        self.call("cuStreamCreate", "hipStreamCreateWithFlags", byref(self.stream), 1)
        self.call("cuMemAlloc_v2", "hipMalloc", byref(self.memory), c_size_t(VALUES.nbytes))
        self.results = []
        self.array_type = self._make_array_type()

    def call(self, cuda, hip, *arguments):
        assert getattr(self.library, cuda if self.is_cuda else hip)(*arguments) == 0

    def close(self):
        self.call("cuStreamSynchronize", "hipStreamSynchronize", self.stream)
        self.release_results()
        self.call("cuMemFree_v2", "hipFree", self.memory)
        self.call("cuStreamDestroy_v2", "hipStreamDestroy", self.stream)
        self.call("cuCtxSetCurrent", "hipSetDevice", None)
        if self.is_cuda:
            self.library.cuDevicePrimaryCtxRelease_v2(GPU)

    def _make_array_type(self):
        out = ctypes.POINTER(c_void_p)

        @ctypes.PYFUNCTYPE(c_int32, ctypes.py_object, out)
        def from_python(array, result):
            result[0] = ctypes.addressof(array.managed)
            return 0

        @ctypes.PYFUNCTYPE(c_int32, c_void_p, ctypes.POINTER(ctypes.py_object))
        def to_python(address, result):
            self.results.append(Managed.from_address(address))
            ctypes.pythonapi.Py_IncRef(ctypes.py_object(self.results[-1]))
            ctypes.cast(result, out)[0] = id(self.results[-1])
            return 0

        @ctypes.PYFUNCTYPE(c_int32, c_int32, c_int32, out)
        def get_stream(_kind, _ordinal, result):
            result[0] = self.stream
            return 0

        self.functions = [None, None, from_python, to_python, None, get_stream]
        self.table = (c_void_p * 7)(1, *(ctypes.cast(each, c_void_p) for each in self.functions))

        class Array:
            __dlpack_c_exchange_api__ = make_capsule(self.table, b"dlpack_exchange_api", None)

            def __dlpack__(self, **_):
                return make_capsule(byref(self.managed), b"dltensor_versioned", None)

        return Array

    def fill(self, values):
        """Only queues the copy."""
        source, size = c_void_p(values.ctypes.data), c_size_t(values.nbytes)
        self.call(
            "cuMemcpyHtoDAsync_v2", "hipMemcpyHtoDAsync", self.memory, source, size, self.stream
        )

    def view(self, part):
        """Gives the array that is to the memory what `part` is to VALUES."""
        array = self.array_type()
        array.managed = Managed(
            version=(1, 3),
            data=self.memory.value,
            device=self.device,
            rank=2,
            code_bits=(2, 32),
            lanes=1,
            shape=(c_int64 * 2)(*part.shape),
            strides=(c_int64 * 2)(*(stride // 4 for stride in part.strides)),
            byte_offset=part.ctypes.data - VALUES.ctypes.data,
        )
        return array

    def start_reading(self, result):
        assert tuple(result.device) == self.device
        values = np.zeros(result.shape[:2], np.float32)
        arguments = c_void_p(values.ctypes.data), c_void_p(result.data), c_size_t(values.nbytes)
        self.call("cuMemcpyDtoHAsync_v2", "hipMemcpyDtoHAsync", *arguments, self.stream)
        return values

    def read(self, result):
        values = self.start_reading(result)
        self.call("cuStreamSynchronize", "hipStreamSynchronize", self.stream)
        return values

    def release_results(self):
        while self.results:
            result = self.results.pop()
            ctypes.CFUNCTYPE(None, c_void_p)(result.context_deleter_flags[1])(byref(result))


@pytest.fixture
def framework(request, driver, double):
    framework = Framework(driver, request.config.getoption("double"))
    yield framework
    framework.close()


@pytest.fixture
def build(driver):
    return lambda text, gpu=GPU, **more: disc.compile(
        text, driver, device=f"{driver}:{gpu}", **more
    )


@pytest.mark.parametrize(
    "part",
    [VALUES.reshape(4, 6), VALUES[1:7].reshape(2, 3), VALUES.reshape(4, 6)[::-1, 1::2].T],
    ids=["dense", "misaligned", "strided"],
)
def test_a_call_follows_the_callers_stream(framework, build, part):
    model = build(SAME)
    framework.fill(VALUES)
    assert_array_equal(framework.read(model(framework.view(part))), part)


@pytest.mark.parametrize("part", [VALUES[4:7], VALUES[1:], VALUES[:0]], ids=len)
def test_kernels_get_aligned_memory_and_one_wait(framework, build, double, part):
    model, array = build(NEGATE), framework.view(part.reshape(1, len(part)))
    waits, launches = double.count_waits(), double.count_launches()
    assert model(array).shape[:2] == [1, len(part)]
    assert double.count_waits() == waits + 1
    assert (double.count_launches() > launches) == (len(part) > 0)


def test_a_result_is_not_reused_while_a_stream_reads_it(framework, build):
    model, array = build(SAME), framework.view(VALUES.reshape(4, 6))
    framework.fill(VALUES)
    values = framework.start_reading(model(array))
    framework.release_results()
    # These follow no stream, and are enough to bring the memory back into use.
    zeros = np.zeros((4, 6), np.float32)
    capsules = (model.call_on_device(zeros).__dlpack__(max_version=(1, 0)) for _ in range(1100))
    addresses = [
        Managed.from_address(open_capsule(c, b"dltensor_versioned")).data for c in capsules
    ]
    assert len(set(addresses)) < len(addresses)
    assert_array_equal(values, VALUES.reshape(4, 6))


def test_a_result_outlives_its_model(framework, build):
    framework.fill(VALUES)
    values = framework.start_reading(build(SAME)(framework.view(VALUES.reshape(4, 6))))
    gc.collect()
    framework.release_results()
    assert_array_equal(values, VALUES.reshape(4, 6))


def test_a_weight_is_read_after_queued_work(framework, build):
    framework.fill(VALUES)
    model = build(SAME.replace("?x?", "4x6"), weights=[framework.view(VALUES.reshape(4, 6))])
    assert_array_equal(model(), VALUES.reshape(4, 6))


def test_another_gpu_is_refused(framework, build, driver):
    message = f"input 0 has its data on {driver}:1, but the model runs on {driver}:0"
    with pytest.raises(disc.Error, match=message):
        build(SAME, gpu=0)(framework.view(VALUES.reshape(4, 6)))
