"""`file.navmesh`."""

from collections.abc import Sequence

from engine.ogt.tokens import Token
from engine.ogt.typescript.lifting import Lifter, Number
from engine.ogt.typescript.mapping import Block, Line
from engine.ogt.typescript.members import Alternatives, Head, Inside, InsideKinds, Many, One, line, lines
from engine.ogt.typescript.values import Value
from engine.ogt.typescript.viewing import Viewer, Word
from engine.ogt.typescript.words import BOOL, NUMBER, PAIR, POINT, QUATERNION, REF, Type, choice


def _spell_on_ground(value: Value, viewer: Viewer) -> list[Word] | None:
    words = PAIR.spell(value, viewer)
    return words and [words[0], Word("0", value), words[1]]


def _read_on_ground(tokens: Sequence[Token], lifter: Lifter) -> list[Number] | None:
    return PAIR.read(tokens[::2], lifter)


_ON_GROUND = Type("two numbers, as [x, z]", _spell_on_ground, _read_on_ground, 3)
_CENTER, _SIZE, _TURN = line("center", POINT), line("size", POINT), line("quaternion", QUATERNION)
TRANSFORM = Inside("transform", "A transform", line("position", POINT), _TURN, line("scale", POINT))

_AREA_SHAPES: Alternatives = {
    "cylinder": ("radius", [_CENTER, line("radius", NUMBER, is_required=True), line("height", NUMBER)]),
    "convex": (
        "point",
        [Many("points", Line("point", _ON_GROUND), default=[]), *lines(NUMBER, "bottom top")],
    ),
    "box": ("", [_CENTER, _SIZE, line("yaw", NUMBER)]),
}
_LINK = Block(
    "link",
    "A link",
    line("id", NUMBER),
    *lines(POINT, "start end"),
    line("kind", choice("jump", "ladder", "door", "teleport")),
    *lines(BOOL, "bidirectional open"),
    *lines(NUMBER, "cost duration"),
    line("traverse", choice("engine", "game")),
    braces=True,
)
_AGENT = Block("agent", "An agent", Head("name"), *lines(NUMBER, "radius height climb slope"), braces=True)
_TERRAIN = Block(
    "terrain",
    "A terrain",
    Head("terrain", REF, is_required=True),
    line("position", POINT),
    line("step", NUMBER),
)
NAVMESH = Block(
    "navmesh",
    "A navmesh",
    Many("agents", _AGENT),
    *lines(NUMBER, "cellSize cellHeight tileSize maxError"),
    One("bounds", Block("bounds", "`bounds`", *lines(POINT, "min max"), braces=True)),
    line("scene", REF),
    Many("boxes", Block("box", "A box", _CENTER, _SIZE, _TURN, braces=True)),
    Many("models", Block("model", "A model", Head("model", REF, is_required=True), TRANSFORM)),
    Many("terrains", _TERRAIN),
    Many(
        "areas",
        Block(
            "area", "An area", line("id", NUMBER), InsideKinds("shape", "A shape", _AREA_SHAPES), braces=True
        ),
    ),
    Many("links", _LINK),
)
