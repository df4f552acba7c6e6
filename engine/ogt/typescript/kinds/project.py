"""`defineProject`. Its view is a `project.ogt`, less the name and release, which `og-project.json` holds."""

from engine.ogt.typescript.mapping import Block, Line
from engine.ogt.typescript.members import Fields, Head, Many, One, line, lines
from engine.ogt.typescript.words import NAME, NUMBER, REF, TEXT

PROJECT = Block(
    "project",
    "A project",
    *lines(TEXT, "id entry", is_required=True),
    One("create", Block("create", "`create`", Fields({"form": TEXT}), braces=True)),
    *lines(NUMBER, "tick seed"),
    One("scenes", Block("scenes", "`scenes`", Fields(otherwise=REF), braces=True)),
    line("scene", NAME),
    Many(
        "modules",
        Block(
            "module",
            "A module",
            Head("id", is_required=True),
            line("root", TEXT, is_required=True),
            Many("dependsOn", Line("dependsOn", TEXT)),
            is_open=True,
        ),
    ),
    Many("schemas", Line("schema", TEXT)),
    is_open=True,
)
