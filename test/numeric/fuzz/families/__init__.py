"""Each family has steps with their weights. A step makes new tensors of a graph and a tensor."""

from . import (
    contraction,
    control_flow,
    convolution,
    elementwise,
    indexing,
    linear_algebra,
    movement,
    random_bits,
    reduction,
    sorting,
    windows,
)

_MODULES = [
    *(elementwise, movement, indexing, reduction, contraction, control_flow),
    *(convolution, windows, sorting, linear_algebra, random_bits),
]
FAMILIES = {module.__name__.rpartition(".")[2]: module.STEPS for module in _MODULES}
