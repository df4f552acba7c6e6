"""`file.import`. Its view is the `type import` file that would lie beside the raw one, and names that."""

from engine.ogt.document import Entry
from engine.ogt.spelling import quote
from engine.ogt.typescript.lifting import Lifter
from engine.ogt.typescript.mapping import Block, Data, Line, Shape, kind_of
from engine.ogt.typescript.members import KIND, Flagged, Named, Unshown, line, lines
from engine.ogt.typescript.values import Value
from engine.ogt.typescript.viewing import Row, Viewer
from engine.ogt.typescript.words import BOOL, NUMBER, NUMBERS, RAW_PATH, REF, TEXT, choice, either

_SOURCE = line("source", RAW_PATH, is_required=True, is_foreign=True)
_OUTER = KIND, Unshown("source", is_lost=False)
_AXIS = choice("+x", "-x", "+y", "-y", "+z", "-z")
_SETTINGS = {
    "sound": Block(
        "sound",
        "A sound import",
        *_OUTER,
        line("codec", choice("qoa", "opus")),
        line("stream", BOOL),
        *lines(NUMBER, "chunk bitrate"),
        braces=True,
    ),
    "tilemap": Block(
        "tilemap",
        "A tilemap import",
        *_OUTER,
        line("unit", NUMBER),
        line("level", either("a name or a number", TEXT, NUMBER)),
        line("solid", NUMBERS),
        line("tileset", REF),
        Named("tilesets", Line("outside", REF), quote, is_foreign=True),
        Unshown("textures"),
        braces=True,
    ),
    "model": Block(
        "model",
        "A model import",
        *_OUTER,
        *lines(_AXIS, "front up", is_foreign=True),
        Flagged("process"),
        is_open=True,
        braces=True,
    ),
    **{
        kind: Block(kind, "An import", *_OUTER, is_open=True, braces=True)
        for kind in ("texture", "font", "rive")
    },
}


class _Import(Shape):
    keys = ("import",)

    def show(self, value: Value, name: str, viewer: Viewer) -> Row | None:
        kind = kind_of(value, "An import", _SETTINGS, viewer)
        if not (settings := kind and _SETTINGS[kind].show(value, name, viewer)):
            return None
        row = Row("import", value)
        _SOURCE.show(value, "An import", row, viewer)
        row.children.append(settings)
        return row

    def lift(self, entry: Entry, lifter: Lifter) -> Data | None:
        blocks = entry.all(*_SETTINGS)
        if not blocks:
            return None
        data: Data = {"kind": blocks[0].key}
        lifter.taken.add(blocks[0])
        _SOURCE.lift(entry, data, lifter)
        return data | _SETTINGS[blocks[0].key].lift(blocks[0], lifter)


IMPORT = _Import()
