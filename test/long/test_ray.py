"""The example that serves a model from Ray actors."""

import re
import subprocess
import sys
from pathlib import Path

EXAMPLE = Path(__file__).parents[2] / "examples/ray/serve.py"


def test_two_actors_answer():
    output = subprocess.check_output([sys.executable, EXAMPLE], text=True)
    answers = re.findall(r"process (\d+) answered (\d+) rows, with an error of (\S+)", output)
    processes, rows, errors = zip(*answers, strict=True)
    assert len(set(processes)) == 2
    assert rows == ("1", "7", "100", "2000")
    assert all(float(error) < 1e-5 for error in errors)
