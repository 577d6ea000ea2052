"""The pieces that all pages are made of."""

import re
from collections.abc import Iterable, Sequence

NOTICE = "<!-- Generated from the .td files: cmake --build build --target reference -->"


def join(*blocks: str) -> str:
    return "\n\n".join(block for block in blocks if block)


def write_page(title: str, *blocks: str) -> str:
    return join(NOTICE, f"# {title}", *blocks) + "\n"


def escape(text: str) -> str:
    """Outside of code, `complex<f32>` would be read as HTML."""
    return re.sub(r"(`[^`]*`)|<", lambda match: match[1] or "&lt;", text)


def write_sentence(summary: str) -> str:
    keeps_case = re.match(r"\S\b(?! [a-z]{2})|\w+[(\d]", summary)
    return escape(summary if keeps_case else summary[:1].upper() + summary[1:]) + "."


def write_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """Leaves out the columns that are empty, and the whole table if all are."""
    body = [[escape(cell).replace("|", r"\|") for cell in row] for row in rows]
    kept = [column for column in range(len(header)) if any(row[column] for row in body)]
    lines = [header, ["---"] * len(header), *body] if kept else []
    return "\n".join("| " + " | ".join(line[column] for column in kept) + " |" for line in lines)


def link_heading(heading: str) -> str:
    """Links to a heading of the same page, by the anchor that GitHub gives it."""
    anchor = re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")
    return f"[{heading}](#{anchor})"
