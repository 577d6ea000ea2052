"""The adapters of the frameworks, each imported only when it is used."""

import importlib
import sys
from types import ModuleType

ADAPTERS = ("jax", "tensorflow", "torch")
"""Each is the name of a framework, of its adapter in this package, and of its extra."""

_EXPORTED_CLASSES = {"jax": "Exported", "torch": "ExportedProgram"}


def import_adapter(name: str) -> ModuleType:
    try:
        importlib.import_module(name)
    except ModuleNotFoundError as error:
        if error.name != name:
            raise
        raise ModuleNotFoundError(
            f"disc.{name} needs {name}, which is not installed. It comes with DISC's extra "
            f"'{name}': run `pip install '.[{name}]'` in the checkout, or `pip install {name}`",
            name=name,
        ) from None
    return importlib.import_module(f"disc.{name}")


def find_adapter(source: object) -> ModuleType | None:
    """Gives the adapter of the framework that exported `source`, if one did."""
    for name, class_name in _EXPORTED_CLASSES.items():
        # A framework that is not imported has exported nothing.
        module = sys.modules.get(f"{name}.export")
        if module and isinstance(source, getattr(module, class_name)):
            return import_adapter(name)
    return None
