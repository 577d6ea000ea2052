"""TableGen's records, from the JSON that `llvm-tblgen --dump-json` prints."""

import json
import re
import subprocess
import sys
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Record:
    records: dict[str, Any]
    name: str

    def __getitem__(self, field: str) -> Any:
        return self.records[self.name].get(field)

    def follow(self, reference: dict[str, Any]) -> "Record":
        return Record(self.records, reference["def"])

    def get(self, field: str) -> "Record":
        return self.follow(self[field])

    def list_dag(self, field: str) -> list[tuple[str, "Record"]]:
        return [(name or "", self.follow(value)) for value, name in self[field]["args"]]

    def is_a(self, kind: str) -> bool:
        return kind in self["!superclasses"]

    @property
    def file(self) -> str:
        return str(self["!locs"][0]).partition(":")[0]

    @property
    def summary(self) -> str:
        return " ".join((self["summary"] or "").split())

    @property
    def description(self) -> str:
        text: str = self["description"] or ""
        first, _, rest = text.partition("\n")
        return f"{first}\n{textwrap.dedent(rest)}".strip()

    @property
    def position(self) -> tuple[str, int]:
        return self.file, int(re.findall(r"\d+", self["!locs"][0])[-1])


@dataclass(frozen=True)
class Records:
    records: dict[str, Any]

    def find(self, kind: str) -> list[Record]:
        return [Record(self.records, name) for name in self.records["!instanceof"].get(kind, [])]


def read_records(tblgen: str, includes: Sequence[Path], files: Sequence[Path]) -> Records:
    done = subprocess.run(
        [tblgen, "--dump-json", *(f"-I{folder}" for folder in includes)],
        input="".join(f'include "{file}"\n' for file in files),
        capture_output=True,
        text=True,
    )
    if done.returncode != 0:
        sys.exit(done.stderr)
    return Records(json.loads(done.stdout))
