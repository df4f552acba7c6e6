"""Turning a stage from 2D to 3D or back, so that it looks the same from above."""

from collections.abc import Iterator
from functools import partial

from engine.arrays import Vec3
from engine.editor.stage import stage_edits, templates
from engine.editor.stage.items import ENTITY, entities_in, items_in
from engine.editor.stage.poses import heading_of, pose_settings, turn_to, written_pose
from engine.editor.stage.stage_edits import Setting, find_line, with_settings
from engine.level.grid import Grid
from engine.ogt import edits
from engine.ogt.document import Document, Entry
from engine.ogt.spelling import quote
from engine.view.geometry import Pose


def _open_spot(grid: Grid, point: Vec3) -> Vec3:
    """A point of a 2D grid if its cell is open, or else the middle of the nearest open cell."""
    x, y, is_inside = grid.cell_at(*point[:2])
    rows, columns = grid.walking_costs.nonzero()
    if not len(rows) or (is_inside and grid.walking_costs[y, x]):
        return point
    nearest = ((columns - x) ** 2 + (rows - y) ** 2).argmin()
    return *grid.centre(int(columns[nearest]), int(rows[nearest])), 0.0


def with_profile(document: Document, flat: bool, grid: Grid | None) -> Document:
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
    heading = heading_of(quaternion, not flat)
    size = (depth, width, height) if flat else (height, depth, width)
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
