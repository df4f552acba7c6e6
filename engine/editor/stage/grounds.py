"""Choosing a stage's ground, scene and mix. A ground that lies on the other plane takes the stage with it."""

from collections.abc import Callable, Iterator
from functools import partial

from engine.arrays import Vec3
from engine.editor.bindings import Binding, bind_text
from engine.editor.stage import stage_edits, templates
from engine.editor.stage.editor import StageEditor
from engine.editor.stage.facing import heading_of, turn_to
from engine.editor.stage.fields import NONE
from engine.editor.stage.items import ENTITY, entities_in, items_in
from engine.editor.stage.poses import pose_settings, written_pose
from engine.editor.stage.stage_edits import Setting, find_line, with_settings
from engine.level.grid import Grid
from engine.level.tilemaps.load import load_tilemap
from engine.ogt import edits
from engine.ogt.document import Document, Entry
from engine.ogt.problems import Report
from engine.ogt.spelling import quote
from engine.project.session import Session
from engine.sim.stage.ground_reader import GROUND_KEYS
from engine.view.geometry import Pose

MAP_KINDS = ("tilemap", "tiles")

_IS_FLAT = {"tilemap": True, "navmesh": False, "floor": False}


class StageFiles:
    def __init__(self, session: Session) -> None:
        self._session, self._editor = session, session.model(StageEditor)

    def bindings(self) -> list[Binding]:
        def bind(
            name: str, help_text: str, keys: tuple[str, ...], offers: Callable[[], dict[str, str]]
        ) -> Binding:
            def read() -> str:
                return (line.name or line.key) if (line := self._line(keys)) else NONE

            def write(choice: str) -> None:
                with self._session.project.step(f"Change the {name}"):
                    self._set_line(keys, offers().get(choice, ""))

            return bind_text(name, help_text, read, write, lambda: [NONE, *offers()], is_open=False)

        return [
            bind("ground", "What agents walk on.", GROUND_KEYS, self._grounds),
            bind("scene", "A scene of the game's, whose entities it loads.", ("scene",), self._scenes),
            bind("mix", "Its buses, effects and game states.", ("mix",), self._mixes),
        ]

    def _grounds(self) -> dict[str, str]:
        navmeshes = {name: f"navmesh {quote(name)}" for name in self._editor.asset_names("navmesh")}
        maps = {name: f"tilemap {quote(name)}" for name in self._editor.asset_names(*MAP_KINDS)}
        return navmeshes | maps | {"floor": "floor", "grid": "grid"}

    def _scenes(self) -> dict[str, str]:
        return {name: f"scene {quote(name)}" for name in self._editor.asset_names("scene")}

    def _mixes(self) -> dict[str, str]:
        return {path.name: f"mix {quote(path.name)}" for path in self._session.project.files("mix")}

    def _line(self, keys: tuple[str, ...]) -> Entry | None:
        return next(iter(self._editor.file.document.root.all(*keys)), None) if self._editor.file else None

    def _set_line(self, keys: tuple[str, ...], text: str) -> None:
        file, old, was_flat = self._editor.file, self._line(keys), self._editor.flat
        if file is None or not (old or text):
            return
        file.edit("", edits.replace(old, text) if old else stage_edits.add(file.document, text))
        line = self._line(keys)
        if line and (flat := _IS_FLAT.get(line.key, was_flat)) != was_flat:
            assets = self._session.project.assets
            path = assets.locate(line, Report()) if flat else None
            grid = load_tilemap(path, assets, Report()).grid() if path else None
            file.replace("", _with_profile(file.document, flat, grid))
            self._session.notify(
                f"A {line.key} lies on {'XY' if flat else 'XZ'}, so the stage is now {2 if flat else 3}D, "
                "and what stands on it was moved there. Check the points of steps and routes."
            )


def _open_spot(grid: Grid, point: Vec3) -> Vec3:
    """A point of a 2D grid if its cell is open, or else the middle of the nearest open cell."""
    x, y, is_inside = grid.cell_at(*point[:2])
    rows, columns = grid.walking_costs.nonzero()
    if not len(rows) or (is_inside and grid.walking_costs[y, x]):
        return point
    nearest = ((columns - x) ** 2 + (rows - y) ** 2).argmin()
    return *grid.centre(int(columns[nearest]), int(rows[nearest])), 0.0


def _with_profile(document: Document, flat: bool, grid: Grid | None) -> Document:
    """The same picture from above, on the other plane."""
    top, profile = document.root, quote("2d" if flat else "3d")
    boxes = [entry for item, entry in items_in(document).items() if item.kind != ENTITY]
    moves = (
        setting
        for entry in (*entities_in(top), *boxes)
        for setting in pose_settings(entry, _turned(entry, flat, grid))
    )
    document = with_settings(document, [*moves, *([] if flat else _eyes(top))])
    top = document.root
    eyes = (find_line(each, [name, "eyeHeight"]) for each in entities_in(top) for name in templates.HAS_EYES)
    return edits.apply(
        document,
        edits.put(top, "profile", [profile])
        if top.first("profile")
        else stage_edits.add(document, f"profile {profile}"),
        *(edits.remove_children(line.parent, [line]) for line in eyes if flat and line and line.parent),
    )


def _turned(entry: Entry, flat: bool, grid: Grid | None) -> Pose:
    """Forward is +Z in 3D, which is down the screen, and +X in 2D. So an entity's own axes change too."""
    (x, y, z), quaternion, (width, height, depth) = written_pose(entry)
    if entry.key != ENTITY:
        return Pose((x, -z, 0.0) if flat else (x, depth / 2, -y), size=(width, depth, height))
    heading, size = (
        heading_of(quaternion, not flat),
        (depth, width, height) if flat else (height, depth, width),
    )
    if entry.parent is not entry.document.root:
        return Pose((z, x, 0.0) if flat else (y, 0.0, x), turn_to(heading, flat), size)
    position = (x, -z, 0.0) if flat else (x, 0.0, -y)
    return Pose(
        _open_spot(grid, position) if grid else position, turn_to(heading + (-90 if flat else 90), flat), size
    )


def _eyes(top: Entry) -> Iterator[Setting]:
    key, height = templates.EYE_HEIGHT.split()
    for entity in entities_in(top):
        for name in filter(partial(_lacks_eye_height, entity), templates.HAS_EYES):
            yield Setting(entity, (name, key), [height])


def _lacks_eye_height(entity: Entry, name: str) -> bool:
    return bool(find_line(entity, [name])) and not find_line(entity, [name, "eyeHeight"])
