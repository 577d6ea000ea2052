"""Calling a model on PyTorch's and JAX's own arrays."""

import functools
import gc

import jax
import jax.numpy as jnp
import numpy as np
import pytest
import torch
from numpy.testing import assert_array_equal

import disc

# MLIR's name for each type, and the one that the frameworks share.
TYPES = {
    "i1": "bool",
    "i8": "int8",
    "ui8": "uint8",
    "i32": "int32",
    "i64": "int64",
    "bf16": "bfloat16",
    "f16": "float16",
    "f32": "float32",
    "f64": "float64",
    "f8E4M3FN": "float8_e4m3fn",
    "f8E5M2": "float8_e5m2",
    "complex<f32>": "complex64",
}

ADD = """
func.func @main(%a: tensor<?x?xf32>, %b: tensor<?x?xf32>) -> tensor<?x?xf32> {
  %sum = stablehlo.add %a, %b : tensor<?x?xf32>
  return %sum : tensor<?x?xf32>
}
"""


@functools.cache
def identity(*types, weight=None):
    tensors = ", ".join(f"tensor<{each}>" for each in types)
    arguments = ", ".join(f"%a{i}: tensor<{each}>" for i, each in enumerate(types))
    results = ", ".join(f"%a{i}" for i in range(len(types)))
    text = f"func.func @main({arguments}) -> ({tensors}) {{ return {results} : {tensors} }}"
    return disc.compile(text, weights=None if weight is None else [weight])


@pytest.fixture(scope="module")
def add():
    return disc.compile(ADD)


def counting(rows, columns):
    return torch.arange(float(rows * columns)).reshape(rows, columns)


def test_torch_types():
    arrays = [torch.arange(5).to(getattr(torch, name)) for name in TYPES.values()]
    results = identity(*(f"?x{name}" for name in TYPES))(*arrays)
    for result, array in zip(results, arrays, strict=True):
        assert (result.dtype, result.tolist()) == (array.dtype, array.tolist())


def test_jax_types():
    types = {**TYPES, "i4": "int4"}
    with jax.enable_x64():
        arrays = [jax.device_put(np.arange(5).astype(name)) for name in types.values()]
        results = identity(*(f"?x{name}" for name in types))(*arrays)
    for result, array in zip(results, arrays, strict=True):
        assert isinstance(result, jax.Array)
        assert (result.dtype, result.tolist()) == (array.dtype, array.tolist())


def test_jax_narrows_as_it_does_everywhere():
    scalar, wide = identity("f32", "?xi64")(jnp.float32(2), np.arange(3))
    assert (scalar.shape, float(scalar)) == ((), 2)
    assert (wide.dtype, (wide + 1).tolist()) == (jnp.int32, [1, 2, 3])


@pytest.mark.parametrize(
    "rearrange",
    [
        lambda a: a,
        lambda a: a.T,
        lambda a: a[1:],
        lambda a: a[:0],
        lambda a: a[::2, 1:],
        lambda a: a[0].expand(5, 3),
        lambda a: torch.complex(a, a + 1)[:1, :1].conj().imag,
        torch.nn.Parameter,
    ],
    ids=["dense", "transposed", "offset", "empty", "strided", "expanded", "negated", "parameter"],
)
def test_torch_layouts(add, rearrange):
    a = rearrange(counting(4, 3))
    result = add(a, a)
    assert type(result) is torch.Tensor
    assert torch.equal(result, a + a)


def test_torch_conjugate():
    z = torch.tensor([1 + 2j]).conj()
    assert identity("?xcomplex<f32>")(z).tolist() == [1 - 2j]


@pytest.mark.parametrize("rows", [0, 1, 100])
def test_kinds_mix(add, rows):
    a = counting(rows, 3)
    result = add(jnp.asarray(a.numpy()), a)
    assert isinstance(result, jax.Array)
    assert torch.equal(add(a.numpy(), add(a, result)), 4 * a)
    assert_array_equal(jax.jit(lambda x: x + 1, donate_argnums=0)(result), 2 * a.numpy() + 1)


def test_a_result_belongs_to_the_caller():
    model, a = disc.compile(ADD), counting(4, 3)
    first, second = model(a, a), model(jnp.asarray(a.numpy()), a)
    model(a, -a)
    del model
    gc.collect()
    assert torch.equal(first.add_(1), 2 * a + 1)
    assert_array_equal(second, 2 * a.numpy())


def test_a_tensor_is_shared(add):
    tensor = add.call_on_device(counting(4, 3), counting(4, 3))
    address = np.from_dlpack(tensor).ctypes.data
    assert torch.from_dlpack(tensor).data_ptr() == address
    assert jnp.from_dlpack(tensor).unsafe_buffer_pointer() == address


def test_weights():
    weight = torch.nn.Parameter(counting(3, 2).bfloat16().T)
    result, _ = identity("2x3xbf16", "f32", weight=weight)(torch.tensor(1.0))
    assert torch.equal(result, weight)


def deleted():
    array = jnp.ones((4, 3))
    array.delete()
    return array


def fake():
    with torch._subclasses.FakeTensorMode():
        return torch.ones(4, 3)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: counting(4, 3).double(), "has type f64, but the model takes f32"),
        (lambda: jnp.ones((4, 3), jnp.int32), "has type i32, but the model takes f32"),
        (lambda: counting(4, 3).to(torch.float8_e5m2fnuz), "has a type that no model takes"),
        (lambda: counting(4, 3).to_sparse(), "cannot be read"),
        (lambda: counting(4, 3).to("meta"), "cannot be read: .*meta"),
        (fake, "cannot be read: a FakeTensor has no memory"),
        (deleted, "cannot be read: .*deleted"),
    ],
)
def test_wrong_input(add, make, message):
    with pytest.raises(disc.Error, match=f"input 1 {message}"):
        add(counting(4, 3), make())


def test_a_tracer_is_refused(add):
    with pytest.raises(disc.Error, match="input 0 cannot be read: it is being traced by JAX"):
        jax.jit(lambda x: add(x, x))(jnp.ones((4, 3)))
