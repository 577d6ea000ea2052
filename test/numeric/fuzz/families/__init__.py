"""Each family has steps with their weights. A step makes new tensors of a graph and a tensor."""

from importlib import import_module

_NAMES = "elementwise movement indexing reduction contraction control_flow"
_NAMES += " convolution windows sorting linear_algebra random_bits"
FAMILIES = {name: import_module(f".{name}", __name__).STEPS for name in _NAMES.split()}
