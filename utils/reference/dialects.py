"""The page of a dialect."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby

from .markdown import escape, join, link_heading, write_page, write_sentence, write_table
from .records import Record, Records

# So many ops with one description, but for their names, share a table.
LEAST_FAMILY = 4
# The summary of a named type that is longer than this goes to a table at the end.
LONGEST_TYPE = 30


# An op's operands, attributes, regions and results.
Parts = dict[str, list[str]]


def write_parts(parts: Parts) -> str:
    return "\n".join(f"- {role}: {escape('; '.join(of))}" for role, of in parts.items() if of)


def merge_alike(parts: list[tuple[str, str]]) -> list[str]:
    """Neighbours that have names and are of one kind share it."""
    items = []
    for kind, group in groupby(parts, key=lambda part: part[1]):
        names = [name for name, _ in group]
        listed = ", ".join(f"`{name}`" for name in names)
        items += [f"{listed} ({kind})" if kind else listed] if all(names) else [kind] * len(names)
    return items


def split_words(name: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()


def find_members(records: Records, dialect: Record, kind: str) -> list[Record]:
    key = "opDialect" if kind == "Op" else "dialect"
    return [record for record in records.find(kind) if record.get(key).name == dialect.name]


@dataclass
class Page:
    records: Records
    dialect: Record
    # What each short name of a type stands for.
    type_names: dict[str, str] = field(default_factory=dict)

    def name_type(self, record: Record) -> str:
        if record.is_a("OpVariable"):
            return self.name_type(record.get("constraint"))
        if record.is_a("Variadic"):
            return f"list of {self.name_type(record.get('baseType'))}"
        if record.is_a("Optional"):
            return f"{self.name_type(record.get('baseType'))}, optional"
        if record.is_a("TypeDef"):
            return f"`!{record.get('dialect')['name']}.{record['mnemonic']}`"
        if record["!anonymous"] and (ranked := self.find_ranked(record)):
            return f"{self.name_type(ranked)}, maybe unranked"
        if record["!anonymous"] or len(record.summary) <= LONGEST_TYPE:
            return record.summary.removesuffix(" of any type values")
        name = split_words(record.name.rpartition("_")[2])
        self.type_names[name] = record.summary
        return name

    def find_ranked(self, record: Record) -> Record | None:
        """The named type that differs from `record` only in that it needs a rank."""
        summary = record.summary.replace("tensor", "ranked tensor", 1)
        found = [
            each
            for each in self.records.find("TypeConstraint")
            if each.summary == summary != record.summary and each.name.endswith("Tensor")
        ]
        return min(found, key=lambda each: len(each.name), default=None)

    def name_attribute(self, record: Record) -> str:
        is_optional = record["isOptional"] or record["defaultValue"]
        while record["baseAttr"] and record["!anonymous"]:
            record = record.get("baseAttr")
        if record.is_a("AttrDef"):
            name = f"`#{record.get('dialect')['name']}.{record['mnemonic']}`"
        else:
            name = record.summary.replace(" attribute", "")
        return f"{name}, optional" if is_optional and name != "unit" else name

    def list_parts(self, op: Record) -> Parts:
        arguments = op.list_dag("arguments")
        parts = {
            "Operands": [(n, self.name_type(r)) for n, r in arguments if not r.is_a("Attr")],
            "Attributes": [(n, self.name_attribute(r)) for n, r in arguments if r.is_a("Attr")],
            "Regions": [(name, "") for name, _ in op.list_dag("regions")],
            "Results": [("", self.name_type(record)) for _, record in op.list_dag("results")],
        }
        return {role: merge_alike(named) for role, named in parts.items()}

    def name_op(self, op: Record) -> str:
        return f"`{self.dialect['name']}.{op['opName']}`"

    def write_op(self, op: Record) -> str:
        parts = write_parts(self.list_parts(op))
        heading = f"### {self.name_op(op)}"
        return join(heading, write_sentence(op.summary), op.description, parts)

    def write_family(self, ops: list[Record]) -> str:
        """What all the ops have in common is said once."""
        parts = [self.list_parts(op) for op in ops]
        shared = {
            role: [item for item in items if all(item in own[role] for own in parts)]
            for role, items in parts[0].items()
        }
        rows = [
            [self.name_op(op), op.summary]
            + ["; ".join(item for item in own[role] if item not in shared[role]) for role in shared]
            for op, own in zip(ops, parts, strict=True)
        ]
        return join(
            f"### {self.name_family(ops)}",
            ops[0].description,
            write_parts(shared),
            write_table(["Op", "Meaning", *shared], rows),
        )

    def name_family(self, ops: list[Record]) -> str:
        return f"{self.name_op(ops[0])} and the like"

    def group_ops(self, ops: list[Record]) -> Iterator[list[Record]]:
        families = defaultdict(list)
        for op in sorted(ops, key=lambda op: op["opName"]):
            families[re.sub(rf"\.{op['opName']}\b", ".", op.description)].append(op)
        for family in families.values():
            yield from [family] if len(family) >= LEAST_FAMILY else ([op] for op in family)

    def write_ops(self, title: str, ops: list[Record]) -> tuple[str, str]:
        """Gives the line in the table of contents, and the section."""
        groups = list(self.group_ops(ops))
        links = {
            op["opName"]: link_heading(self.name_family(group) if group[1:] else self.name_op(op))
            for group in groups
            for op in group
        }
        names = [re.sub(r"\[.*\]", f"[{name}]", links[name]) for name in sorted(links)]
        texts = [self.write_family(each) if each[1:] else self.write_op(*each) for each in groups]
        return f"- {link_heading(title)}: {', '.join(names)}", join(f"## {title}", *texts)

    def write_definition(self, record: Record, sigil: str) -> str:
        heading = f"### `{sigil}{self.dialect['name']}.{record['mnemonic']}`"
        if not record.is_a("EnumAttr"):
            return join(heading, write_sentence(record.summary), record.description)
        cases = [f"`{record.follow(case)['str']}`" for case in record.get("enum")["enumerants"]]
        return join(heading, f"{write_sentence(record.summary)} It is one of {', '.join(cases)}.")

    def write_definitions(self, title: str, kind: str, sigil: str) -> str:
        members = find_members(self.records, self.dialect, kind)
        texts = sorted(self.write_definition(record, sigil) for record in members)
        return join(f"## {title}", *texts) if texts else ""

    def write(self) -> str:
        files = defaultdict(list)
        for op in find_members(self.records, self.dialect, "Op"):
            prefix = op.name.partition("_")[0]
            files[op.file.removesuffix(".td").removeprefix(prefix)].append(op)
        sections = [
            self.write_ops(split_words(file).capitalize(), files[file]) for file in sorted(files)
        ]
        types = write_table(["Name", "Stands for"], sorted(self.type_names.items()))
        return write_page(
            f"The `{self.dialect['name']}` dialect",
            write_sentence(self.dialect.summary),
            self.dialect.description,
            "\n".join(line for line, _ in sections),
            *(text for _, text in sections),
            self.write_definitions("Attributes", "AttrDef", "#"),
            self.write_definitions("Types", "TypeDef", "!"),
            types and join("## Types of operands and results", types),
        )
