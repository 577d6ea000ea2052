"""The compile cache."""

import os
import shutil
import stat
import subprocess
import sys
from pathlib import Path

import numpy as np
import programs
import pytest

import disc
from disc import _compiler

SUBTRACT = programs.ADD.replace("stablehlo.add", "stablehlo.subtract")
MULTIPLY = programs.ADD.replace("stablehlo.add", "stablehlo.multiply")
pytestmark = pytest.mark.usefixtures("needs_cpu")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.delenv("DISC_CACHE_MB")
    monkeypatch.setenv("DISC_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache" / f"artifacts-{os.geteuid()}"


@pytest.fixture
def compiles(monkeypatch):
    """Says whether a call of `disc.compile` runs the compiler."""
    runs, run = [], _compiler.run
    monkeypatch.setattr(_compiler, "run", lambda *arguments: runs.append(run(*arguments)))

    def compiles(source=programs.ADD, expected=8, **options):
        runs.clear()
        model = disc.compile(source, **options)
        assert (
            model(np.full((1, 3), 5, np.float32), np.full((1, 3), 3, np.float32))[0, 0] == expected
        )
        return bool(runs)

    return compiles


@pytest.fixture
def prefix(tmp_path, monkeypatch):
    """Is a copy of the compiler, whose files a test may change."""
    built, prefix = _compiler.PATH.resolve().parents[1], tmp_path / "prefix"
    for name in ("bin/disc-compile", "lib/disc/plugins/cpu.so"):
        (prefix / name).parent.mkdir(parents=True)
        shutil.copy(built / name, prefix / name)
    for library in (built / "lib").glob("*.so"):
        (prefix / "lib" / library.name).symlink_to(library)
    monkeypatch.setattr(_compiler, "PATH", prefix / "bin/disc-compile")
    return prefix


def test_second_compilation_is_a_hit(compiles):
    assert compiles()
    assert not compiles()
    assert not compiles(programs.ADD.encode(), threads=1)


def test_key_has_the_program_the_options_and_the_target(compiles):
    assert compiles()
    assert compiles(SUBTRACT, 2)
    assert compiles(entry="main")
    assert compiles(target="cpu")


def test_weights_are_bound_anew(folder):
    for scale in (1, 2):
        weights = {name: each * scale for name, each in programs.dense_weights().items()}
        _, bias = disc.compile(programs.DENSE, weights=weights)(programs.counting(1, 5))
        np.testing.assert_array_equal(bias, weights["b"])
    assert len(list(folder.iterdir())) == 1


def test_changed_file_is_compiled_again(compiles, tmp_path):
    path = tmp_path / "program.mlir"
    path.write_text(MULTIPLY)
    before = path.stat()
    assert compiles(path, 15)
    assert not compiles(path, 15)
    path.write_text(SUBTRACT)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert compiles(path, 2)


def test_file_that_changes_meanwhile_is_not_stored(folder, tmp_path, monkeypatch):
    path, run = tmp_path / "program.mlir", _compiler.run
    path.write_text(programs.ADD)
    monkeypatch.setattr(_compiler, "run", lambda *args: (path.write_text(SUBTRACT), run(*args)))
    disc.compile(path)
    assert not list(folder.iterdir())


@pytest.mark.parametrize("name", ["bin/disc-compile", "lib/disc/plugins/cpu.so"])
def test_rebuilt_compiler_compiles_again(compiles, prefix, name):
    assert compiles()
    assert not compiles()
    with (prefix / name).open("ab") as file:
        file.write(b"\0")
    assert compiles()


def test_key_has_llvm():
    assert "libLLVM" in repr(_compiler.identify())


def test_other_cpu_compiles_again(compiles, monkeypatch):
    assert compiles()
    assert any(feature in _compiler._describe_cpu() for feature in ("avx2", "asimd"))
    monkeypatch.setattr(_compiler, "_describe_cpu", lambda: "another")
    assert compiles()


@pytest.mark.parametrize(
    "damage", [lambda data: b"", lambda data: data[:-100], lambda data: data[:-1] + b"\xff"]
)
def test_damaged_entry_is_replaced(compiles, folder, damage):
    compiles()
    (entry,) = folder.iterdir()
    entry.write_bytes(damage(entry.read_bytes()))
    assert compiles()
    assert not compiles()


def test_is_private(compiles, folder):
    compiles()
    (entry,) = folder.iterdir()
    assert [stat.S_IMODE(each.stat().st_mode) for each in (folder, entry)] == [0o700, 0o600]
    entry.chmod(0o666)
    assert compiles()
    folder.chmod(0o777)
    with pytest.warns(UserWarning, match="other users can write"):
        assert compiles()


def test_unusable_folder_only_warns(compiles, tmp_path):
    (tmp_path / "cache").touch()
    with pytest.warns(UserWarning, match="without its cache.*Not a directory"):
        assert compiles()


def test_failed_write_leaves_nothing(compiles, folder):
    compiles()
    (entry,) = folder.iterdir()
    entry.unlink()
    entry.mkdir()
    assert compiles()
    assert list(folder.iterdir()) == [entry]


def test_least_recently_used_goes_first(compiles, folder, monkeypatch):
    compiles()
    (entry,) = folder.iterdir()
    monkeypatch.setenv("DISC_CACHE_MB", f"{2.5 * entry.stat().st_size / 1e6:f}")
    abandoned = folder / "abandoned.part"
    abandoned.touch()
    os.utime(abandoned, (0, 0))
    assert compiles(SUBTRACT, 2)
    assert not compiles()
    assert compiles(MULTIPLY, 15)
    assert len(list(folder.iterdir())) == 2
    assert not compiles()
    assert compiles(SUBTRACT, 2)


def test_artifact_over_the_limit_is_not_stored(compiles, folder, monkeypatch):
    compiles()
    monkeypatch.setenv("DISC_CACHE_MB", "0.001")
    assert compiles(SUBTRACT, 2)
    assert not compiles()


def test_model_outlives_its_entry(folder):
    disc.compile(programs.ADD)
    model = disc.compile(programs.ADD)
    shutil.rmtree(folder)
    x = programs.counting(2, 3)
    np.testing.assert_array_equal(model(x, x), 2 * x)


def test_can_be_turned_off(compiles, folder, monkeypatch):
    assert compiles(cache=False)
    monkeypatch.setenv("DISC_CACHE_MB", "0")
    assert compiles()
    assert not folder.parent.exists()
    monkeypatch.setenv("DISC_CACHE_MB", "lots")
    with pytest.raises(disc.Error, match="DISC_CACHE_MB must be a number"):
        compiles()


def test_dump_is_always_written(compiles, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for _ in range(2):
        assert compiles(dump_dir="dump")
    assert list(Path("dump").iterdir())


def test_default_folder(compiles, tmp_path, monkeypatch):
    monkeypatch.delenv("DISC_CACHE_DIR")
    monkeypatch.delenv("XDG_CACHE_HOME", raising=False)
    monkeypatch.setenv("HOME", str(tmp_path))
    compiles()
    assert list(tmp_path.glob(".cache/disc/*/*.disc"))


def test_processes_share_it(compiles, folder):
    command = [sys.executable, "-c", "import disc, sys; disc.compile(sys.argv[1])", programs.ADD]
    processes = [subprocess.Popen(command) for _ in range(3)]
    assert [process.wait() for process in processes] == [0, 0, 0]
    assert len(list(folder.iterdir())) == 1
    assert not compiles()
