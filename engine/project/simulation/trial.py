"""The stage of "Try this behaviour": an agent, a hero, ground for its routes, and the fields it reads."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from engine.ai.behaviour import Behaviour, spell_term
from engine.ai.reader import read_behaviour
from engine.arrays import Array
from engine.audio.components import BUSES
from engine.nav.bake.gather import gather
from engine.nav.recipe import read_recipe
from engine.ogt.assets import Assets
from engine.ogt.problems import Refused, Report
from engine.ogt.project_file import project_settings
from engine.ogt.schema import Schema
from engine.ogt.spelling import block, new_file, quote, spell_point
from engine.project.simulation.game_records import game_fields
from engine.project.simulation.guesses import guess_fields
from engine.sim.stage.reader import FILE_TYPE
from engine.sim.stage.records import RECORD_NAME, engine_records

HERO = "hero"
CHECK_THIS = "# a guess: check this value"

_USUAL_RESOURCES = ("Tuning", "Game", "Prefs")
_MARGIN = 12.0
_HERO_DISTANCE = 6.0
_MOST_RISE = 1.0
_WIDEST_FLOOR = 400.0
_EYE_HEIGHT = 1.5


class Trial(NamedTuple):
    path: Path
    text: str
    agent: str
    guessed: tuple[str, ...]

    @property
    def notice(self) -> str:
        guessed = f" Check the values guessed for {', '.join(self.guessed)}." if self.guessed else ""
        return f"Made the stage {self.path.name}.{guessed}"


def make_trial(path: Path, assets: Assets, navmeshes: Sequence[Path] = ()) -> Trial:
    """Raises `Refused` if the behaviour has errors."""
    document = assets.document(path)
    report = Report(document.problems)
    behaviour = read_behaviour(document, report)
    report.refuse_errors()
    points = _points_of(behaviour)
    flat = _lies_flat(points, project_settings(assets).flat)
    agent = behaviour.name if behaviour.name not in ("", "behaviour", HERO) else "agent"
    start, hero = _spawn_points(points, flat)
    components, resources, guessed = _game_blocks(behaviour, assets)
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
        *resources,
        block(f"entity {quote(agent)}", *mind, _component("Perception", eyes), *components),
        block(
            f"entity {quote(HERO)}",
            _placed(hero),
            "NavAgent",
            _component("Perceivable", eyes),
            "AudioListener",
        ),
    )
    folder = assets.own_folder
    return Trial(folder / f"try-{path.stem}.ogt", text, agent, guessed)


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
        recipe = read_recipe(assets.document(navmesh), assets, report)
        corners = gather(recipe, assets, report).triangles.reshape(-1, 3)
    except Refused:
        return False
    if report.errors or not len(corners):
        return False
    return bool(
        (corners.min(axis=0) - _MOST_RISE <= low).all() and (high <= corners.max(axis=0) + _MOST_RISE).all()
    )


def _game_blocks(behaviour: Behaviour, assets: Assets) -> tuple[list[str], list[str], tuple[str, ...]]:
    """The agent's components and the stage's resources that the behaviour reads, and the guessed fields."""
    game, origins = game_fields(assets), engine_records(BUSES)
    declared: dict[str, Schema] = {schema.name: schema for schema in game.schemas}
    lines: dict[str, list[str]] = {}
    guessed = []
    for (record, name), guess in guess_fields(behaviour).items():
        field = declared[record].by_name.get(name) if record in declared else None
        if record in origins.components or record in origins.resources or not RECORD_NAME.fullmatch(record):
            continue
        if field and f"{record}.{name}" not in game.unknown_defaults:
            lines.setdefault(record, []).append(" ".join([name, *field.spell(field.default)]))
        else:
            guessed.append(f"{record}.{name}")
            value = " ".join(field.spell(field.default)) if field else spell_term(guess)
            lines.setdefault(record, []).append(f"{name} {value}  {CHECK_THIS}")
    resources = {
        *(name for name in _USUAL_RESOURCES if name not in declared),
        *(each.name for each in game.resources),
    }
    components = [block(record, *fields) for record, fields in lines.items() if record not in resources]
    shared = [block(f"resource {record}", *fields) for record, fields in lines.items() if record in resources]
    return components, shared, tuple(guessed)


def _line(key: str, lanes: Iterable[float]) -> str:
    return " ".join([key, *spell_point(*lanes)])


def _placed(position: Array) -> str:
    return block("Transform", _line("position", position))


def _component(name: str, lines: Sequence[str]) -> str:
    return block(name, *lines) if lines else name
