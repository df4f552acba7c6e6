"""`file.tileset` and `file.tilemap`."""

from engine.ogt.document import Entry
from engine.ogt.spelling import spell_name, spell_number
from engine.ogt.tokens import TokenKind
from engine.ogt.typescript.lifting import Lifter, Number
from engine.ogt.typescript.mapping import Block, Data, Line, Member, given, kind_of, show_members
from engine.ogt.typescript.members import KIND, Head, Many, Named, Single, Unshown, line, lines
from engine.ogt.typescript.values import Value
from engine.ogt.typescript.viewing import Row, Viewer, Word
from engine.ogt.typescript.words import (
    ANYTHING,
    ARGUMENT,
    BOOL,
    NAME,
    NUMBER,
    NUMBERS,
    PAIR,
    REF,
    TEXT,
    choice,
    switch,
)

MAX_LIFTED_CELLS = 500_000

_MIRRORED, _DIAGONAL = 0xC000_0000, 0x2000_0000


class _Joined(Member):
    """Several numbers that `.ogt` writes on one line."""

    def __init__(self, key: str, names: str) -> None:
        self.key, self.heads = key, [Head(name, NUMBER, is_required=True) for name in names.split()]

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(head.name for head in self.heads)

    def show(self, owner: Value, what: str, row: Row, viewer: Viewer) -> bool:
        joined = Row(self.key, given(owner, self.names[0]) or owner)
        shown = [head.show(owner, what, joined, viewer) for head in self.heads]
        row.children += [joined] * all(shown)
        return True

    def lift(self, entry: Entry, data: Data, lifter: Lifter) -> bool:
        joined = entry.first(self.key)
        if joined and all(head.lift(joined, data, lifter) for head in self.heads):
            data[self.names[0]] = lifter.take(joined, data[self.names[0]])
        return True


def _spell_id(name: str) -> str:
    return name if name.isascii() and name.isdigit() and len(name) < 10 else spell_name(name)


class _Tiles(Single):
    _RECTANGLE = _Joined("collide", "x y w h")
    _OTHERS = Unshown("collision", is_lost=False), Unshown("polygons", "animation")

    def show(self, owner: Value, what: str, row: Row, viewer: Viewer) -> bool:
        tiles = given(owner, self.name)
        for id, tile in tiles.members.items() if tiles and viewer.is_a(tiles, dict, "`tiles`") else ():
            shown = Row("tile", tile, [Word(_spell_id(id), tile)])
            collision = (
                given(tile, "collision")
                if show_members(self._OTHERS, tile, "A tile", shown, viewer)
                else None
            )
            kind = collision and kind_of(collision, "A collision", dict.fromkeys(("full", "rect")), viewer)
            if collision and kind:
                members = (KIND, self._RECTANGLE) if kind == "rect" else (KIND,)
                show_members(members, collision, "A collision", shown, viewer)
                shown.key = "tile" if kind == "rect" else "solid"
                row.children.append(shown)
        return True

    def lift(self, entry: Entry, data: Data, lifter: Lifter) -> bool:
        tiles: Data = {}
        for child in (*entry.all("solid"), *entry.all("tile")):
            collision: Data = {"kind": "full" if child.key == "solid" else "rect"}
            self._RECTANGLE.lift(child, collision, lifter)
            if child.numbers and (child.key == "solid" or "x" in collision):
                first, *others = (spell_number(id) for id in child.numbers)
                tiles.setdefault(first, lifter.take(child, {"collision": collision}))
                tiles |= {id: {"collision": collision} for id in others}
        return self.store(data, tiles or None)


_AUTO_TILING = Block(
    "terrain",
    "A terrain",
    Head("name", is_required=True),
    line("mode", choice("bitmask16", "blob47"), default="bitmask16"),
    Named("rules", Line("rule", NUMBER), _spell_id, default={}),
    line("default", NUMBER, is_required=True),
    line("edgeFilled", switch({True: "filled", False: "empty"}), "edge"),
)
TILESET = Block(
    "tileset",
    "A tileset",
    line("texture", REF),
    _Joined("grid", "tileWidth tileHeight columns rows"),
    *lines(NUMBER, "margin spacing"),
    line("filter", NAME),
    _Tiles("tiles"),
    Many("terrains", _AUTO_TILING),
    Unshown("conform"),
)


def _declared(viewer: Viewer, name: str) -> float:
    value = viewer.top.get(name)
    return value.data if value and isinstance(value.data, float) and value.data > 0 else 1.0


def _written(entry: Entry, key: str, index: int) -> float:
    found = entry.document.root.first(key)
    return found.numbers[index] if found and len(found.numbers) > index and found.numbers[index] > 0 else 1.0


