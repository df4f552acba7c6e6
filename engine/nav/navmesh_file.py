"""`type navmesh` files: what to bake, and for what size of agent.

Origin passes over most slips in silence and uses a default. So does this reader, but with a warning.
"""

import math
import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from engine.arrays import Quat, Vec3
from engine.nav.lenient_fields import read_block, read_value, warn_repeated
from engine.nav.markup import NO_MARKUP, Markup
from engine.nav.markup_reader import read_markup
from engine.nav.settings import AGENT, CELLS, MAX_PROFILES, BakeSettings
from engine.nav.shapes import Bounds
from engine.ogt.assets import Assets
from engine.ogt.document import Document, Entry
from engine.ogt.problems import Place, Refused, Report, Severity
from engine.ogt.project_file import project_settings
from engine.ogt.schema import Field, Kind, Schema, report_unknown
from engine.ogt.tokens import excerpt

_PROFILE_NAME = re.compile(r"[A-Za-z0-9_-]+")
_ZERO, _ONE, _NO_TURN = (0.0, 0.0, 0.0), (1.0, 1.0, 1.0), (0.0, 0.0, 0.0, 1.0)
_QUATERNION = Field("quaternion", Kind.QUAT, _NO_TURN, "Its turn, as x y z w.")

BOX = Schema(
    "box",
    "A solid block.",
    (
        Field("center", Kind.VEC3, _ZERO, "Its middle.", unit="m"),
        Field("size", Kind.VEC3, _ONE, "Its full extent.", low=0, unit="m"),
        _QUATERNION,
    ),
)
MODEL = Schema(
    "model",
    "A glTF's triangles: scaled, then turned, then moved.",
    (
        Field("position", Kind.VEC3, _ZERO, "Where its origin goes.", unit="m"),
        _QUATERNION,
        Field("scale", Kind.VEC3, _ONE, "Its stretch along each axis."),
    ),
)
TERRAIN = Schema(
    "terrain",
    "A terrain's surface.",
    (
        Field("position", Kind.VEC3, _ZERO, "Where its centre goes.", unit="m"),
        Field("step", Kind.I32, 1, "Height samples to a quad's side.", low=1),
    ),
)
BOUNDS = Schema(
    "bounds",
    "The part of the level that is baked.",
    (
        Field("min", Kind.VEC3, (-10.0, -10.0, -10.0), "Its lowest corner.", unit="m"),
        Field("max", Kind.VEC3, (10.0, 10.0, 10.0), "Its highest corner.", unit="m"),
    ),
)

_SOURCE_ORDER = ("scene", "box", "model", "terrain")
_SINGLE_KEYS = ("bounds", "scene", *CELLS.by_name)
_KEYS = (*_SINGLE_KEYS, "agent", "box", "model", "terrain", "area", "link")


class Profile(NamedTuple):
    """An `agent` block. Each bakes a mesh of its own."""

    name: str
    settings: BakeSettings
    entry: Entry | None = None


@dataclass(frozen=True)
class SceneSource:
    entry: Entry
    path: Path


@dataclass(frozen=True)
class BoxSource:
    entry: Entry
    center: Vec3
    size: Vec3
    quaternion: Quat


@dataclass(frozen=True)
class ModelSource:
    entry: Entry | None
    """None for a loose model, which no file names."""
    path: Path
    position: Vec3 = _ZERO
    quaternion: Quat = _NO_TURN
    scale: Vec3 = _ONE


@dataclass(frozen=True)
class TerrainSource:
    entry: Entry
    path: Path
    position: Vec3
    step: int


Source = SceneSource | BoxSource | ModelSource | TerrainSource


@dataclass(frozen=True)
class NavmeshFile:
    file: str
    profiles: tuple[Profile, ...]
    """At least one. The first is the default."""
    bounds: Bounds | None
    sources: tuple[Source, ...]
    """In the order that their triangles are gathered."""
    cell_size_line: int = 1
    markup: Markup = NO_MARKUP

    @property
    def settings(self) -> BakeSettings:
        return self.profiles[0].settings

    def for_agent(self, name: str) -> "NavmeshFile":
        """With that profile alone. Raises `Refused` if there is none."""
        for profile in self.profiles:
            if profile.name == name:
                return replace(self, profiles=(profile,))
        names = ", ".join(profile.name for profile in self.profiles if profile.name)
        fix = f"Use one of: {names}." if names else "Add an `agent` block of that name."
        raise Refused.file(self.file, "unknown-agent", f"No `agent` is called {excerpt(name)}.", fix)


_DEFAULT_PROFILES = (Profile("", BakeSettings()),)


def navmesh_for_model(path: Path) -> NavmeshFile:
    return NavmeshFile(str(path), _DEFAULT_PROFILES, None, (ModelSource(None, path),))


