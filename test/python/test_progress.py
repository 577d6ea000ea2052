"""The status line of a long compilation. A pipe that withholds the program makes it long."""

import os
import pty
import signal
import subprocess
import sys
from contextlib import suppress

import programs
import pytest

COMMANDS = {
    "tool": ["disc-compile", "-o", "model.disc"],
    "python": [sys.executable, "-c", "import disc, sys; disc.compile(sys.argv[1])"],
}
pytestmark = pytest.mark.usefixtures("needs_cpu")


class Compilation:
    def __init__(self, command, folder):
        self.program, self.temporary = folder / "program.mlir", folder / "temporary"
        os.mkfifo(self.program)
        self.temporary.mkdir()
        self.terminal, follower = pty.openpty()
        self.process = subprocess.Popen(
            [*command, self.program],
            cwd=folder,
            env=os.environ | {"TMPDIR": str(self.temporary)},
            stderr=follower,
            start_new_session=True,
            # A shell starts its background jobs with this signal ignored.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        os.close(follower)
        self.output = os.read(self.terminal, 4096)
        assert self.output.endswith(b" s, reading")

    def finish(self):
        # The terminal gives an error once nothing has it open.
        with suppress(OSError):
            while part := os.read(self.terminal, 4096):
                self.output += part
        os.close(self.terminal)
        return self.process.wait(), self.output.decode()


def render(output):
    """Gives the lines that a terminal is left with."""
    lines = []
    for line in output.split("\n"):
        shown = ""
        for part in line.split("\r"):
            shown = part + shown[len(part) :]
        lines.append(shown.rstrip())
    return lines


@pytest.mark.parametrize("command", COMMANDS)
def test_shows_each_stage_and_leaves_nothing(command, tmp_path):
    compilation = Compilation(COMMANDS[command], tmp_path)
    compilation.program.write_text(programs.ADD)
    status, output = compilation.finish()
    assert status == 0
    assert "stage 3 of 9, 'fused', for cpu:" in output
    assert render(output) == [""]


def test_error_has_a_line_of_its_own(tmp_path):
    compilation = Compilation(COMMANDS["tool"], tmp_path)
    compilation.program.write_text("}")
    status, output = compilation.finish()
    assert status == 1
    assert "program.mlir:1:1: " in output
    assert not any(" s, " in line for line in render(output))


@pytest.mark.parametrize("command", COMMANDS)
def test_interrupt_leaves_no_file_and_no_process(command, tmp_path):
    compilation = Compilation(COMMANDS[command], tmp_path)
    os.killpg(compilation.process.pid, signal.SIGINT)
    status, output = compilation.finish()
    assert status == -signal.SIGINT
    assert "Stack dump" not in output
    assert set(tmp_path.rglob("*")) == {compilation.program, compilation.temporary}


def test_pipe_gets_nothing(tmp_path):
    silent = tmp_path / "silent.mlir"
    os.mkfifo(silent)
    process = subprocess.Popen([*COMMANDS["tool"], silent], cwd=tmp_path, stderr=subprocess.PIPE)
    with silent.open("w") as file:
        # One that starts later has shown its line, so this one has waited long enough.
        later = Compilation(COMMANDS["tool"], tmp_path)
        later.program.write_text(programs.ADD)
        later.finish()
        file.write(programs.ADD)
    assert process.communicate() == (None, b"")
    assert process.returncode == 0
