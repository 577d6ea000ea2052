"""Installs with pip, each in a new environment outside the checkout. Each test builds DISC."""

import os
import re
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

import disc

ROOT = Path(__file__).parents[2]
PROGRAM = ROOT / "examples/c/distance.mlir"
LOAD = """
import disc, numpy as np
print(disc.load("distance.disc")(np.ones((2, 3), np.float32), np.zeros((2, 3), np.float32)))
"""


class Environment:
    def __init__(self, folder):
        self.folder = folder
        subprocess.run([sys.executable, "-m", "venv", folder / "venv"], check=True)
        (self.packages,) = folder.glob("venv/lib/*/site-packages")
        self.variables = os.environ | {"PATH": f"{folder}/venv/bin:{os.environ['PATH']}"}
        self.variables.pop("PYTHONPATH", None)

    def attempt(self, *command):
        return subprocess.run(
            command, cwd=self.folder, env=self.variables, capture_output=True, text=True
        )

    def run(self, *command):
        done = self.attempt(*command)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout


@pytest.fixture
def environment(tmp_path):
    return Environment(tmp_path)


def check_full_install(environment):
    assert (environment.packages / "disc/py.typed").exists()
    assert (environment.packages / "disc/_native.pyi").exists()
    environment.run("disc-compile", PROGRAM, "--target=cpu,vulkan", "-o", "distance.disc")
    assert environment.run("python", "-c", LOAD) == "[3. 3.]\n"
    assert "cpu" in environment.run("disc-run", "--list-devices")
    assert "func.func" in environment.run("disc-opt", PROGRAM)
    assert "extra 'torch'" in environment.attempt("python", "-c", "import disc; disc.torch").stderr

    # The frameworks are gigabytes, so those of this environment are lent to the new one.
    (environment.packages / "frameworks.pth").write_text(sysconfig.get_path("purelib"))
    examples = re.findall(r"```python\n(.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)
    assert examples
    for example in examples:
        environment.run("python", "-c", example)


def test_wheel(environment):
    environment.run("pip", "wheel", "--no-deps", ROOT)
    environment.run("pip", "install", *environment.folder.glob("disc-*.whl"))
    check_full_install(environment)


def test_git_url(environment):
    environment.run("pip", "install", f"git+{ROOT.as_uri()}")
    check_full_install(environment)


def test_runtime_only(environment):
    environment.variables["DISC_RUNTIME_ONLY"] = "1"
    environment.run("pip", "install", ROOT)
    disc.compile(PROGRAM).save(environment.folder / "distance.disc")
    assert environment.run("python", "-c", LOAD) == "[3. 3.]\n"
    assert "cpu" in environment.run("disc-run", "--list-devices")

    package = environment.packages / "disc"
    linked = environment.run("ldd", *package.rglob("*.so"), *package.glob("bin/*"))
    assert not re.search("LLVM|MLIR|not found", linked)
    compile_it = "import disc; disc.compile('{}')"
    assert "runtime-only" in environment.attempt("python", "-c", compile_it).stderr
    assert "runtime-only" in environment.attempt("disc-compile", "--help").stderr
