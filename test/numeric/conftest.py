import pytest

import disc

from .program import Program
from .text import PRELUDE


def pytest_addoption(parser):
    parser.addoption("--target", default="cpu", help="the target to compile for and run on")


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