class _Cells(Single):
    """0 is empty, and any other cell is its id + 1, with bits for mirroring. An auto-tiled one is 0 or 1."""

    def show(self, owner: Value, what: str, row: Row, viewer: Viewer) -> bool:
        value = self.find(owner, what, viewer)
        if not value or NUMBERS.show(value, self.name, viewer) is None:
            return True
        width, height = (int(_declared(viewer, side)) or 1 for side in ("width", "height"))
        cells = [int(item.data) % 2**32 for item in value.items]
        if len(cells) != width * height:
            message = f"There are {len(cells):,} cells, and the map has room for {width * height:,}."
            viewer.error(value.span.start, "bad-value", message, "Give width × height of them.")
        elif flipped := next(
            (item for item, cell in zip(value.items, cells, strict=True) if cell & _DIAGONAL), None
        ):
            viewer.error(
                flipped.span.start, "bad-value", "A tile cannot be flipped diagonally.", "Only mirror it."
            )
        else:
            if any(cell & _MIRRORED for cell in cells):
                viewer.unshown.append(("the mirroring of cells", value))
            lowest = 0 if given(owner, "terrain") else -1
            words = [
                Word(str((cell & ~_MIRRORED) + lowest), i) for cell, i in zip(cells, value.items, strict=True)
            ]
            row.children += [
                Row("row", words[at].value, words[at : at + width]) for at in range(0, len(cells), width)
            ]
        return True

    def lift(self, entry: Entry, data: Data, lifter: Lifter) -> bool:
        legend = {each.name: each.values[1].number for each in entry.all("legend") if len(each.values) == 2}
        ids: list[float | None] = []
        for row in entry.all("row"):
            is_text = len(row.values) == 1 and row.values[0].kind is TokenKind.STRING
            ids += map(legend.get, row.values[0].text) if is_text else row.numbers
        count = int(_written(entry, "size", 0) * _written(entry, "size", 1))
        if count > MAX_LIFTED_CELLS:
            return False
        lifter.taken.update(entry.all("legend", "row"))
        above = 0 if entry.first("terrain") else 1
        cells = [0 if id is None or id < 0 else id + above for id in ids] or [0] * count
        return self.store(data, list(map(Number, cells)))


class _Repeats(Member):
    @property
    def names(self) -> tuple[str, ...]:
        return ("repeatX", "repeatY")

    def show(self, owner: Value, what: str, row: Row, viewer: Viewer) -> bool:
        values = {name[-1].lower(): given(owner, name) for name in self.names}
        words = [
            Word(axis, v) for axis, v in values.items() if v and BOOL.show(v, "repeat", viewer) and v.data
        ]
        row.children += [Row("repeat", words[0].value, words)] if words else []
        return True

    def lift(self, entry: Entry, data: Data, lifter: Lifter) -> bool:
        if (repeat := entry.first("repeat")) and set(axes := "".join(repeat.spellings)) <= {"x", "y"}:
            data |= {f"repeat{axis.upper()}": lifter.take(repeat, True) for axis in axes}
        return True


class _Spot(Member):
    """A declaration has world units with y up, and `.ogt` has cells with y down."""

    @property
    def names(self) -> tuple[str, ...]:
        return ("x", "y", "width", "height")

    def show(self, owner: Value, what: str, row: Row, viewer: Viewer) -> bool:
        unit = _declared(viewer, "unit")
        scales = self._scales(unit, unit * _declared(viewer, "tileHeight") / _declared(viewer, "tileWidth"))
        values = [given(owner, name) for name in self.names]
        spot = Row("rect" if any(values[2:]) else "at", owner)
        for name, value, scale in list(zip(self.names, values, scales, strict=True))[
            : 4 if any(values[2:]) else 2
        ]:
            if value is None and name in "xy":
                viewer.missing(owner, name, what)
            cells = value.data / scale if value and NUMBER.show(value, name, viewer) and scale else 0
            spot.words.append(Word(spell_number(round(cells, 9) if abs(cells) < 1e15 else 0), value or owner))
        row.children.append(spot)
        return True

    def lift(self, entry: Entry, data: Data, lifter: Lifter) -> bool:
        unit = _written(entry, "unit", 0)
        scales = self._scales(unit, unit * _written(entry, "tile", 1) / _written(entry, "tile", 0))
        spot = entry.first("rect") or entry.first("at")
        lifter.taken.update([spot] if spot else ())
        numbers = (spot.numbers if spot else ()) or (0, 0)
        data |= {
            n: Number(round(x * scale, 9)) for n, x, scale in zip(self.names, numbers, scales, strict=False)
        }
        return True

    def _scales(self, across: float, down: float) -> tuple[float, ...]:
        return across, -down, across, down


class _Orientation(Single):
    def show(self, owner: Value, what: str, row: Row, viewer: Viewer) -> bool:
        value = given(owner, self.name)
        orientations = choice("orthogonal", "isometric", "staggered", "hex", "hexFlat")
        if value and orientations.show(value, self.name, viewer) and value.data != "orthogonal":
            viewer.unshown.append((self.name, value))
            message, fix = (
                "Playbench lays out this map's grid as if it were orthogonal.",
                "Do not rely on its paths.",
            )
            viewer.report.warning(viewer.source.place(value.start), "orientation", message, fix)
        return True

    def lift(self, entry: Entry, data: Data, lifter: Lifter) -> bool:
        return True


_LAYER = Block(
    "layer",
    "A layer",
    Head("name", is_required=True),
    line("tileset", NUMBER, default=Number(0)),
    *lines(BOOL, "collision visible lit"),
    line("terrain", NAME),
    line("offset", PAIR),
    *lines(NUMBER, "z opacity colliderLayers colliderMask"),
    line("parallax", ANYTHING),
    _Repeats(),
    _Cells("cells", is_required=True),
    Unshown("cellColliders"),
    braces=True,
)
_OBJECT = Block(
    "object",
    "An object",
    Head("name", is_required=True),
    line("kind", TEXT, default=""),
    _Spot(),
    Named("properties", Line("prop", ARGUMENT)),
)
TILEMAP = Block(
    "tilemap",
    "A tilemap",
    _Joined("size", "width height"),
    _Joined("tile", "tileWidth tileHeight"),
    line("unit", NUMBER),
    _Orientation("orientation"),
    Many("tilesets", Line("tileset", REF), default=[]),
    Many("layers", _LAYER, default=[]),
    Many("objects", _OBJECT),
)
