"""`file.terrain`."""

from engine.ogt.document import Entry
from engine.ogt.typescript.lifting import Lifter
from engine.ogt.typescript.mapping import Block, Data, Member, given
from engine.ogt.typescript.members import (
    Alternatives,
    Fields,
    Flagged,
    InsideKinds,
    Many,
    One,
    Unshown,
    line,
    lines,
)
from engine.ogt.typescript.values import Value
from engine.ogt.typescript.viewing import Row, Viewer, Word
from engine.ogt.typescript.words import ANYTHING, NUMBER, NUMBERS, PAIR, RAW_PATH, REF

_HEIGHT = line("height", PAIR)
_FIELD = Block(
    "heightfield",
    "A `field`",
    *lines(NUMBER, "columns rows", is_required=True),
    line("heights", NUMBERS, is_required=True),
    braces=True,
)


class _Field(One):
    """Without its heights there is no terrain, and it must not pass for a flat one."""

    def show(self, owner: Value, what: str, row: Row, viewer: Viewer) -> bool:
        super().show(owner, what, row, viewer)
        row.children = [child for child in row.children if len(child.children) == len(_FIELD.members)]
        return True


_PAINTING = {"biomes", "moisture"}


class _Generated(Member):
    @property
    def names(self) -> tuple[str, ...]:
        return ("columns", "rows")

    def show(self, owner: Value, what: str, row: Row, viewer: Viewer) -> bool:
        samples = Row("samples", owner)
        for name in self.names:
            value = given(owner, name)
            samples.words += (value and NUMBER.show(value, name, viewer)) or [Word("257", owner)]
        row.children.append(Row("generate", owner, children=[samples]))
        return True

    def lift(self, entry: Entry, data: Data, lifter: Lifter) -> bool:
        for block in entry.all("generate")[:1]:
            lifter.taken.add(block)
            if (samples := block.first("samples")) and (counts := PAIR.lift(samples, lifter)):
                data["columns"], data["rows"] = lifter.take(samples, counts[0]), counts[1]
        return True


class _Seed(One):
    """`.ogt` has one only for generated heights, and in their block."""

    def show(self, owner: Value, what: str, row: Row, viewer: Viewer) -> bool:
        block = next((child for child in row.children if child.key == "generate"), None)
        return (
            super().show(owner, what, block, viewer)
            if block
            else Unshown("seed").show(owner, what, row, viewer)
        )

    def lift(self, entry: Entry, data: Data, lifter: Lifter) -> bool:
        return super().lift(entry.first("generate") or entry, data, lifter)


_SOURCES: Alternatives = {
    "image": ("heightmap", [line("source", RAW_PATH, "heightmap", is_required=True), _HEIGHT]),
    "heightfield": ("heightfield", [_Field("field", _FIELD, is_required=True, is_foreign=True)]),
    "noise": ("generate", [_Generated(), _HEIGHT, Unshown("noise", "mask")]),
}
TERRAIN = Block(
    "terrain",
    "A terrain",
    InsideKinds("source", "A source", _SOURCES, is_vital=False),
    line("size", PAIR),
    line("holes", RAW_PATH),
    _Seed("seed", line("seed", NUMBER).shape),
    Flagged(
        "process", lambda value: value.is_computed or bool(value.gaps or value.members.keys() - _PAINTING)
    ),
    Flagged("edits"),
    *lines(NUMBER, "tile heightBlend"),
    *lines(ANYTHING, "castShadows"),
    Many("layers", Block("layer", "A layer", Fields(dict.fromkeys(("albedo", "normal"), REF)), braces=True)),
    Unshown("control", "albedoArray", "normalArray", "lod", "collision"),
)
