"""The tables of docs/behaviour-language.md are the declarations. A failure prints the table to paste."""

from pathlib import Path

import pytest

from engine.ai import components, grammar
from engine.ai.lint.catalogue import Lint
from engine.ai.terms import BUILT_IN_KEYS, SPEED

PAGE = Path(__file__).parents[3] / "docs" / "behaviour-language.md"


def table(head, rows):
    lines = [head, ["---"] * len(head), *rows]
    return "".join("| " + " | ".join(cell.replace("|", "\\|") for cell in line) + " |\n" for line in lines)


def default(field):
    return f"{' '.join(field.spell(field.default))} {field.unit}".rstrip()


def node_row(kind):
    options = [f"`{f.name}`" + ("" if f is SPEED else f" ({default(f)})") for f in kind.options]
    return [f"`{kind.keyword} {kind.takes.value}".rstrip() + "`", ", ".join(options), kind.help]


def field_row(schema, field):
    return [
        f"`{schema.name}.{field.name}`",
        "written" if field.output else default(field),
        field.range_text,
        field.help,
    ]


TABLES = {
    "nodes": table(["Node", "Options", "What it does"], map(node_row, grammar.KINDS)),
    "keys": table(["Key", "Value"], ([f"`{name}`", key.help] for name, key in BUILT_IN_KEYS.items())),
    "fields": table(
        ["Field", "Default", "Range", "Meaning"],
        (field_row(schema, field) for schema in components.COMPONENTS for field in schema.fields),
    ),
    "renames": table(["Origin 0.1.0", "Later"], ([f"`{a}`", f"`{b}`"] for a, b in grammar.RENAMES.items())),
    "lint": table(["Code", "Meaning", "One-click fix"], ([f"`{k.code}`", k.meaning, k.repair] for k in Lint)),
}


@pytest.mark.parametrize("name", TABLES)
def test_a_table_matches_the_declarations(name):
    assert f"\n{TABLES[name]}\n" in PAGE.read_text(encoding="utf-8"), TABLES[name]
