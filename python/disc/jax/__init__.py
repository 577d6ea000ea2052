"""Compile a JAX function once, and call it at any shape.

>>> f = disc.jax.jit(fn, shapes=("b, s", "b, s"))
>>> y = f(tokens, mask)
"""

from disc.jax._exported import Compiled, compile_exported
from disc.jax._jit import Jitted, jit

__all__ = ["Compiled", "Jitted", "compile_exported", "jit"]
