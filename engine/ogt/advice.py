"""Readers know one syntax, so their advice shows `.ogt`. This rewrites its examples for a declaration."""

import re
from collections.abc import Callable

_EXAMPLES: dict[str, str | Callable[[re.Match[str]], str]] = {
    r"Add a `point x y z` to it": "Add a point, as `[x, y, z]`",
    r"`key (\w+) 0`": r"`keys: { \1: 0 }`",
    r"`route beat \{`": "`routes: { beat: [[0, 0, 0]] }`",
    r"`(?:state|agent) (\w+) \{`": r'`name: "\1"`',
    r"`check sees`": '`{ operand: "sees", op: "truthy" }`',
    r"`sinceHeard below ([\d.]+)`": r'`{ operand: "sinceHeard", op: "below", value: \1 }`',
    r"`move_to lastSeen`": '`{ kind: "move-to", key: "lastSeen" }`',
    r"`set alert 1`": '`{ kind: "set", key: "alert", value: 1 }`',
    r"`command open_gate`": '`name: "open_gate"`',
    r"`score ([\d.]+)`": r'`{ kind: "constant", value: \1 }`',
    r"`score hp inverse 0 100`": '`{ kind: "read", operand: "hp", curve: "inverse", lo: 0, hi: 100 }`',
    r"`policy one`": "`all: false`",
    r"`(freq|decay|step|speed|reach|distance|radius|inertia) ([\d.]+)`": r"`\1: \2`",
    r"`(quaternion|scale|size)((?: -?[\d.]+){2,})`": lambda found: (
        f"`{found[1]}: [{', '.join(found[2].split())}]`"
    ),
    r"`type (behaviour|navmesh|terrain|tileset|tilemap|scene|prefab|sfx)`": r"`file.\1`",
}


def for_declaration(advice: str) -> str:
    for pattern, replacement in _EXAMPLES.items() if "`" in advice else ():
        advice = re.sub(pattern, replacement, advice)
    return advice