def read_navmesh(document: Document, assets: Assets, report: Report) -> NavmeshFile:
    root, reported = document.root, len(report)
    if document.type not in ("navmesh", ""):  # with no type, the header's own problem says so
        message = f"This is a file of type {excerpt(document.type)}, not a navmesh."
        report.error(Place(document.file), "wrong-type", message, "Name a file that starts `type navmesh`.")
        return NavmeshFile(document.file, _DEFAULT_PROFILES, None, ())
    _check_keys(root, report)
    later = Report()
    profiles, markup = _read_profiles(root, report, later), read_markup(root, later)
    _report_for_release(root, assets, later, report)
    bounds = _read_bounds(root.first("bounds"), report)
    entries = [entry for key in _SOURCE_ORDER for entry in root.all(key)[: 1 if key == "scene" else None]]
    sources = tuple(filter(None, (_read_source(entry, assets, report) for entry in entries)))
    if document.type and not sources and not Report(report[reported:]).errors:
        fix = "Add a `box`, `model`, `scene` or `terrain` line."
        report.error(Place(document.file), "no-triangles", "There are no triangles to bake.", fix)
    line = (root.first("cellSize") or root).place.line
    return NavmeshFile(document.file, profiles, bounds, sources, line, markup)


def _check_keys(root: Entry, report: Report) -> None:
    seen = set()
    for entry in root.children:
        if entry.key in AGENT.by_name:
            message = f"`{entry.key}` cannot stand at the top of a navmesh."
            report.error(entry, "unknown-entry", message, "Move it into the `agent { }` block.")
        elif entry.key not in _KEYS:
            report_unknown(report, entry, "a line of a navmesh", _KEYS)
        elif entry.key in seen and entry.key in _SINGLE_KEYS:
            warn_repeated(entry, report)
        seen.add(entry.key)


def _report_for_release(root: Entry, assets: Assets, later: Report, report: Report) -> None:
    """`later` is what a release with areas, links and profiles would say. An early one gets only warnings."""
    named = next((entry for entry in root.all("agent") if entry.values), None)
    firsts = list(filter(None, (named, root.first("area"), root.first("link"))))
    project = project_settings(assets) if later or firsts else None
    if project is None or project.generation.is_late:
        report += later
        return
    report += [replace(problem, severity=Severity.WARNING) for problem in later]
    for entry in firsts if project.engine else ():
        what = "bakes only its first `agent`" if entry is named else f"refuses `{entry.key}` lines"
        message = f"Origin {project.engine} {what}. Playbench runs them as a later release would."
        report.warning(
            entry, "other-release", message, "Name a later `engine` in project.ogt, or remove them."
        )


def _read_profiles(root: Entry, report: Report, later: Report) -> tuple[Profile, ...]:
    cells = [read_value(field, root.first(field.name), report) for field in CELLS.fields]
    profiles: dict[str, Profile] = {}
    for entry in root.all("agent"):
        name = entry.values[0].text if entry.values else ""
        if entry.values and not _PROFILE_NAME.fullmatch(name):
            fix = "Use only letters, digits, `_` and `-`."
            later.error(entry.value_place(), "bad-agent", f"{excerpt(name)} cannot name an agent.", fix)
        elif name in profiles:
            message = f"An earlier `agent` is called {excerpt(name)}." if name else "Two agents have no name."
            later.error(entry, "repeated-agent", message, "Give it a name of its own, as in `agent ogre {`.")
        elif len(profiles) == MAX_PROFILES:
            later.error(entry, "too-large", f"A navmesh holds at most {MAX_PROFILES} agents.", "Merge some.")
            break
        else:
            settings = BakeSettings(*read_block(AGENT, entry, report).values(), *cells)
            profiles[name] = Profile(name, settings, entry)
    if not profiles:
        return (Profile("", BakeSettings(*AGENT.defaults().values(), *cells)),)
    return tuple(sorted(profiles.values(), key=lambda profile: bool(profile.name)))


def _read_bounds(block: Entry | None, report: Report) -> Bounds | None:
    if block is None:
        return None
    bounds = Bounds(*read_block(BOUNDS, block, report).values())
    if axes := [axis for axis, low, high in zip("xyz", *bounds, strict=True) if low > high]:
        message = f"`min` is above `max` on {' and '.join(axes)}, so little or nothing is baked."
        report.warning(block, "inverted-bounds", message, "Swap those numbers.")
    return bounds


def _read_source(entry: Entry, assets: Assets, report: Report) -> Source | None:
    if entry.key == "box":
        return BoxSource(entry, **read_block(BOX, entry, report))
    if not (entry.values and entry.spellings[0].startswith('"')):
        place, fix = entry.value_place(), "Give its path in quotes."
        if entry.key == "scene":
            report.warning(place, "no-path", "`scene` has no quoted path, so it is ignored.", fix)
        else:
            report.error(place, "no-path", f"`{entry.key}` has no quoted path.", fix)
        return None
    path = assets.locate(entry, report)
    if entry.key == "scene":
        return SceneSource(entry, path) if path else None
    if entry.key == "terrain":
        values = read_block(TERRAIN, entry, report)
        return TerrainSource(entry, path, values["position"], max(values["step"], 1)) if path else None
    values = read_block(MODEL, entry, report)
    if path and path.suffix.lower() == ".obj":
        message = "Playbench bakes this OBJ, but Origin's cook wants glTF."
        report.warning(entry.value_place(), "obj-model", message, "Export it as .glb for the game.")
    if math.prod(values["scale"]) < 0:
        message = "This scale mirrors the model. Origin does not correct that, so its floors face down."
        report.warning(entry, "mirrored-model", message, "Mirror it in the modelling tool instead.")
    return ModelSource(entry, path, **values) if path else None
