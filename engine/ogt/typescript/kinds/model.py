"""`file.model`: parts made of built-in shapes."""

from engine.ogt.document import Entry
from engine.ogt.spelling import is_word
from engine.ogt.typescript.kinds.navmesh import TRANSFORM
from engine.ogt.typescript.lifting import Lifter
from engine.ogt.typescript.mapping import Block, Data, Member, Shape, given, lift_items, show_members
from engine.ogt.typescript.members import KIND, Fields, Head, Inside, Many, Single, line
from engine.ogt.typescript.values import Value
from engine.ogt.typescript.viewing import Row, Viewer
from engine.ogt.typescript.words import NAME, REF, TEXT

_GEOMETRY = Inside("desc", "A geometry", Fields({"source": REF}))
_PLACEMENT = Block("placement", "A placement", TRANSFORM, is_open=True, braces=True)


def _kind(value: Value, what: str, viewer: Viewer) -> str | None:
    """Any word will do: there are many more kinds than Playbench has use for."""
    if not viewer.is_a(value, dict, what):
        return None
    if (kind := given(value, "kind")) is None:
        viewer.missing(value, "kind", what)
    return kind.data if kind and NAME.show(kind, "kind", viewer) and is_word(kind.data) else None


class _Geometry(Single):
    def show(self, owner: Value, what: str, row: Row, viewer: Viewer) -> bool:
        value = self.find(owner, what, viewer)
        if value and (kind := _kind(value, "A geometry", viewer)):
            row.children.append(shape := Row(kind, value, has_block=True))
            show_members((KIND, _GEOMETRY), value, "A geometry", shape, viewer)
        return True

    def lift(self, entry: Entry, data: Data, lifter: Lifter) -> bool:
        if shape := next((child for child in entry.children if child.key.endswith("Geometry")), None):
            geometry: Data = {"kind": shape.key, "desc": {}}
            _GEOMETRY.lift(shape, geometry, lifter)
            data[self.name] = lifter.take(shape, geometry)
        return True


class _Placements(Many):
    """`.ogt` writes a part's one placement among its other lines."""

    def show(self, owner: Value, what: str, row: Row, viewer: Viewer) -> bool:
        placed = Row("", owner)
        super().show(owner, what, placed, viewer)
        for placement in placed.children:
            placement.is_foreign = True
        row.children += placed.children[0].children if len(placed.children) == 1 else placed.children
        return True

    def lift(self, entry: Entry, data: Data, lifter: Lifter) -> bool:
        only = self.shape.lift(entry, lifter)
        return self.store(data, [only] if only else lift_items(self.shape, entry, lifter) or None)


_PART = line("material", TEXT), _Placements("placements", _PLACEMENT), _Geometry("geometry")
_DESCRIPTIONS: dict[str, Member] = {
    "part": Inside("desc", "A part", *_PART, is_open=True),
    "material": Inside("desc", "A material", Fields()),
}
_NAME = Head("name", TEXT, '""', default="")


class _Item(Shape):
    keys = (*_DESCRIPTIONS, "other")

    def show(self, value: Value, name: str, viewer: Viewer) -> Row | None:
        if not viewer.is_a(value, dict, "An item"):
            return None
        if (content := given(value, "input")) is None:
            viewer.missing(value, "input", "An item")
        if not content or not (kind := _kind(content, "An input", viewer)):
            return None
        is_known = kind in _DESCRIPTIONS
        row = Row(kind if is_known else "other", value, has_block=is_known, is_foreign=not is_known)
        _NAME.show(value, "An item", row, viewer)
        if is_known:
            show_members((KIND, _DESCRIPTIONS[kind]), content, "An input", row, viewer)
        return row

    def lift(self, entry: Entry, lifter: Lifter) -> Data:
        item: Data = {}
        _NAME.lift(entry, item, lifter)
        item["input"] = {"kind": entry.key, "desc": {}}
        if entry.key in _DESCRIPTIONS:
            _DESCRIPTIONS[entry.key].lift(entry, item["input"], lifter)
        return item


class _Model(Shape):
    keys = ("model",)
    _PARTS = Block(
        "model", "A model", KIND, Inside("desc", "`desc`", Many("items", _Item()), is_open=True), is_open=True
    )

    def show(self, value: Value, name: str, viewer: Viewer) -> Row | None:
        kind = _kind(value, "A model", viewer)
        if kind == "geometry":
            return self._PARTS.show(value, name, viewer)
        return Row("model", value, children=[Row("other", value, is_foreign=True)]) if kind else None

    def lift(self, entry: Entry, lifter: Lifter) -> Data:
        return {"kind": "geometry", "desc": {"items": []}} | self._PARTS.lift(entry, lifter)


MODEL = _Model()
