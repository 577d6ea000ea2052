import functools
import subprocess

import numpy as np
import pytest


@pytest.fixture(scope="session")
def build(build):
    """Several tests call one program."""
    return functools.cache(build)


@pytest.fixture(scope="session")
def opt():
    """Gives what `disc-opt` makes of a program, with some flags."""

    def run(source, *flags):
        done = subprocess.run(["disc-opt", *flags], input=source, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run


@pytest.fixture(scope="session")
def same_after(build, opt):
    """Checks that passes change a program, but not its results on any of `calls`.

    Each call is a sequence of arguments. It gives the program after the passes.
    """

    def check(source, flags, calls, rtol=0.0):
        changed = opt(source, *flags)
        assert changed != opt(source)
        before, after = build(source), build(changed)
        for arguments in calls:
            wanted, got = before(*arguments), after(*arguments)
            pairs = zip(wanted, got, strict=True) if isinstance(wanted, tuple) else [(wanted, got)]
            for one, other in pairs:
                np.testing.assert_allclose(other, one, rtol=rtol, strict=True)
        return changed

    return check
