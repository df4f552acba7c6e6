"""The stage of "Try this behaviour": an agent, a hero, ground for its routes, and the fields it reads."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from engine.ai.behaviour import Behaviour
from engine.ai.reader import read_behaviour
from engine.arrays import Array
from engine.editor.stage import templates
from engine.editor.stage.required_fields import blocks_for, guesses_notice, required_by
from engine.editor.stage.templates import point_line
from engine.level.grid import Grid
from engine.level.tilemaps.load import load_tilemap
from engine.nav.bake.gather import gather
from engine.nav.navmesh_file import read_navmesh
from engine.ogt.assets import Assets
from engine.ogt.problems import Refused, Report
from engine.ogt.project_file import project_settings
from engine.ogt.spelling import block, new_file, quote
from engine.sim.stage.reader import FILE_TYPE
from engine.view.geometry import as_point

_MARGIN = 12.0
_HERO_DISTANCE = 6.0
_MOST_RISE = 1.0
_WIDEST_FLOOR = 400.0
_MAP_CORNERS = (0, 0), (0, 1), (-0.5, 0.5)
"""A game places its map in code. These are the usual places for its top left corner, in map sizes."""


class QuickStage(NamedTuple):
    path: Path
    text: str
    agent: str
    notice: str


class _Placement(NamedTuple):
    ground: list[str]
    agent: Array
    hero: Array


def make_quick_stage(
    path: Path, assets: Assets, navmeshes: Sequence[Path] = (), maps: Sequence[Path] = ()
) -> QuickStage:
    """Raises `Refused` if the behaviour has errors."""
    document = assets.document(path)
    report = Report(document.problems)
    behaviour = read_behaviour(document, report, assets)
    report.refuse_errors()
    points = _points_of(behaviour)
    flat = _lies_flat(points, project_settings(assets).flat or bool(maps and not navmeshes))
    on_map = next(filter(None, (_on_map(each, points, assets) for each in maps)), None) if flat else None
    placement = on_map or _on_floor(points, flat, assets, navmeshes)
    name = behaviour.name if behaviour.name not in ("", "behaviour", templates.HERO.name) else "agent"
    needs, agent = required_by(behaviour, assets), templates.agent(name, assets.name_of(path))
    agent = agent._replace(lines=(*agent.lines, *blocks_for(needs, resources=False)))
    text = new_file(
        FILE_TYPE,
        f"profile {quote('2d' if flat else '3d')}",
        *placement.ground,
        *blocks_for(needs, resources=True),
        agent.text(name, as_point(placement.agent), flat),
        templates.HERO.text(templates.HERO.name, as_point(placement.hero), flat),
    )
    file = assets.own_folder / f"try-{path.stem}.ogt"
    notices = [f"Made the stage {file.name}.", guesses_notice(needs)]
    if flat and maps and not on_map:
        notices.append("No map holds its routes: choose one as the Ground, and set its position in Navmesh.")
    return QuickStage(file, text, name, " ".join(filter(None, notices)))


def _points_of(behaviour: Behaviour) -> Array:
    goals = [node.subject for node in behaviour.nodes if isinstance(node.subject, tuple)]
    points = [point for route in behaviour.all_routes.values() for point in route.points]
    return np.array([*points, *goals], float).reshape(-1, 3)


def _lies_flat(points: Array, project_is_flat: bool) -> bool:
    """A 2D game's routes keep to z 0, and a 3D game's leave it. Where they cannot tell, the project does."""
    _, heights, depths = points.T
    return not depths.any() and (len(set(heights.tolist())) > 1 or project_is_flat)


def _spawn_points(points: Array, flat: bool) -> tuple[Array, Array]:
    """The hero stands where the agent will come to see him: by its route, or else straight ahead."""
    if len(points) < 2:
        start = points[0] if len(points) else np.zeros(3)
        return start, start + np.array((1, 0, 0) if flat else (0, 0, 1)) * _HERO_DISTANCE
    return points[0], points[np.argmax(np.linalg.norm(points - points[0], axis=1))]


def _on_map(path: Path, points: Array, assets: Assets) -> _Placement | None:
    """None unless the map can be placed so that every point is on an open cell."""
    try:
        tilemap = load_tilemap(path, assets, Report())
    except Refused:  # it is listed under Problems
        return None
    size = np.array(tilemap.grid().costs.shape[::-1]) * tilemap.unit
    for corner in np.array(_MAP_CORNERS) * size:
        grid = tilemap.grid(tuple(corner))
        cells = [grid.cell_at(u, v) for u, v, _ in points]
        if grid.costs.any() and all(is_inside and grid.costs[y, x] for x, y, is_inside in cells):
            head = f"tilemap {quote(assets.name_of(path))}"
            ground = block(head, point_line("position", (*corner, 0))) if corner.any() else head
            return _Placement(
                [ground], *(_spawn_points(points, True) if len(points) > 1 else _clear_line(grid))
            )
    return None


def _clear_line(grid: Grid) -> tuple[Array, Array]:
    """Two points in the longest open stretch of a row, so that the first sees the second."""
    edges = np.diff(np.pad(grid.costs > 0, ((0, 0), (1, 1))).astype(int))
    (rows, starts), (_, stops) = np.nonzero(edges > 0), np.nonzero(edges < 0)
    middling = np.abs(rows - grid.height / 2) / grid.height  # breaks ties
    best = int((stops - starts - middling).argmax())
    cells = min(int(stops[best] - starts[best] - 1), int(_HERO_DISTANCE / grid.cell_size))
    first = int(starts[best] + stops[best] - 1 - cells) // 2
    agent, hero = (np.array((*grid.centre(x, int(rows[best])), 0)) for x in (first, first + cells))
    return agent, hero


def _on_floor(points: Array, flat: bool, assets: Assets, navmeshes: Sequence[Path]) -> _Placement:
    """A navmesh that holds the routes, else a floor or a grid around them, else open ground."""
    spawns = _spawn_points(points, flat)
    every = np.vstack([points, *spawns])
    low, high = every.min(axis=0), every.max(axis=0)
    covering = (path for path in navmeshes if len(points) and not flat and _covers(path, low, high, assets))
    if navmesh := next(covering, None):
        return _Placement([f"navmesh {quote(assets.name_of(navmesh))}"], *spawns)
    size = np.ceil(high - low + 2 * _MARGIN)
    if size.max() > _WIDEST_FLOOR or (not flat and high[1] - low[1] > _MOST_RISE):
        return _Placement([], *spawns)
    if flat:
        sides = point_line("width", size[:1]), point_line("height", size[1:2])
        return _Placement([block("grid", *sides, point_line("origin", np.floor(low[:2] - _MARGIN)))], *spawns)
    center = (low[0] + high[0]) / 2, low[1], (low[2] + high[2]) / 2
    return _Placement([block("floor", point_line("center", center), point_line("size", size[::2]))], *spawns)


def _covers(navmesh: Path, low: Array, high: Array, assets: Assets) -> bool:
    report = Report()
    try:
        file = read_navmesh(assets.document(navmesh), assets, report)
        corners = gather(file, assets, report).triangles.reshape(-1, 3)
    except Refused:
        return False
    if report.errors or not len(corners):
        return False
    return bool(
        (corners.min(axis=0) - _MOST_RISE <= low).all() and (high <= corners.max(axis=0) + _MOST_RISE).all()
    )
