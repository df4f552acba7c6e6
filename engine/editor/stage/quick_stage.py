"""The stage of "Try this behaviour": an agent, a hero, ground for its routes, and the fields it reads."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from engine.ai.behaviour import Behaviour
from engine.ai.reader import read_behaviour
from engine.arrays import Array
from engine.editor.stage.required_fields import blocks_for, guesses_notice, needs_of
from engine.nav.bake.gather import gather
from engine.nav.navmesh_file import read_navmesh
from engine.ogt.assets import Assets
from engine.ogt.problems import Refused, Report
from engine.ogt.project_file import project_settings
from engine.ogt.spelling import block, new_file, quote, spell_point
from engine.sim.stage.reader import FILE_TYPE

HERO = "hero"

_MARGIN = 12.0
_HERO_DISTANCE = 6.0
_MOST_RISE = 1.0
_WIDEST_FLOOR = 400.0
_EYE_HEIGHT = 1.5


class QuickStage(NamedTuple):
    path: Path
    text: str
    agent: str
    notice: str


def make_trial(path: Path, assets: Assets, navmeshes: Sequence[Path] = ()) -> QuickStage:
    """Raises `Refused` if the behaviour has errors."""
    document = assets.document(path)
    report = Report(document.problems)
    behaviour = read_behaviour(document, report)
    report.refuse_errors()
    points = _points_of(behaviour)
    flat = _lies_flat(points, project_settings(assets).flat)
    agent = behaviour.name if behaviour.name not in ("", "behaviour", HERO) else "agent"
    start, hero = _spawn_points(points, flat)
    needs = needs_of(behaviour, assets)
    eyes = [] if flat else [f"eyeHeight {_EYE_HEIGHT}"]
    mind = [
        f"behaviour {quote(assets.name_of(path))}",
        _placed(start),
        block("NavAgent", "faceMovement true"),
    ]
    text = new_file(
        FILE_TYPE,
        f"profile {quote('2d' if flat else '3d')}",
        *_ground(np.vstack([points, start, hero]), flat, assets, navmeshes if len(points) else ()),
        *blocks_for(needs, resources=True),
        block(
            f"entity {quote(agent)}",
            *mind,
            _component("Perception", eyes),
            *blocks_for(needs, resources=False),
        ),
        block(
            f"entity {quote(HERO)}",
            _placed(hero),
            "NavAgent",
            _component("Perceivable", eyes),
            "AudioListener",
        ),
    )
    name = f"try-{path.stem}.ogt"
    return QuickStage(
        assets.own_folder / name, text, agent, f"Made the stage {name}. {guesses_notice(needs)}".strip()
    )


def _points_of(behaviour: Behaviour) -> Array:
    goals = [node.subject for node in behaviour.nodes if isinstance(node.subject, tuple)]
    points = [point for route in behaviour.routes.values() for point in route.points]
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


def _ground(points: Array, flat: bool, assets: Assets, navmeshes: Iterable[Path]) -> list[str]:
    """Routes that climb or stretch too far for a floor get open ground."""
    low, high = points.min(axis=0), points.max(axis=0)
    if not flat and (navmesh := next((path for path in navmeshes if _covers(path, low, high, assets)), None)):
        return [f"navmesh {quote(assets.name_of(navmesh))}"]
    size = np.ceil(high - low + 2 * _MARGIN)
    if size.max() > _WIDEST_FLOOR or (not flat and high[1] - low[1] > _MOST_RISE):
        return []
    if flat:
        origin = _line("origin", np.floor(low[:2] - _MARGIN))
        return [block("grid", _line("width", size[:1]), _line("height", size[1:2]), origin)]
    center = (low[0] + high[0]) / 2, low[1], (low[2] + high[2]) / 2
    return [block("floor", _line("center", center), _line("size", size[::2]))]


def _covers(navmesh: Path, low: Array, high: Array, assets: Assets) -> bool:
    report = Report()
    try:
        recipe = read_navmesh(assets.document(navmesh), assets, report)
        corners = gather(recipe, assets, report).triangles.reshape(-1, 3)
    except Refused:
        return False
    if report.errors or not len(corners):
        return False
    return bool(
        (corners.min(axis=0) - _MOST_RISE <= low).all() and (high <= corners.max(axis=0) + _MOST_RISE).all()
    )


def _line(key: str, lanes: Iterable[float]) -> str:
    return " ".join([key, *spell_point(*lanes)])


def _placed(position: Array) -> str:
    return block("Transform", _line("position", position))


def _component(name: str, lines: Sequence[str]) -> str:
    return block(name, *lines) if lines else name
