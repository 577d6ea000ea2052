import pytest


@pytest.fixture
def needs_cpu(device):
    if device != "cpu":
        pytest.skip("this is particular to the CPU")


@pytest.fixture
def require_backend(request):
    def require(name):
        if name not in request.config.getoption("backends").split(","):
            pytest.skip(f"the {name} backend is not built")

    return require
