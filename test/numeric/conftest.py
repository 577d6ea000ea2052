import pytest

import disc

from .program import Program
from .text import PRELUDE


def pytest_addoption(parser):
    parser.addoption("--target", default="cpu", help="the target to compile for and run on")


def pytest_sessionstart(session):
    device = session.config.getoption("target").split(":")[0]
    problems = [each.problem for each in disc.devices() if each.device.split(":")[0] == device]
    if all(problems):
        pytest.exit(f"no {device} device is usable: {problems}", returncode=77)


@pytest.fixture
def build(request):
    """Compiles the program that gives some tensors, which a dictionary names."""
    return lambda results: Program(results, request.config.getoption("target"))


@pytest.fixture
def compile_main(request):
    """Compiles a function from its signature and body, which may use the prelude's types."""

    def compile_text(signature, body, **options):
        source = f"{PRELUDE} func.func @main{signature} {{ {body} }}"
        return disc.compile(source, request.config.getoption("target"), **options)

    return compile_text
