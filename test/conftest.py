import functools
import os

import pytest

# No test, and no process that one starts, uses the user's compile cache.
os.environ["DISC_CACHE_MB"] = "0"


def pytest_addoption(parser):
    parser.addoption("--device", help="what to compile for and run on; the CPU by default")
    parser.addoption("--backends", default="cpu", help="the backends that are built, with commas")


def pytest_sessionstart(session):
    """The numeric corpus names its device by a target."""
    if name := session.config.getoption("device") or session.config.getoption("target", None):
        import disc  # The tests of utils/ run without it.

        device = name.split(":")[0]
        problems = [each.problem for each in disc.devices() if each.device.split(":")[0] == device]
        if all(problems):
            pytest.exit(f"no {device} device is usable: {problems}", returncode=77)


@pytest.fixture(scope="session")
def device(request):
    return request.config.getoption("device") or "cpu"


@pytest.fixture(scope="session")
def build(device):
    """Is `disc.compile`, for the device under test."""
    import disc

    return functools.partial(disc.compile, target=device)
