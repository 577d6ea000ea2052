"""References for the math functions, by the names of their ops."""

import numpy as np

from . import special
from .arithmetic import from_parts

UNARY = {
    "exponential": np.exp,
    "exponential_minus_one": np.expm1,
    "log": np.log,
    "log_plus_one": np.log1p,
    "logistic": lambda x: 1 / (1 + np.exp(-x)),
    "tanh": np.tanh,
    "sqrt": np.sqrt,
    "rsqrt": lambda x: 1 / np.sqrt(x),
    "cbrt": np.cbrt,
    "sine": np.sin,
    "cosine": np.cos,
    "tan": np.tan,
    "chlo.asin": np.arcsin,
    "chlo.acos": np.arccos,
    "chlo.atan": np.arctan,
    "chlo.sinh": np.sinh,
    "chlo.cosh": np.cosh,
    "chlo.asinh": np.arcsinh,
    "chlo.acosh": np.arccosh,
    "chlo.atanh": np.arctanh,
    "chlo.erf": special.erf,
    "chlo.erfc": special.erfc,
    "chlo.erf_inv": special.erf_inv,
    "chlo.bessel_i1e": special.bessel_i1e,
    "chlo.lgamma": special.lgamma,
    "chlo.digamma": special.digamma,
}
BINARY = {
    "power": np.power,
    "atan2": np.arctan2,
    "chlo.zeta": special.zeta,
    "chlo.polygamma": special.polygamma,
}


def _complex_log1p(z):
    """NumPy's is only log(1 + z)."""
    small = from_parts(
        np.log1p(z.real * (2 + z.real) + z.imag**2) / 2, np.arctan2(z.imag, 1 + z.real)
    )
    return np.where(abs(z) < 0.5, small, np.log(from_parts(1 + z.real, z.imag)))


_REAL_ONLY = [name for name, f in UNARY.items() if f.__module__ == special.__name__]
COMPLEX_FUNCTIONS = {
    name: function for name, function in UNARY.items() if name not in _REAL_ONLY
} | {
    "abs": np.abs,
    "sign": lambda z: np.where(z == 0, z, z / abs(z)),
    "cbrt": lambda z: np.cbrt(abs(z)) * np.exp(1j * np.angle(z) / 3),
    "log_plus_one": _complex_log1p,
}
