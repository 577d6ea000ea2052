"""Compile a TensorFlow function or a Keras model once, and call it at any shape.

>>> f = disc.tensorflow.compile(function, [tf.TensorSpec([None, 784])])
>>> y = f(x)
"""

from disc.tensorflow._function import Compiled, compile

__all__ = ["Compiled", "compile"]
