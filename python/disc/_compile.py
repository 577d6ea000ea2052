"""Compilation, in a subprocess so that DISC's LLVM never meets a framework's."""

import os
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, overload

from disc._frameworks import find_adapter
from disc._model import Model, StrPath, Weights
from disc._native import Artifact, Error
from disc._options import check_load_options, check_path, check_text, check_texts

_COMPILER = Path(__file__).parent / "bin" / "disc-compile"


@overload
def compile(
    source: StrPath | bytes | bytearray,
    target: str | Sequence[str] | None = None,
    *,
    device: str = "auto",
    weights: Weights | None = None,
    weight_names: Sequence[str] | None = None,
    threads: int | None = None,
    entry: str | None = None,
    dump_dir: StrPath | None = None,
) -> Model: ...
@overload
def compile(source: object, target: str | Sequence[str] | None = None, **options: Any) -> Any: ...
def compile(source: Any, target: str | Sequence[str] | None = None, **options: Any) -> Any:
    """Compiles StableHLO or MHLO, given as text, bytes or a path, for one target or several.

    A `jax.export.Exported` or a `torch.export.ExportedProgram` goes, with the options, to
    `compile_exported` in `disc.jax` or `disc.torch`.

    The source may also be what `disc-compile --compile-to` wrote, as text or bytecode. The target
    defaults to the one that such IR is for, and else to the CPU.

    The model is loaded on `device`, as by `load`. If that is "auto" and no device here can run the
    model, it can still be saved, and a call says why it cannot run.

    `weights` are the entry's leading arguments, in the order of `weight_names`. Those default to
    the keys of a mapping or the indices of a sequence, and must be given for a safetensors file.
    IR of a stage already names its weights: with `weight_names=()` they are bound by those names.
    `dump_dir` receives the IR after each stage.
    """
    if target is not None:
        options["target"] = target
    if adapter := find_adapter(source):
        return adapter.compile_exported(source, **options)
    return _compile_program(source, **options)


def _compile_program(
    source: StrPath | bytes | bytearray,
    target: str | Sequence[str] | None = None,
    *,
    device: str = "auto",
    weights: Weights | None = None,
    weight_names: Sequence[str] | None = None,
    threads: int | None = None,
    entry: str | None = None,
    dump_dir: StrPath | None = None,
) -> Model:
    if not isinstance(source, bytes | bytearray):
        check_path("source", source)
    targets = _list_targets(target)
    check_load_options(device, weights, threads)
    names = _default_names(weights) if weight_names is None else weight_names
    check_texts("weight_names", "the name of a weight", names)
    flags = [f"--target={each}" for each in targets]
    flags += [f"--weight={index}={name}" for index, name in enumerate(names)]
    if entry is not None:
        check_text("entry", entry)
        flags.append(f"--entry={entry}")
    if dump_dir is not None:
        check_path("dump_dir", dump_dir)
        flags.append(f"--dump-dir={os.fspath(dump_dir)}")
    with tempfile.TemporaryDirectory(prefix="disc-") as folder:
        artifact = Path(folder, "model.disc")
        _run_compiler([_as_file(source, Path(folder)), *flags, "-o", artifact])
        return Model(Artifact(artifact), device, weights, threads, may_lack_device=device == "auto")


def _list_targets(target: str | Sequence[str] | None) -> Sequence[str]:
    if target is None:
        return []
    targets = [target] if isinstance(target, str) else target
    check_texts("target", "a target", targets)
    if not targets:
        raise Error("target is an empty sequence")
    return targets


def _default_names(weights: Weights | None) -> list[str]:
    if weights is None:
        return []
    if isinstance(weights, str | os.PathLike):
        raise Error("weights from a file need weight_names, in the order of the entry's arguments")
    if isinstance(weights, Mapping):
        return list(weights)
    return [str(index) for index in range(len(weights))]


def _as_file(source: StrPath | bytes | bytearray, folder: Path) -> Path:
    # Every program has a brace, and few paths do.
    if isinstance(source, str) and "{" in source and not os.path.isfile(source):
        source = source.encode()
    if isinstance(source, bytes | bytearray):
        program = folder / "program.mlir"
        program.write_bytes(source)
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
