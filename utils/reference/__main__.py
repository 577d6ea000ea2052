"""`cmake --build build --target reference` writes docs/reference, and ctest checks it.

The pages come from the records, not from mlir-tblgen's Markdown. That is written for C++ users,
takes one file for each dialect, and repeats itself for each of a family of ops.
"""

import argparse
import sys
from pathlib import Path

from .dialects import Page, find_members
from .markdown import write_page, write_table
from .passes import write_passes
from .records import Record, read_records

# From the start of a compilation to its end.
LAYERS = ["mlir-hlo", "disc-ral", "plugins", "backends"]


def find_undescribed(records: list[Record]) -> list[str]:
    return [
        f"{record.file}: {record.name} has no {part}"
        for record in records
        for part, text in (("summary", record.summary), ("description", record.description))
        if not text
    ]


def write_index(dialects: list[Record]) -> str:
    rows = [[f"[`{each['name']}`]({each['name']}.md)", each.summary] for each in dialects]
    rows.append(["[Passes](passes.md)", "What each pass needs and does, with its options"])
    return write_page("Reference", write_table(["Page", "What it covers"], rows))


def write_pages(root: Path, tblgen: str, includes: list[Path]) -> tuple[dict[str, str], list[str]]:
    """Gives the text of each page by its name, and a line for each gap in the records."""
    files = [file for layer in LAYERS for file in sorted((root / layer).rglob("*.td"))]
    includes = includes + [folder for layer in LAYERS for folder in (root / layer).rglob("include")]
    # The backends' passes have records of the same names, so each file is read alone.
    passes = {
        file.relative_to(root): read_records(tblgen, includes, [file]).find("PassBase")
        for file in files
        if file.name == "Passes.td"
    }
    records = read_records(tblgen, includes, [file for file in files if file.name != "Passes.td"])
    ours = {file.name for file in files}
    dialects = [dialect for dialect in records.find("Dialect") if dialect.file in ours]
    pages = {f"{dialect['name']}.md": Page(records, dialect).write() for dialect in dialects}
    pages |= {"passes.md": write_passes(passes), "README.md": write_index(dialects)}
    described = [
        *(record for folder in passes.values() for record in folder),
        *dialects,
        *(op for dialect in dialects for op in find_members(records, dialect, "Op")),
    ]
    return pages, find_undescribed(described)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tblgen", required=True)
    parser.add_argument("--include", type=Path, nargs="+", required=True, help="MLIR's folders")
    parser.add_argument("--root", type=Path, default=Path(__file__).parents[2])
    parser.add_argument("--check", action="store_true", help="fail if a page is stale")
    args = parser.parse_args()
    pages, faults = write_pages(args.root, args.tblgen, args.include)
    folder = args.root / "docs/reference"
    old = {path.name: path.read_text() for path in folder.glob("*.md")}
    for name in sorted(pages.keys() | old.keys()):
        if pages.get(name) == old.get(name):
            continue
        if args.check:
            faults.append(f"docs/reference/{name} is stale; build the target reference")
        elif name in pages:
            folder.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(pages[name])
        else:
            (folder / name).unlink()
    if faults:
        sys.exit("\n".join(f"error: {fault}" for fault in faults))


if __name__ == "__main__":
    main()
