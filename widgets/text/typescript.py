"""Colours for a line of a TypeScript declaration."""

import re

from engine.ai import grammar
from engine.editor.behaviour.cards import FAMILY_ROLES
from engine.view.colours import Role

_STRING = r"""(?:"(?:[^"\\]|\\.)*+"?|'(?:[^'\\]|\\.)*+'?|`(?:[^`\\]|\\.)*+`?)"""
_PIECE = re.compile(
    rf"(?P<comment>//.*|/\*.*?(?:\*/|(?P<open>$)))"
    rf"|(?P<key>(?:{_STRING}|[\w$]++)(?=\s*+:))"
    rf"|(?P<string>{_STRING})"
    r"|(?P<number>\b(?:\d[\w.]*+|true\b|false\b))"
    r"|(?P<keyword>\b(?:import|export|default|from|const|as|satisfies|new|enum|type)\b)"
    r"|(?P<name>[\w$]++)"
    r"|(?P<mark>[][{}(),;:]++)"
)
_ROLES: dict[str, Role] = {
    "comment": "dim",
    "key": "blue",
    "string": "green",
    "number": "yellow",
    "keyword": "teal",
    "name": "text",
    "mark": "dim",
}
_DECLARED_KINDS = {"move-to": "move_to", "subtree": "use", "game": "action", "action": ""}


def coloured_runs(line: str, starts_in_comment: bool) -> tuple[list[tuple[int, int, Role]], bool]:
    """And whether the line ends inside a block comment. A node's `kind` has the colour of its card."""
    if starts_in_comment and "*/" not in line:
        return [(0, len(line), "dim")], True
    start = line.index("*/") + 2 if starts_in_comment else 0
    runs: list[tuple[int, int, Role]] = [(0, start, "dim")]
    key, is_open = "", False
    for piece in _PIECE.finditer(line, start):
        sort, word = piece.lastgroup or "name", piece[0].strip("\"'`")
        kind = (
            grammar.BY_KEYWORD.get(_DECLARED_KINDS.get(word, word))
            if (sort, key) == ("string", "kind")
            else None
        )
        runs.append((*piece.span(), FAMILY_ROLES[kind.family] if kind else _ROLES[sort]))
        key, is_open = word if sort == "key" else key, piece["open"] is not None
    return runs, is_open
