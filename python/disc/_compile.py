"""Compilation, in a subprocess so that DISC's LLVM never meets a framework's."""

import os
import re
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from disc._model import Model, StrPath, Weights, load
from disc._native import Error
from disc._options import check_names, check_path, check_text, check_weights

_COMPILER = Path(__file__).resolve().parents[2] / "bin" / "disc-compile"


def compile(
    source: StrPath,
    target: str = "cpu",
    *,
    weights: Weights | None = None,
    weight_names: Sequence[str] | None = None,
    threads: int | None = None,
    entry: str | None = None,
    dump_dir: StrPath | None = None,
) -> Model:
    """Compiles StableHLO or MHLO, given as text or by its path, and loads it on the first target.

    `weights` are the entry's leading arguments, in the order of `weight_names`. Those default to
    the keys of a mapping or the indices of a sequence, and must be given for a safetensors file.
    `dump_dir` receives the IR after each stage.
    """
    check_path("source", source)
    check_text("target", target)
    check_weights(weights)
    names = _default_names(weights) if weight_names is None else weight_names
    check_names(names)
    flags = [f"--target={target}"]
    flags += [f"--weight={index}={name}" for index, name in enumerate(names)]
    if entry is not None:
        check_text("entry", entry)
        flags.append(f"--entry={entry}")
    if dump_dir is not None:
        check_path("dump_dir", dump_dir)
        flags.append(f"--dump-dir={os.fspath(dump_dir)}")
    device = re.split("[,:]", target)[0]
    with tempfile.TemporaryDirectory(prefix="disc-") as folder:
        artifact = Path(folder, "model.disc")
        _run_compiler([_as_file(source, Path(folder)), *flags, "-o", artifact])
        return load(artifact, device, weights=weights, threads=threads)


def _default_names(weights: Weights | None) -> list[str]:
    if weights is None:
        return []
    if isinstance(weights, str | os.PathLike):
        raise Error("weights from a file need weight_names, in the order of the entry's arguments")
    if isinstance(weights, Mapping):
        return list(weights)
    return [str(index) for index in range(len(weights))]


def _as_file(source: StrPath, folder: Path) -> Path:
    # Every program has a brace, and few paths do.
    if isinstance(source, str) and "{" in source and not os.path.isfile(source):
        program = folder / "program.mlir"
        program.write_text(source, encoding="utf-8")
        return program
    return Path(source).absolute()


def _run_compiler(arguments: Sequence[StrPath]) -> None:
    try:
        done = subprocess.run(
            [_COMPILER, *arguments], capture_output=True, errors="replace", check=False
        )
    except OSError as error:
        raise Error(f"cannot run {_COMPILER}: {error.strerror}") from error
    if done.returncode != 0:
        raise Error(done.stderr.strip() or f"disc-compile ended with status {done.returncode}")
