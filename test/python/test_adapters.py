"""What the package does about frameworks when it is not asked to use one."""

import subprocess
import sys

import pytest

import disc


def test_import_loads_no_framework():
    code = "import disc, sys; print(*{'jax', 'tensorflow', 'torch'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "\n"


@pytest.mark.parametrize(
    ("name", "extra"),
    [("jax", "jax"), ("tensorflow", "tensorflow"), ("torch", "torch"), ("explain", "torch")],
)
def test_missing_framework_names_its_extra(monkeypatch, name, extra):
    monkeypatch.setitem(sys.modules, extra, None)
    with pytest.raises(ModuleNotFoundError, match=f"DISC's extra '{extra}'"):
        getattr(disc, name)


def test_other_names_are_missing_attributes():
    assert not hasattr(disc, "keras")
