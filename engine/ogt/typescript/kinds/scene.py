"""`file.scene` and `file.prefab`. As in `.ogt`, the view names the engine's records without their prefix."""

from dataclasses import dataclass

from engine.ogt.document import Entry
from engine.ogt.enums import NAMED_ENUMS
from engine.ogt.problems import FileSplice
from engine.ogt.spelling import is_word
from engine.ogt.tokens import excerpt
from engine.ogt.typescript.lifting import Lifter, Number
from engine.ogt.typescript.mapping import Block, Data, Kinds, Later, given
from engine.ogt.typescript.members import KIND, Fields, Head, Many, One, Single, Unshown, line, lines
from engine.ogt.typescript.values import Value
from engine.ogt.typescript.viewing import Row, Viewer, Word
from engine.ogt.typescript.words import BOOL, NUMBERS, POINT, QUATERNION, REF, TEXT, Type, choice, several

PREFIX = "og."

_TYPES: dict[str, dict[str, Type]] = {
    "Transform": {"position": POINT, "quaternion": QUATERNION, "scale": POINT},
    "AiAgent": {"behaviour": REF},
    "NavFilter": dict.fromkeys(("areaCosts", "excluded"), NUMBERS),
    "AudioSource": {"sound": REF},
    "AudioEvent": {"sounds": several("an array of refs", REF), "weights": NUMBERS},
    "AudioSnapshot": dict.fromkeys(("volume", "lowpass", "highpass"), NUMBERS),
    **{name: {} for name in ("NavAgent", "Perception", "Perceivable", "Steering")},
}
"""The fields that one line of `.ogt` does not tell the type of."""
_LANES = "xyzw"
_LINES = ("entity", "model", "scene", "prefab", "static", "override", "remove")


def _is_lanes(value: Value) -> bool:
    """As a schema writes a vector's default."""
    lanes = value.members
    is_vector = len(lanes) > 1 and lanes.keys() == set(_LANES[: len(lanes)])
    return is_vector and all(isinstance(lane.data, float) for lane in lanes.values())


def _record(name: str, is_engines: bool) -> Block:
    types = _TYPES.get(name, {}) | {f: choice(*names) for f, names in NAMED_ENUMS.get(name, {}).items()}
    return Block(name, excerpt(name), Fields(types if is_engines else {}), braces=True)


@dataclass(frozen=True, eq=False)
class _Records(Single):
    """Components are blocks of their own name. Resources have a keyword first."""

    keyword: str = ""

    def show(self, owner: Value, what: str, row: Row, viewer: Viewer) -> bool:
        records = given(owner, self.name)
        if not records or not viewer.is_a(records, dict, f"`{self.name}`"):
            return True
        for declared, value in records.members.items():
            name = declared.removeprefix(PREFIX)
            if not is_word(name) or name in _LINES:
                viewer.error(
                    value.start, "bad-value", f"{excerpt(declared)} is no record's name.", "Correct it."
                )
            elif declared in _TYPES or declared in NAMED_ENUMS:
                message, repair = (
                    "The engine's records have a prefix here.",
                    viewer.rekey(value, PREFIX + name),
                )
                viewer.error(value.start, "no-prefix", message, f"Change it to `{PREFIX}{name}`.", *repair)
            elif vector := next(filter(_is_lanes, value.members.values()), None):
                array = viewer.style.inline(
                    [Number(vector.members[lane].data) for lane in _LANES[: len(vector.data)]]
                )
                message, fix = "A scene writes a vector as an array.", f"Write `{array}`."
                viewer.error(vector.span.start, "bad-value", message, fix, FileSplice(*vector.span, array))
            elif child := _record(name, name != declared).show(value, name, viewer):
                viewer.spend(len(name))
                viewer.game_records |= {name} & {declared}
                if self.keyword:
                    child.key, child.words = self.keyword, [Word(name, value)]
                row.children.append(child)
        return True

    def lift(self, entry: Entry, data: Data, lifter: Lifter) -> bool:
        records: Data = {}
        for child in entry.all(self.keyword) if self.keyword else entry.children:
            name = ((child.name or "") if self.keyword else child.key).removeprefix(PREFIX)
            declared = name if name in lifter.game_records else PREFIX + name
            if is_word(name) and name not in _LINES and declared not in records and child.has_block:
                records[declared] = lifter.take(child, _record(name, name != declared).lift(child, lifter))
        return self.store(data, records or None)


_PATH = Head("path", TEXT, is_required=True)
_OWN = line("model", REF), line("static", BOOL), _Records("components")


class _Removal(Block):
    def show(self, value: Value, name: str, viewer: Viewer) -> Row | None:
        if row := super().show(value, name, viewer):
            row.is_foreign = True
        return row


_EDIT = Kinds(
    "An edit",
    {
        "override": Block("override", "An override", KIND, _PATH, *_OWN, braces=True),
        "remove": _Removal("remove", "A removal", KIND, _PATH, Head("component", TEXT)),
    },
)
_ENTITY: Block = Block(
    "entity",
    "An entity",
    Head("name", TEXT, '""', default=""),
    *lines(REF, "scene prefab"),
    *_OWN,
    Many("edits", _EDIT),
    Many("children", Later("entity", lambda: _ENTITY)),
)
SCENE = Block(
    "scene",
    "A scene",
    line("name", TEXT),
    _Records("resources", "resource"),
    Many("entities", _ENTITY),
    Unshown("streams", "hlod", "paths"),
)
PREFAB = Block(
    "prefab", "A prefab", line("base", REF, is_foreign=True), One("entity", _ENTITY, is_required=True)
)
