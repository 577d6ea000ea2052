"""Compilation: from a program and options to a loaded model."""

import os
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, overload

from disc import _cache, _compiler
from disc._frameworks import find_adapter
from disc._model import Model, StrPath, Weights
from disc._native import Artifact, Error
from disc._options import check_load_options, check_path, check_text, check_texts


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
    cache: bool = True,
    keep_weights: bool = False,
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
    `keep_weights` is as for `load`. `dump_dir` receives the IR after each stage. With `cache=False`
    the compile cache is neither read nor written.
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
    cache: bool = True,
    keep_weights: bool = False,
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
        flags.append(f"--dump-dir={Path(dump_dir).absolute()}")
    artifact = _make_artifact(_read_source(source), flags, cache and dump_dir is None)
    return Model(
        artifact,
        device,
        weights,
        threads,
        may_lack_device=device == "auto",
        keep_weights=keep_weights,
    )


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


def _read_source(source: StrPath | bytes | bytearray) -> Path | bytes:
    # Every program has a brace, and few paths do.
    if isinstance(source, str) and "{" in source and not os.path.isfile(source):
        return source.encode()
    return bytes(source) if isinstance(source, bytes | bytearray) else Path(source).absolute()


def _make_artifact(program: Path | bytes, flags: Sequence[str], cache: bool) -> Artifact:
    _compiler.check_installed()
    entry = _cache.find_entry(program, flags) if cache else None
    if entry and (artifact := entry.load()):
        return artifact
    with tempfile.TemporaryDirectory(prefix="disc-") as name:
        folder = Path(name).absolute()
        if isinstance(program, bytes):
            (folder / "program.mlir").write_bytes(program)
            program = Path("program.mlir")
        _compiler.run([str(program), *flags, "-o", "model.disc"], folder)
        if entry:
            entry.store(folder / "model.disc")
        return Artifact(folder / "model.disc")
