"""The `area` and `link` lines of a navmesh file."""

from typing import Any

from engine.nav.lenient_fields import read_block, read_value
from engine.nav.markup import AREA_IDS, Area, Link, LinkKind, Markup
from engine.nav.shapes import Box, Cylinder, Prism, Shape
from engine.ogt.document import Entry
from engine.ogt.problems import Report
from engine.ogt.schema import BadValue, Field, Kind, Schema

MAX_AREAS = MAX_LINKS = 10_000
MAX_POINTS = 256

_ZERO = (0.0, 0.0, 0.0)

POINT = Field("point", Kind.VEC3, _ZERO, "A corner of a prism's outline; y is unused.", unit="m")
_SHAPE_FIELDS = (
    Field("center", Kind.VEC3, _ZERO, "A box's middle, or the middle of a cylinder's base.", unit="m"),
    Field("size", Kind.VEC3, (1.0, 1.0, 1.0), "A box's full extent.", low=0, unit="m"),
    Field("yaw", Kind.F32, 0.0, "A box's turn about y.", unit="rad"),
    Field("radius", Kind.F32, 1.0, "With this, it is a cylinder.", low=0, unit="m"),
    Field("height", Kind.F32, 2.0, "A cylinder's height.", low=0, unit="m"),
    Field("bottom", Kind.F32, -1.0, "A prism's lowest y.", unit="m"),
    Field("top", Kind.F32, 2.0, "A prism's highest y.", unit="m"),
)
AREA = Schema(
    "area",
    "Floor that a NavFilter can make costly or keep out of.",
    (Field("id", Kind.I32, 1, "What filters call it.", low=1, high=AREA_IDS - 1), *_SHAPE_FIELDS),
)
LINK = Schema(
    "link",
    "A way between two places that is not walked.",
    (
        Field("id", Kind.U32, 1, "Its own number, by which it is opened and closed.", low=1),
        Field("start", Kind.VEC3, _ZERO, "Where it begins.", unit="m"),
        Field("end", Kind.VEC3, _ZERO, "Where it leads.", unit="m"),
        Field("kind", Kind.ENUM, 0, "How it is crossed.", choices=tuple(k.name.lower() for k in LinkKind)),
        Field("bidirectional", Kind.BOOL, True, "It also leads back."),
        Field("cost", Kind.F32, 0.0, "The walk that it is worth; 0 is its length.", low=0, unit="m"),
        Field("duration", Kind.F32, 0.0, "How long it takes; 0 goes by kind and speed.", low=0, unit="s"),
        Field("open", Kind.BOOL, True, "Whether paths may use it at the start."),
        Field("traverse", Kind.ENUM, 0, "Who moves the agent across.", choices=("engine", "game")),
    ),
)


def read_markup(root: Entry, report: Report) -> Markup:
    areas = [_read_area(entry, report) for entry in _limited(root, "area", MAX_AREAS, report)]
    links: dict[int, Link] = {}
    for entry in _limited(root, "link", MAX_LINKS, report):
        if (link := _read_link(entry, report)) and links.setdefault(link.id, link) is not link:
            message = f"An earlier link has the id {link.id}."
            report.error(entry.first("id") or entry, "repeated-link", message, "Give each its own.")
    return Markup(tuple(filter(None, areas)), tuple(links.values()))


def _read_shape(entry: Entry, values: dict[str, Any], report: Report) -> Shape | None:
    if entry.first("radius"):
        return Cylinder(values["center"], values["radius"], values["height"])
    if points := tuple(read_value(POINT, line, report)[::2] for line in entry.all(POINT.name)):
        return read_prism(entry, points, values["bottom"], values["top"], report)
    return Box(values["center"], values["size"], values["yaw"])


def read_prism(
    entry: Entry, points: tuple[tuple[float, float], ...], bottom: float, top: float, report: Report
) -> Prism | None:
    if not 3 <= len(points) <= MAX_POINTS:
        message = f"An outline has 3 to {MAX_POINTS} points, and this has {len(points):,}."
        report.error(entry, "bad-outline", message, "Add or remove `point` lines.")
        return None
    prism = Prism(points, bottom, top)
    if not prism.is_convex:
        message = "This outline is not convex, so the game may take other floor than Playbench does."
        report.warning(entry, "concave-outline", message, "Split it into convex ones.")
    return prism


def _limited(root: Entry, key: str, most: int, report: Report) -> list[Entry]:
    entries = root.all(key)
    if len(entries) > most:
        report.error(entries[most], "too-large", f"A navmesh holds at most {most:,} {key}s.", "Remove some.")
        return []
    return entries


def _read_area(entry: Entry, report: Report) -> Area | None:
    strict = _read_strictly(AREA, entry, report, required=("id",))
    shape = _read_shape(entry, read_block(AREA, entry, report, "id", POINT.name), report)
    return Area(strict["id"], shape, entry) if strict and shape else None


def _read_link(entry: Entry, report: Report) -> Link | None:
    required, choices = ("id", "start", "end"), ("kind", "traverse")
    strict = _read_strictly(LINK, entry, report, required, choices)
    values = read_block(LINK, entry, report, *required, *choices) | strict
    values |= {name: max(values[name], 0.0) for name in ("cost", "duration")}
    values |= {"kind": LinkKind(values["kind"]), "by_game": bool(values.pop("traverse"))}
    return Link(**values, entry=entry) if strict else None


def _read_strictly(
    schema: Schema, block: Entry, report: Report, required: tuple[str, ...], optional: tuple[str, ...] = ()
) -> dict[str, Any]:
    """The fields over which the cook refuses a block. Empty if it would."""
    values = {}
    for name in (*required, *optional):
        field, line = schema.by_name[name], block.first(name)
        example = f"`{name} {' '.join(field.spell(field.default))}`"
        if line is None and name in required:
            report.error(block, "missing-field", f"This {schema.name} has no `{name}`.", f"Add {example}.")
            continue
        try:
            values[name] = field.checked(field.parse(line.values)) if line else field.default
        except BadValue as error:
            report.error((line or block).value_place(), "bad-value", str(error), f"For example: {example}.")
    return values if len(values) == len(required) + len(optional) else {}
