"""The page of passes."""

import re
from pathlib import Path

from .markdown import join, link_heading, write_page, write_sentence, write_table
from .records import Record

INTRODUCTION = """\
Each pass runs alone in `disc-opt`, and those of `mlir-hlo` in `mlir-hlo-opt` too. A backend's
passes need its plugin: `--load-pass-plugin=build/lib/disc/plugins/NAME.so`. Options follow the
flag, as in `--disc-select-entry="entry=dense weights=1"`. [The tour](../passes.md) puts the main
passes in order."""


def name_folder(file: Path) -> str:
    """mlir-hlo/include/mlir-hlo/Import/Passes.td is in mlir-hlo/Import."""
    layer, _, rest = file.parent.as_posix().partition("/include/")
    return f"{layer}/{Path(rest).name}" if layer == "mlir-hlo" else layer


def name_anchor(record: Record) -> str:
    kind, argument = re.findall(r"(\w+)<(.*)>", record["baseClass"])[0]
    *namespaces, name = [part for part in argument.split("::") if part not in ("", "mlir")] or [""]
    if kind == "InterfacePass":
        return f"each op with `{name}`"
    if not name:
        return "any op"
    dialect = namespaces[-1] if namespaces else "builtin"
    op = name.lower().removesuffix("op")
    return f"`{dialect}.{op.removeprefix(dialect) or op}`"


def describe_option(option: Record) -> list[str]:
    name = f"`{option['argument']}`" + (", a list" if option.is_a("ListOption") else "")
    default = (option["defaultValue"] or "").strip('"')
    return [name, option.description, default and f"`{default}`"]


def get_flag(record: Record) -> str:
    return f"`--{record['argument']}`"


def write_pass(record: Record) -> str:
    options = [describe_option(record.follow(option)) for option in record["options"]]
    return join(
        f"### {get_flag(record)}",
        f"{write_sentence(record.summary)} It runs on {name_anchor(record)}.",
        record.description,
        write_table(["Option", "Meaning", "Default"], options),
    )


def write_folder(file: Path, passes: list[Record]) -> str:
    ordered = sorted(passes, key=lambda record: record.position)
    return join(
        f"## {name_folder(file)}",
        f"These are declared in [{file.name}](../../{file.as_posix()}).",
        write_table(
            ["Pass", "Summary"], [[link_heading(get_flag(each)), each.summary] for each in ordered]
        ),
        *map(write_pass, ordered),
    )


def write_passes(passes: dict[Path, list[Record]]) -> str:
    contents = "\n".join(f"- {link_heading(name_folder(file))}" for file in passes)
    folders = (write_folder(file, records) for file, records in passes.items())
    return write_page("Passes", INTRODUCTION, contents, *folders)
