"""Calling a model on TensorFlow's own tensors."""

import numpy as np
import pytest
import tensorflow as tf
from numpy.testing import assert_array_equal

import disc


def identity(name):
    type = f"tensor<?x3x{name}>"
    return disc.compile(f"func.func @main(%a: {type}) -> {type} {{ return %a : {type} }}")


@pytest.mark.parametrize(
    ("name", "dtype"),
    [("i1", tf.bool), ("i32", tf.int32), ("bf16", tf.bfloat16), ("complex<f32>", tf.complex64)],
)
def test_types(name, dtype):
    model = identity(name)
    for rows in (0, 1, 5):
        array = np.arange(rows * 3).reshape(rows, 3).astype(dtype.as_numpy_dtype)
        result = model(tf.constant(array))
        assert isinstance(result, tf.Tensor)
        assert_array_equal(result.numpy(), array, strict=True)


def test_a_variable_is_read_at_each_call():
    model, variable = identity("f32"), tf.Variable(tf.ones((2, 3)))
    first = model(variable)
    variable.assign_add(first)
    assert_array_equal((model(variable) + first).numpy(), np.full((2, 3), 3))


def test_a_symbolic_tensor_is_refused():
    model = identity("f32")
    with pytest.raises(disc.Error, match="being traced by TensorFlow"):
        tf.function(lambda x: model(x), autograph=False)(tf.ones((2, 3)))
