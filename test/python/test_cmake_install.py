"""`cmake --install`, whose tree may be moved."""

import re
import subprocess
from pathlib import Path

import programs
import pytest

import disc

BUILD = Path(disc.__file__).parents[2]


@pytest.mark.usefixtures("needs_cpu")
def test_moved_tree_stands_alone(tmp_path):
    for component in ("runtime", "compiler"):
        command = ["cmake", "--install", BUILD, "--component", component, "--prefix", "first"]
        subprocess.run(command, cwd=tmp_path, check=True, stdout=subprocess.DEVNULL)
    tree = (tmp_path / "first").rename(tmp_path / "moved")

    files = [*tree.glob("bin/*"), *tree.rglob("*.so")]
    linked = subprocess.check_output(["ldd", *files], text=True)
    assert "not found" not in linked
    own = re.findall(r"lib(?:Disc|MlirHlo|disc|scipy)\S* => (\S+)", linked)
    assert own
    assert all(Path(path).is_relative_to(tree) for path in own)

    command = [tree / "bin/disc-compile", "-o", tmp_path / "add.disc"]
    subprocess.run(command, input=programs.ADD, text=True, check=True)
    assert disc.load(tmp_path / "add.disc").kernels
    assert "cpu" in subprocess.check_output([tree / "bin/disc-run", "--list-devices"], text=True)
