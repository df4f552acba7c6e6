"""Readers know one syntax, so their problems speak of `.ogt`. This rewords them for a declaration."""

import re
from collections.abc import Callable
from typing import TypeAlias

_Rewrites: TypeAlias = dict[str, str | Callable[[re.Match[str]], str]]

_NUMBER = r"-?\d[\d.]*(?:e[-+]?\d+)?"
_VALUES = rf'((?: (?:{_NUMBER}|true|false|"[^"`]*"))+)'
_JOINED = {
    "grid": ("tileWidth", "tileHeight", "columns", "rows"),
    "tile": ("tileWidth", "tileHeight"),
    "collide": ("x", "y", "w", "h"),
}
"""Lines that stand for several members."""


def _value(words: str) -> str:
    values = re.findall(r'"[^"]*"|\S+', words)
    return values[0] if len(values) == 1 else f"[{', '.join(values)}]"


def _member(line: re.Match[str]) -> str:
    names, values = _JOINED.get(line[1], ()), line[2].split()
    if len(names) == len(values):
        return f"`{', '.join(f'{name}: {value}' for name, value in zip(names, values, strict=True))}`"
    return f"`{line[1]}: {_value(line[2])}`"


_MESSAGES: _Rewrites = {
    r"`type (\w+)` file": r"`file.\1`",
    r"does not begin with `type (\w+)`": r"is no `file.\1`",
    r"^A `(grid|tile)` line with \d (.*) is needed": lambda found: (
        f"{', '.join(f'`{name}`' for name in _JOINED[found[1]])} must be {found[2]}"
    ),
    r"^A `size` line with 2 (.*) is needed": r"`width` and `height` must be \1",
    r"^A row is one quoted text, or ids up to (\d+)": lambda found: f"Cells go up to {int(found[1]) + 1}",
    rf"^`(\w+) ({_NUMBER})` is taken": r"`\1: \2` is taken",
    r"^`heightmap` names": "`source` names",
}
_FIXES: _Rewrites = {
    r"Add a `point x y z` to it": "Add a point, as `[x, y, z]`",
    r"(a file that starts `type|a `type) (\w+)`( file)?": r"a `file.\2`",
    r"a `box`, `model`, `scene` or `terrain` line": "`boxes`, `models`, `terrains` or a `scene`",
    r"an `agent` block of that name": "one of that name to `agents`",
    r"one of (its|the navmesh's) `(terrain|link|area)` (blocks|lines)": r"one of \1 `\2s`",
    r"`point` lines": "points",
    r"`use` lines": "`subtree` nodes",
    r"\b(with|as a) `key`": "in `keys`",
    r"as the `heightmap`": "in a `source` of the kind `image`",
    r" along the rows of `grid`": ", row by row",
    r"Write -1 for an empty cell": "Write 0 for an empty cell, and else a tile's id + 1",
    r"digits only, or leave it out to": "a whole number, or 0 to",
    r"Remove this (line|block)": "Remove it",
    r"Move its block": "Move it",
    r"Add `([A-Z]\w+)` to the entity": r'Add `"og.\1": {}` to its `components`',
    r" in its block": " in its `transform`",
    rf"`key (\w+){_VALUES}`": lambda found: f"`keys: {{ {found[1]}: {_value(found[2])} }}`",
    r"`route beat \{`": "`routes: { beat: [[0, 0, 0]] }`",
    r"`(?:state|agent) (\w+) \{`": r'`name: "\1"`',
    r"`check sees`": '`{ operand: "sees", op: "truthy" }`',
    r"`sinceHeard below ([\d.]+)`": r'`{ operand: "sinceHeard", op: "below", value: \1 }`',
    r"`move_to (\w+)`": r'`{ kind: "move-to", key: "\1" }`',
    r"`command open_gate`": '`name: "open_gate"`',
    r"`score ([\d.]+)`": r'`{ kind: "constant", value: \1 }`',
    r"`score hp inverse 0 100`": '`{ kind: "read", operand: "hp", curve: "inverse", lo: 0, hi: 100 }`',
    r"`policy one`": "`all: false`",
    r'`tileset "[^`]*"`': '`tilesets: [ref("base/tiles/city")]`',
    r"`rule (\d+) (\d+)`": r"`rules: { \1: \2 }`",
    r"`size 32 18`": "`width: 32, height: 18`",
    r"`thinkEvery (\d+)`": r"`thinkEveryTicks: \1`",
    rf"`(\w+){_VALUES}`": _member,
}


def for_declaration(message: str, fix: str) -> tuple[str, str]:
    return _rewritten(message, _MESSAGES), _rewritten(fix, _FIXES)


def _rewritten(text: str, rewrites: _Rewrites) -> str:
    for pattern, replacement in rewrites.items():
        text = re.sub(pattern, replacement, text)
    return text
